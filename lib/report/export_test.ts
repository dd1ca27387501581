import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { planTables } from "../study/plans.ts";
import { madeUp, scratch, store } from "../study/testdata/made_up.ts";
import { fromCsv } from "../support/csv.ts";
import { ignoreUnless } from "../support/testdata/needs.ts";
import { findBrowser } from "./render/picture.ts";
import { buildReport, exportReport, formatTable } from "./report.ts";

const HOSTILE = "=[x](y)|<script>alert(1)<b> \\input{a} $_%#&^~ 题目--.csv";

async function exported(results) {
  using folder = scratch();
  await store(results, folder.path);
  const paths = await exportReport(folder.path, { out: join(folder.path, "elsewhere") });
  return Object.fromEntries(paths.map((path) => [basename(path), Deno.readTextFileSync(path)]));
}

const results = planTables({ preset: "tiny", dataset: HOSTILE }).map((settings, n) =>
  madeUp(settings, { problems: 20, right: ({ i }) => i < n })
);
const files = await exported(results);

Deno.test("the files follow from the records alone, wherever they lie", async () => {
  assert.deepEqual(await exported(results), files);
});

Deno.test("each table's CSV has a line for each score, marked measured or published", () => {
  for (const [table, published] of [[2, 30], [3, 10], [4, 6], [5, 8]]) {
    const rows = fromCsv(files[`table${table}.csv`]);
    const promised = "model dataset metric preset origin value ci_low ci_high seeds status".split(" ");
    assert(promised.every((column) => column in rows[0]));
    assert.equal(rows.filter(({ origin }) => origin === "published").length, published);
    const measured = rows.filter(({ origin, dataset }) => origin === "measured" && dataset === HOSTILE);
    assert(measured.some(({ status }) => status === "ok"));
    assert(
      measured.every((row) =>
        row.status !== "ok" || (+row.ci_low <= +row.value && +row.value <= +row.ci_high)
      ),
    );
  }
});

Deno.test("a user's text stays text in every format", () => {
  assert.doesNotMatch(files["table2.csv"], /(^|,)"?=/m);
  assert.doesNotMatch(files["report.html"], /<script>alert/);
  assert.doesNotMatch(files["tables.md"], /(?<!\\)<script>|\[x\]\(y\)|\)\|/);
  assert.doesNotMatch(files["tables.tex"], /\\input|[^\n -~]/);
  assert.doesNotMatch(files["report.html"].replace(/<script>[^]*<\/script>/, ""), /https?:/);
});

Deno.test("a user's text is neither markup nor a formula in a plot", async () => {
  const { figures } = await buildReport([madeUp({ dataset: "<b>$x$.csv", idea: "<i>$y$" })]);
  const [{ layout, data }] = figures;
  assert.match(layout.title.text, /&#60;b&#62;&#36;x&#36;\.csv<\/span>$/);
  assert.match(data[0].name, /&#60;i&#62;&#36;y&#36;/);
});

const hasLatex = spawnSync("kpsewhich", ["booktabs.sty"]).status === 0;

Deno.test({ name: "the LaTeX compiles", ignore: ignoreUnless(hasLatex, "latex") }, async () => {
  using folder = scratch();
  const report = await buildReport(results);
  const pasted = [2, "appendix-table4", "runs"].map((table) => formatTable(report, table, { format: "tex" }));
  assert.match(pasted[0], /^\\begin\{table\*\}.*\n\\caption\{Answer accuracy\..*\n\\label\{tab:scr-table2\}/);
  await Deno.writeTextFile(
    join(folder.path, "tables.tex"),
    files["tables.tex"].replace("\\end{document}", (end) => pasted.join("\n") + end),
  );
  const args = ["-interaction=nonstopmode", "-halt-on-error", "tables.tex"];
  const { success, stdout } = await new Deno.Command("pdflatex", { args, cwd: folder.path }).output();
  assert(success, new TextDecoder().decode(stdout));
});

Deno.test(
  { name: "plots are drawn as PNG on request", ignore: ignoreUnless(findBrowser(), "browser") },
  async () => {
    using folder = scratch();
    await store([madeUp({})], folder.path);
    const path = (await exportReport(folder.path, { plots: true })).at(-1);
    assert.equal(path, join(folder.path, "plots", "curves.png"));
    const png = new DataView((await Deno.readFile(path)).buffer);
    assert.deepEqual([0, 16, 20].map((offset) => png.getUint32(offset)), [0x89504e47, 640, 488]);
  },
);

Deno.test("with no browser the plots are refused, and the tables are still written", async () => {
  using folder = scratch();
  await store([madeUp({})], folder.path);
  const before = Deno.env.get("SCR_BROWSER") ?? "";
  Deno.env.set("SCR_BROWSER", "off");
  try {
    await assert.rejects(exportReport(folder.path, { plots: true }), /No browser could draw.*SCR_BROWSER/);
  } finally {
    Deno.env.set("SCR_BROWSER", before);
  }
  assert(existsSync(join(folder.path, "report.html")));
});

Deno.test("an export replaces the files of one that kept no list, unless they were edited or are the user's", async () => {
  using folder = scratch();
  const at = (name) => join(folder.path, name);
  await store([madeUp({})], folder.path);
  const paths = await exportReport(folder.path);
  const earlier = new Date(Date.now() - 60_000);
  for (const path of paths) Deno.utimeSync(path, earlier, earlier);
  for (const later of [".scr-written", "appendix.md"]) Deno.removeSync(at(later));
  await store([madeUp({ seed: 2 })], folder.path);

  const [tex, runs] = ["tables.tex", "runs.csv"].map((name) => Deno.readTextFileSync(at(name)));
  for (const [text, time] of [[`${tex}% my remark\n`, new Date()], ["\\begin{table}", earlier]]) {
    Deno.writeTextFileSync(at("tables.tex"), text);
    Deno.utimeSync(at("tables.tex"), time, time);
    await assert.rejects(exportReport(folder.path), /did not write [^,]*tables\.tex,/);
    assert.deepEqual(["tables.tex", "runs.csv"].map((name) => Deno.readTextFileSync(at(name))), [text, runs]);
  }
  Deno.removeSync(at("tables.tex"));
  await exportReport(folder.path);
  assert.equal(fromCsv(Deno.readTextFileSync(at("runs.csv"))).length, 2);
});

Deno.test("no exported file names a folder of the user's", async () => {
  for (const home of ["/home/ada/", "C:\\Users\\ada\\", "../ada/"]) {
    const own = { dataset: `${home}own.csv`, encoder: `${home}my-bert` };
    const all = await exported([madeUp(own), madeUp({ ...own, epochs: 3 })]);
    const texts = Object.values(all).map((text) => text.replace(/<script>[^]*?<\/script>/, ""));
    assert.deepEqual(texts.flatMap((text) => text.match(/.{0,30}\bada\b.{0,30}/) ?? []), []);
    assert.match(all["tables.md"], /Encoder my-bert/);
  }
});
