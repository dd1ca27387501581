import { Buffer } from "node:buffer";
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import * as fc from "fast-check";
import Papa from "papaparse";
import { InputError } from "../../support/errors.ts";
import { toJsonLines } from "../audit.ts";
import { MAX_FILE_BYTES } from "../limits.ts";
import { parseProblems, type ReadOptions, readProblems } from "./read.ts";

const fixture = (name: string) => fileURLToPath(new URL(`testdata/${name}`, import.meta.url));
const csv = Deno.readTextFileSync(fixture("clean.csv"));
const records = Papa.parse<Record<string, string>>(csv.trim(), { header: true }).data;
const jsonLines = records.map((record) => JSON.stringify(record)).join("\n");

async function read(content: string | Uint8Array, file = "f.csv", options: ReadOptions = {}) {
  return (await parseProblems(Buffer.from(content), file, options)).problems;
}

async function warningsOf(content: string | Uint8Array, file?: string) {
  const warnings: string[] = [];
  await read(content, file, { onWarning: (message) => warnings.push(message) });
  return warnings.join("\n");
}

const clean = await read(csv);

Deno.test("a clean file gives its problems", () => {
  assert.deepEqual(
    clean.map(({ id, expression, answer, rejection }) => [id, expression, answer, rejection]),
    [
      ["007", { op: "*", left: 1250, right: 0.15 }, 187.5, null],
      ["b", { op: "*", left: 12, right: 1 / 3 }, 4, null],
      ["c", { op: "-", left: 4.5, right: 2 }, 2.5, null],
    ],
  );
});

Deno.test("a file as people save it gives the clean file's problems", async () => {
  const [header, ...lines] = csv.trim().split("\n");
  const forms: Record<string, string | Uint8Array> = {
    "bom.csv": `\ufeff${csv}`,
    "crlf.csv": csv.replaceAll("\n", "\r\n"),
    "cr.csv": csv.replaceAll("\n", "\r"),
    "utf16le.csv": Buffer.from(`\ufeff${csv}`, "utf16le"),
    "utf16be.csv": Buffer.from(`\ufeff${csv}`, "utf16le").swap16(),
    "utf16-no-bom.csv": Buffer.from(csv, "utf16le"),
    "semicolons.csv": `sep=;\n${Papa.unparse(records, { delimiter: ";" }).replace("187.5", "187,5")}`,
    "tabs.tsv": Papa.unparse(records, { delimiter: "\t" }),
    "tabs.txt": Papa.unparse(records, { delimiter: "\t", quotes: true }),
    "blank-rows.csv": `\n${header}\n,,,\n${lines.join("\n \n")}\n\n`,
    "title.csv": `Problem\n"Set 3, by question",,,\n\n${csv}`,
    "joined.csv": [header, lines[0], header, ...lines.slice(1)].join("\n"),
    "names.csv": csv.replace(header, " ID ,Question,EXPRESSION,Ans"),
    "spaces.csv": csv.replace(header, "id, text, equation, answer").replaceAll(/^(\w+),"/gm, '$1, "'),
    "fenced.csv": `\`\`\`csv\n${csv}\`\`\`\n`,
    "total.csv": `${csv}Total,,,194`,
    "units.csv": [header, ",,,(kg)", ...lines].join("\n"),
    "colours.csv": csv.replace("A farm", "\x1b[32mA farm\x1b[0m"),
    "no-header.csv": lines.join("\n"),
    "late-header.csv": [lines[0], header, ...lines.slice(1)].join("\n"),
    "array.json": JSON.stringify(records, null, 2),
    "lines.json": `\ufeff${jsonLines.replaceAll("\n", "\r\n\r\n")}`,
    "pretty.json": records.map((record) => JSON.stringify(record, null, 4)).join("\n"),
    "python.jsonl": jsonLines.replace('"187.5"', "NaN"),
    "wrapped.json": JSON.stringify({ version: 2, data: records }),
    "export.jsonl": toJsonLines(clean),
  };
  for (const [file, content] of Object.entries(forms)) {
    assert.deepEqual(await read(content, file), clean, file);
  }
  assert.deepEqual((await readProblems(fixture("gb18030.csv"))).problems, clean);
  assert.deepEqual(
    await read(csv.replace(header, "n,story,sum,total"), "f.csv", {
      columns: { id: "n", text: "Story", equation: "sum", answer: "total" },
    }),
    clean,
  );
});

Deno.test("plain lines, a list of strings and a single column are problems without equations", async () => {
  const texts = ["Add 1,250, then 3. What is the answer?", "小明有3个"];
  for (
    const [file, content] of [["f.txt", texts.join("\n\n")], ["f.json", JSON.stringify(texts)], [
      "f.csv",
      `text\n${texts.join("\n")}`,
    ]]
  ) {
    assert.deepEqual(
      (await read(content, file)).map((p) => [p.id, p.text, p.expression, p.rejection]),
      texts.map((text, i) => [`${i + 1}`, text, null, null]),
    );
  }
});

Deno.test("what is ambiguous or damaged is refused with its place and cause", async () => {
  const cases: [string | Uint8Array, string, RegExp][] = [
    ["", "f.csv", /holds no problems/],
    ["text,answer\n", "f.csv", /holds no problems/],
    ["story,answer\nx,1", "f.csv", /line 1: no column is called text.*"story", "answer".*--text-column/],
    ["text,question\na,b", "f.csv", /"text", "question" could each be the text/],
    ['text,answer\n"a\nb",1\n1,250 hens,3', "f.csv", /line 4: the row has 3 cells/],
    ['text,answer\nok,1\n"open,2\nnext,3', "f.csv", /line 3: a quotation mark is not closed/],
    [`${jsonLines}\n{"text": "cut`, "f.jsonl", /line 4: this is not valid JSON/],
    ['[{"text": "a"}, 3]', "f.json", /record 2: expected an object/],
    ['{"text": {"0": "a"}}', "f.json", /record 1: Its text is a list or an object/],
    ["[".repeat(1e5), "f.json", /nested more than 64 deep/],
    [
      `text\nok\n${"a".repeat(2001)}`,
      "f.csv",
      /line 3: The text has 2,001 characters, and the limit is 2,000/,
    ],
    ["text,answer\nA farm has 3 hens and 4 ducks. How many birds?\0,7\n", "f.csv", /is not text/],
    ["PK\x03\x04", "f.xlsx", /Excel workbook/],
  ];
  for (const [content, file, message] of cases) {
    await assert.rejects(read(content, file), { name: "InputError", message });
  }
  await assert.rejects(read(csv, "f.csv", { columns: { answer: "answre" } }), /Did you mean "answer"/);
  await assert.rejects(read(csv, "f.csv", { columns: { equaton: "sum" } }), /Did you mean "equation"/);
});

Deno.test("a fault in a JSON array is reported at its own line", async () => {
  const sound = Array(40).fill('{"text": "a 1", "answer": NaN},').join("\n");
  const endings = [
    "]",
    '{"text": "b", "answer": None},\n{"text": "c"}]',
    `{"text": 'b'},\n{"text": "c"}]`,
    '{"text": "b",},\n{"text": "c"},\n{"text": "d"},\n{"text": "e"}]',
    '{"text":\n\n',
    '{"text": "b"\n',
  ];
  for (const ending of endings) {
    await assert.rejects(
      read(`\n[\n${sound}\n${ending}`, "f.json"),
      /line 43: this is not valid JSON/,
      ending,
    );
  }
});

Deno.test("what is read on a guess is warned of", async () => {
  assert.match(await warningsOf(Buffer.from("text\nJos\xe9 has \xa35", "latin1")), /Windows-1252/);
  assert.match(await warningsOf("text,answer\na 1,1\nb 2"), /line 3: the row has 1 of the header's 2 cells/);
  assert.match(await warningsOf("twice 8", "f.txt"), /f.txt, line 1: "twice" was not read/);
  assert.match(await warningsOf("id,text\n1,a 1\n2,"), /line 3: The record has no text/);
  const repeated = "id,text\na,x\na#2,y\na,z";
  assert.match(await warningsOf(repeated), /line 4: the id "a" is taken/);
  assert.deepEqual((await read(repeated)).map(({ id }) => id), ["a", "a#2", "a#3"]);
});

Deno.test("a folder, and a file past the limit, are refused", async () => {
  await assert.rejects(readProblems(fixture("")), /is a folder/);
  const path = await Deno.makeTempFile();
  try {
    await Deno.truncate(path, MAX_FILE_BYTES + 1);
    await assert.rejects(readProblems(path), /the limit is 268,435,456/);
  } finally {
    await Deno.remove(path);
  }
});

Deno.test("a damaged file is refused, or read into problems that survive an export", async () => {
  const edit = fc.tuple(
    fc.nat(),
    fc.nat(3),
    fc.oneof(
      fc.uint8Array({ maxLength: 2 }),
      fc.constantFrom(...'",;\n\t{}[]\\=(/-09').map((sign) => Buffer.from(sign)),
    ),
  );
  const seeds = [csv, jsonLines, JSON.stringify(records), toJsonLines(clean)];
  let accepted = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...seeds),
      fc.array(edit, { minLength: 1, maxLength: 4 }),
      async (seed, edits) => {
        let bytes = Buffer.from(seed);
        for (const [place, cut, inserted] of edits) {
          const at = place % bytes.length;
          bytes = Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(at + cut)]);
        }
        let problems;
        try {
          problems = await read(bytes, "f.txt");
        } catch (error) {
          return assert.ok(error instanceof InputError, String(error));
        }
        accepted++;
        assert.equal(toJsonLines(await read(toJsonLines(problems), "f.jsonl")), toJsonLines(problems));
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
  assert.ok(accepted > 100, `only ${accepted} were read`);
});
