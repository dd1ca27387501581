import assert from "node:assert/strict";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { ignoreUnless } from "../lib/support/testdata/needs.ts";
import { findConda } from "../lib/tensor/setup/conda.ts";
import { INSTALLATION } from "./cli/paths.ts";
import { kitNotebooks, readNotebook, sourceOf, withSettings } from "./notebooks/notebook.ts";
import { Caller } from "./testdata/caller.ts";

const PATHS = await kitNotebooks();
const API = JSON.stringify(pathToFileURL(join(INSTALLATION, "lib", "mod.ts")));
const PLOTLY = "application/vnd.plotly.v1+json";
const ignore = ignoreUnless(findConda(), "conda");

const codeOf = ({ cells }) => cells.filter(({ cell_type }) => cell_type === "code");
const outputsOf = (notebook) => codeOf(notebook).flatMap(({ outputs }) => outputs);

function oneCellNotebook(source) {
  const cells = [{ cell_type: "code", id: "a", metadata: {}, source, outputs: [], execution_count: null }];
  return JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 5 });
}

Deno.test("the notebooks' code imports only the public API, and its types check", async () => {
  using caller = new Caller();
  const files = await Promise.all(PATHS.map(async (path) => {
    const code = codeOf(await readNotebook(path)).map(sourceOf).join("\n");
    assert.deepEqual(code.match(/\b(from|import)\s*\(?\s*"[^"]*"/g), ['from "../lib/mod.ts"'], path);
    const file = caller.path(`${basename(path)}.ts`);
    await Deno.writeTextFile(file, code.replace('"../lib/mod.ts"', API));
    return file;
  }));
  assert.equal(files.length, 9);
  const args = ["check", "--config", join(INSTALLATION, "deno.json"), ...files];
  const { success, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
});

Deno.test("each notebook was run from top to bottom, is small, and has a picture of every figure", async () => {
  for (const path of PATHS) {
    const notebook = await readNotebook(path), text = await Deno.readTextFile(path);
    const counts = codeOf(notebook).map(({ execution_count }) => execution_count);
    assert.deepEqual(counts, counts.map((_, i) => i + 1), path);
    assert.ok(text.length < 500_000, path);
    assert.doesNotMatch(text, /["\s(]\/(home|root|tmp|Users|work)\/|preset smoke/, path);
    const outputs = outputsOf(notebook), figures = outputs.filter(({ data }) => data?.[PLOTLY]);
    assert.ok(outputs.every(({ output_type }) => output_type !== "error"), path);
    assert.ok(figures.length > 0 && figures.every(({ data }) => data["image/png"]), path);
  }
});

Deno.test("notebook 8 takes a typed problem, and shows the decoders' answers, the steps' values and the vote", async () => {
  using caller = new Caller();
  const notebook = withSettings(await readNotebook(PATHS[7]), { results: caller.path("results") });
  const typed = "A crate holds 17 jars. Ana has 6 crates and sells 9 jars. How many jars are left?";
  const code = codeOf(notebook).map(sourceOf).join("\n")
    .replace('"../lib/mod.ts"', API)
    .replace('defaultPreset("tiny")', '"smoke"')
    .replace(/^const problem = .*$/m, `const problem = "${typed}";`);
  const kernel = 'Deno.jupyter = { broadcast: (_, { data }) => console.log(data["text/plain"]) };';
  await Deno.writeTextFile(caller.path("cells.ts"), `${kernel}\n${code}`);
  const args = ["run", "-A", "--config", join(INSTALLATION, "deno.json"), caller.path("cells.ts")];
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
  assert.ok(success, new TextDecoder().decode(stderr));

  const shown = new TextDecoder().decode(stdout);
  assert.ok(shown.includes(`${typed} | 17, 6, 9`));
  const [, answers] = shown.match(/tree \| sequence \| deductive\nWrites \| .*\nAnswer \| (.*)/);
  const [, steps] = shown.match(/Writes \| Value \| Probability\n((?:\d+ \| r.*\n)+)/);
  assert.equal(steps.trim().split(" | ").at(-2), answers.split(" | ")[2]);
  const [, answer, votes] = shown.match(/The vote: .* = (\S+), with (\d) of 3 votes/);
  assert.equal(answers.split(" | ").filter((one) => one === answer).length, Number(votes));
});

Deno.test("the first notebook lists them all", async () => {
  const opening = sourceOf((await readNotebook(PATHS[0])).cells[0]);
  assert.deepEqual(PATHS.slice(1).filter((path) => !opening.includes(`(${basename(path)})`)), []);
});

Deno.test("settings replace only the first code cell's own lines", () => {
  const cell = (cell_type) => ({ cell_type, source: ['const a = "x"; // why\n', 'const ab = "y";'] });
  const { cells } = withSettings({ cells: ["markdown", "code", "code"].map(cell) }, { a: 'C:\\$& "' });
  const same = 'const a = "x"; // why\nconst ab = "y";';
  assert.deepEqual(cells.map(sourceOf), [same, 'const a = "C:\\\\$& \\""; // why\nconst ab = "y";', same]);
});

Deno.test("notebooks and lab refuse mistakes before they install anything", async () => {
  using caller = new Caller();
  await Deno.writeTextFile(caller.path("empty.ipynb"), "{}");
  await caller.refused(["notebooks", "empty.ipynb"], /empty.ipynb: it has no cells/);
  await caller.refused(["notebooks", "--preset", "smok"], /Did you mean "?smoke/);
  await caller.refused(["lab", "--port", "70000"], /65535/);
});

Deno.test("all the notebooks execute at smoke size", { ignore }, async () => {
  using caller = new Caller();
  const { code, stdout, stderr } = await caller.run(["notebooks", "--preset", "smoke"]);
  assert.equal(code, 0, stdout + stderr);
  for (const path of PATHS) {
    const executed = await readNotebook(caller.path(join("results", "notebooks", basename(path))));
    const silent = codeOf(executed).filter((cell) =>
      sourceOf(cell).includes("await show.") && !cell.outputs[0]
    );
    assert.deepEqual(silent, []);
    assert.ok(outputsOf(executed).some(({ data }) => data?.[PLOTLY]?.data.length > 0), path);
  }
});

Deno.test(
  "a cell that throws fails the command, which shows why and writes nothing",
  { ignore },
  async () => {
    using caller = new Caller();
    const notebook = oneCellNotebook("throw new Error(`No ${6 * 7}`);");
    await Deno.writeTextFile(caller.path("bad.ipynb"), notebook);
    const { code, stdout, stderr } = await caller.run(["notebooks", "bad.ipynb", "--out", "."]);
    assert.equal(code, 1);
    assert.match(stdout, /FAILED +bad.ipynb/);
    assert.match(stderr, /No 42/);
    assert.equal(await Deno.readTextFile(caller.path("bad.ipynb")), notebook);
  },
);

Deno.test("notebooks says when its figures will have no pictures", { ignore }, async () => {
  using caller = new Caller();
  await Deno.writeTextFile(caller.path("one.ipynb"), oneCellNotebook("1"));
  const run = (SCR_BROWSER) => caller.run(["notebooks", "one.ipynb"], { env: { SCR_BROWSER } });
  const [off, found, missing] = [await run("off"), await run(Deno.execPath()), await run("no-such-browser")];
  assert.deepEqual([off.code, found.code, missing.code], [0, 0, 2]);
  assert.match(off.stderr, /No browser will draw/);
  assert.doesNotMatch(found.stderr, /No browser/);
  assert.match(missing.stderr, /no-such-browser, which is not a program/);
});
