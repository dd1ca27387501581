import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { unzipSync, zipSync } from "fflate";
import { ignoreUnless } from "../../support/testdata/needs.ts";
import { audit, toJsonLines } from "../audit.ts";
import type { Problem } from "../problem.ts";
import { parseProblems, type ReadOptions, readProblems } from "./read.ts";
import EXPECTED from "./testdata/inputs/expected.json" with { type: "json" };

const fixture = (name: string) => Deno.readFileSync(join(import.meta.dirname!, "testdata", name));
const values = ({ quantities }: Problem) => quantities.map(({ value }) => value);

async function read(content: string | Uint8Array, file = "f.csv", options: ReadOptions = {}) {
  const warnings: string[] = [];
  const onWarning = (message: string) => warnings.push(message);
  const { problems } = await parseProblems(Buffer.from(content), file, { ...options, onWarning });
  return { problems, warnings: warnings.join("\n") };
}

/** The inputs that hold something which cannot be trained on, and what their reader is told. */
const EXPLAINED: Record<string, RegExp> = {
  "equation-systems.jsonl": /system of equations.*2 in all/,
  "remainder-answers.csv": /a remainder/,
  "spreadsheet-dates.csv": /line 2: .* is a date[^]*line 3: .* is a date/,
  "spreadsheet-times.csv": /is a time/,
};

for (const [file, expected] of Object.entries(EXPECTED)) {
  Deno.test(`${file} is read as a careful person would, and survives an export`, async () => {
    const { problems, warnings } = await read(fixture(`inputs/${file}`), file);
    const rounded = (answer: number | null) => answer === null ? null : Math.round(100 * answer) / 100;
    assert.deepEqual(problems.map((problem) => [values(problem), rounded(problem.answer)]), expected);
    const exported = toJsonLines(problems);
    assert.equal(toJsonLines((await read(exported, "f.jsonl")).problems), exported);
    if (file in EXPLAINED) return assert.match(warnings, EXPLAINED[file]);
    const { rejected, unsupported, inexpressible } = audit(problems);
    const needsHundred = file === "function-formulas.json" ? ["3"] : [];
    const hasUnknown = file === "symbolic-answers.jsonl" ? ["3"] : [];
    assert.deepEqual([rejected.map(({ id }) => id), unsupported, inexpressible], [
      hasUnknown,
      [],
      needsHundred,
    ]);
  });
}

/** Problems, and how many of them have an answer and an expression. */
const PUBLISHED = {
  "ASDiv.xml": [2305, 2231, 1730],
  "athena-math23k-test.csv": [1000, 1000, 1000],
  "deductive-mawps-test0.json": [397, 397, 396],
  "gsm8k-test.jsonl": [1319, 1319, 1255],
  "llm-adapters-multiarith-test.json": [600, 600, 512],
  "mathqa-test.json": [2985, 2961, 1809],
  "mwptoolkit-alg514-test.json": [52, 52, 11],
  "mwptoolkit-math23k-test.json": [2317, 2317, 2317],
};

for (const [file, expected] of Object.entries(PUBLISHED)) {
  const path = join(Deno.env.get("SCR_DATA") ?? "", "field", file);
  Deno.test(
    `${file} is read as it is published`,
    { ignore: ignoreUnless(existsSync(path), "fieldFiles") },
    async () => {
      const { problems } = await readProblems(path);
      const count = (key: "answer" | "expression") =>
        problems.filter((problem) => problem[key] !== null).length;
      assert.deepEqual([problems.length, count("answer"), count("expression")], expected);
    },
  );
}

const OUTPUTS = join(Deno.env.get("SCR_DATA") ?? "", "outputs");

Deno.test("Dolphin's lists and TAL's LaTeX are read as they are published", {
  ignore: ignoreUnless(existsSync(OUTPUTS), "fieldFiles"),
}, async () => {
  const dolphin = (await readProblems(join(OUTPUTS, "dolphin-test.json"))).problems;
  const rejections = dolphin.flatMap(({ rejection }) => rejection ?? []);
  assert.deepEqual([dolphin.length, rejections.filter((reason) => !reason.includes("ans_no_result"))], [
    187,
    [],
  ]);
  const { answer, roundedAnswer } = dolphin.find(({ id }) => id === "algebra.com.129810")!;
  assert.deepEqual([answer, roundedAnswer], [40 / 3, 13.333]);

  const tal = (await readProblems(join(OUTPUTS, "tal-en-fractions.jsonl"))).problems;
  assert.deepEqual([tal.length, tal.filter(({ answer }) => answer !== null).length], [60, 57]);
  for (const { id, text, quantities } of tal) {
    for (const { 0: written, index } of text.matchAll(/\\d?frac\{\d+\}\{\d+\}/g)) {
      assert.ok(quantities.some(({ start, end }) => start <= index && index + written.length <= end), id);
    }
  }
});

Deno.test("two answer columns are one where they agree, and are refused where they differ", async () => {
  const table = (...rows: string[]) => ["text,ans,answer", ...rows.map((row) => `3 and 5,${row}`)].join("\n");
  const { problems } = await read(table("8,8.0", "(3/5),0.6", "60%,0.6", "1.67,5/3", ",2", "2,False"));
  assert.deepEqual(
    problems.map(({ answer, tags }) => [answer, tags]),
    [8, 0.6, 0.6, 5 / 3, 2, 2].map((answer) => [answer, undefined]),
  );
  await assert.rejects(
    read(table("8,8", "8,15")),
    /line 3: the columns "ans", "answer" could each.*--answer-column/,
  );
});

Deno.test("a file's texts and its answers each keep to their own decimal mark", async () => {
  const readingOf = async (content: string, file?: string) =>
    (await read(content, file)).problems.map((problem) => [...values(problem), problem.answer]).at(-1);
  const last = "1.250 m and 2 m";
  assert.deepEqual(await readingOf(`text;answer\n2,5 kg and 3 kg;5.5\n${last};1.252`), [1250, 2, 1.252]);
  assert.deepEqual(await readingOf(`text;answer\n2,5 kg by 3.10.;2,5\n1,5 kg;1,5\n${last};1.252`), [
    1250,
    2,
    1252,
  ]);
  assert.deepEqual(await readingOf(`text;answer\n${"1 and 2;3\n".repeat(1000)}5 by 2;2,5\n${last};1.252`), [
    1250,
    2,
    1252,
  ]);
  const numeric = [{ text: "2,5 kg and 0,5 kg", answer: 3 }, { text: "9 kg for 8", answer: 1.125 }];
  assert.deepEqual(await readingOf(JSON.stringify(numeric), "f.json"), [9, 8, 1.125]);
});

Deno.test("Parquet gives the problems of the same table as CSV, and its other columns as tags", async () => {
  const clean = (await read(fixture("clean.csv"))).problems;
  const expected = [{ ...clean[0], tags: { grade: "3" } }, { ...clean[1], tags: { grade: "2" } }, clean[2]];
  for (const file of ["snappy.parquet", "zstd.parquet"]) {
    assert.deepEqual((await read(fixture(file), file)).problems, expected);
  }
  await assert.rejects(read(fixture("zstd.parquet").slice(0, -20)), /could not be read as Parquet/);
});

Deno.test("a workbook's sheets are splits, and its dates, times and formulas are not computed", async () => {
  const { problems, warnings } = await read(fixture("sheets.xlsx"), "f.xlsx");
  assert.deepEqual(problems.map(({ tags, answer }) => [tags?.split, answer]), [
    ["train", null],
    ["train", null],
    ["test", 42],
    ["test", 13],
  ]);
  assert.match(
    warnings,
    /has formulas[^]*"Notes"[^]*sheet train, line 3: .* a date[^]*line 4: .*"12:30:00" is a time/,
  );
});

Deno.test("a workbook past a limit is refused before it is built", async () => {
  const parts = unzipSync(fixture("inputs/workbook.xlsx"));
  const withSheet = (xml: string) => zipSync({ ...parts, "xl/worksheets/sheet1.xml": Buffer.from(xml) });
  await assert.rejects(read(withSheet("<a>".repeat(100))), /levels of nesting/);
  await assert.rejects(read(withSheet('<c r="XFD900000"><v>1</v></c>')), /cells in one sheet/);
  await assert.rejects(read(withSheet('<row r="900000000"/>')), /900,000,000 rows/);
  const swollen = Buffer.from(zipSync(parts, { level: 0 }));
  swollen.writeUInt32LE(2 ** 30, swollen.indexOf(Buffer.from("PK\x01\x02")) + 24); // the first part's size
  await assert.rejects(read(swollen), /bytes when unpacked/);
  await assert.rejects(read(zipSync({ "a.csv": fixture("clean.csv") })), /not an .xlsx workbook/);
});

Deno.test("XML's records may be elements, attributes or bare texts", async () => {
  const documents = [
    "<a><b><text>3 &amp; <i>4</i></text><answer>7</answer></b><b><text><![CDATA[5 < 6]]></text></b></a>",
    '<a><row question="3 &#38; 4" answer="7"/><row question="5 &lt; 6"/></a>',
    '<?xml version="1.0"?><a><problem answer="7">3 &amp;\n 4</problem><problem>5 &lt; 6</problem></a>',
  ];
  for (const xml of documents) {
    const { problems } = await read(xml, "f.xml");
    assert.deepEqual(problems.map(({ text, answer }) => [text, answer]), [["3 & 4", 7], ["5 < 6", null]]);
  }
});

Deno.test("XML that is broken, too deep, or declares entities is refused", async () => {
  await assert.rejects(read("<a>\n<text>3</b></a>", "f.xml"), /line 2: this is not valid XML/);
  await assert.rejects(read("<a>\n<b><text>3</text></b><b><te", "f.xml"), /not valid XML/);
  await assert.rejects(read("<a>".repeat(1e4), "f.xml"), /levels of nesting/);
  await assert.rejects(
    read('<!DOCTYPE a [<!ENTITY e "3">]><a><text>&e;</text></a>', "f.xml"),
    /declares entities/,
  );
  await assert.rejects(read("<a><b><story>3</story></b></a>", "f.xml"), /"story".*--text-column/);
});

Deno.test("a table with no header is read in any order of columns, or refused if that is in doubt", async () => {
  const tables = [
    ["f.csv", '12,"A box has 3 rows, 4 in each. How many?",3*4\n3,What is 6 over 2?,6/2'],
    ["f.txt", "1\tA box has 3 rows of 4. How many?\t12\n2\tWhat is 6 over 2?\t3"],
    ["f.csv", "每行4个，3行有多少个？;x=3*4;12个;train\n6个分给2人，每人几个？;x=6/2;3个;test"],
  ];
  for (const [file, content] of tables) {
    assert.deepEqual((await read(content, file)).problems.map(({ answer }) => answer), [12, 3], content);
  }
  await assert.rejects(read("What is 3 times 4?,12,2\nWhat is 6 over 2?,3,1"), /Add a header/);
});

Deno.test("the text is found among masked, partial and instruction columns", async () => {
  const records = [
    { Text: "Add 3 and 4. How many?", Problem: "Add [NUM] and [NUM]. How many?", Question: "how many ?" },
    { text: "Add [NUM] and [NUM]. How many?", num_list: [3, 4] },
    { instruction: "Add 3 and 4.", input: "How many?" },
    { context: "Add 3 and 4.", question: "How many?" },
    { context: "shopping", instruction: "Answer in 2 steps", question: "Add 3 and 4. How many?" },
    { body: "add 3 and 4 .", question: "Add 3 and 4. How many?" },
  ];
  for (const problem of (await read(JSON.stringify(records), "f.json")).problems) {
    assert.deepEqual([problem.text, values(problem)], ["Add 3 and 4. How many?", [3, 4]], problem.id);
  }
});

Deno.test("a number that a file's decimal commas leave in doubt is warned of", async () => {
  const { problems, warnings } = await read("text;answer\n2,125 m times 4;8,5");
  assert.deepEqual(values(problems[0]), [2.125, 4]);
  assert.match(warnings, /"2,125" was read as 2.125/);
});

Deno.test("a file with almost no quantities or answers shows its first record", async () => {
  assert.match(
    (await read("text,story\nsums,Add 3 and 4")).warnings,
    /misread: almost no record has a quantity.*"text":"sums".*story.*--text-column/,
  );
  assert.match((await read("text,total\nAdd 3 and 4,7")).warnings, /an answer.*\[3,4\].*--answer-column/);
  assert.equal((await read("text\nAdd 3 and 4")).warnings, "");
});

Deno.test("version 1 reads the inputs as it always has", async () => {
  const first = async (file: string) =>
    (await read(fixture(`inputs/${file}`), file, { version: 1 })).problems;
  assert.deepEqual((await first("list-numbers.csv")).map(values), [[1, 48, 15], [2, 16, 7], [3, 56, 8]]);
  assert.deepEqual((await first("placeholder-column.json")).map(values), [[], []]);
  assert.deepEqual((await first("rows-above-header.csv")).map(values), [[12, 14]]);
  assert.deepEqual((await first("rounded-answers.csv")).map(({ expression }) => expression), [null, null]);
});
