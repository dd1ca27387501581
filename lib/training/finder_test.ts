// Which stored run is the one that was asked for.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { runName } from "../config/identity.ts";
import { readSettings } from "../config/settings.ts";
import { contentOf } from "../data/splits.ts";
import * as kit from "../mod.ts";
import { fixture } from "../model/encoders/pretrained/testdata/fixtures.ts";
import { writeConfig, writeResults } from "../store/folder.ts";
import { checksumOfText } from "../store/checksums.ts";
import { serveLoopback } from "../support/testdata/loopback.ts";
import { withVariables } from "../support/testdata/variables.ts";
import { scratch } from "./testdata/runs.ts";

const SMOKE = { preset: "smoke", limit: 16, evalLimit: 4, epochs: 1 };
const sums = (count, { first = 0, id = (i) => i } = {}) =>
  [
    "id,text,equation",
    ...Array.from({ length: count }, (_, i) => `${id(i)},${first + i + 5} + 3 = ?,${first + i + 5}+3`),
  ]
    .join("\n");

async function lookUp(settings, out, options) {
  const { runs: [{ status, name }] } = await kit.inspectPlan([settings], { out, ...options });
  return { status, name };
}
const statusOf = async (...given) => (await lookUp(...given)).status;

/** Changes a file, as if some time after all that came before. */
function edit(path, change) {
  Deno.writeFileSync(path, change(Deno.readFileSync(path)));
  Deno.utimeSync(path, new Date(), new Date(Date.now() + 60_000));
}
const otherWeights = (bytes) => bytes.with(-4, bytes.at(-4) ^ 1);

/** Stores the run's record in `out` as the first release would have, with these settings. */
async function storeAsEarlier(run, settings, out) {
  const [{ record, history, predictions }] = await kit.readResults(run);
  const config = { ...record.config, dropOverlap: false, encoderWeights: null, ...settings };
  const data = { ...record.data, fingerprint: contentOf(record.data.fingerprint) };
  const name = runName(config, data.fingerprint), folder = `${out}/runs/${name}`;
  await writeConfig(folder, config);
  await writeResults({ folder, record: { ...record, name, config, data }, history }, predictions);
  return { status: "ok", name };
}

Deno.test("other weights in an encoder's folder make another run, and a run outlives its encoder", async () => {
  using dir = scratch();
  cpSync(fixture("roberta"), dir.at("encoder"), { recursive: true });
  Deno.writeTextFileSync(dir.at("sums.csv"), sums(30));
  const settings = { ...SMOKE, dataset: dir.at("sums.csv"), encoder: dir.at("encoder") };
  const [run] = await kit.runPlan([settings], { out: dir.at("new") });
  const earlier = await storeAsEarlier(run, {}, dir.at("old"));
  const both = async () => [await lookUp(settings, dir.at("new")), await lookUp(settings, dir.at("old"))];
  assert.deepEqual(await both(), [{ status: "ok", name: run.name }, earlier]);

  cpSync(fixture("distilbert"), dir.at("other", "encoder"), { recursive: true, preserveTimestamps: true });
  assert.equal(await statusOf({ ...settings, encoder: dir.at("other", "encoder") }, dir.at("old")), "new");

  edit(dir.at("encoder", "model.safetensors"), otherWeights);
  assert.deepEqual((await both()).map(({ status }) => status), ["new", "new"]);
  await assert.rejects(kit.train(settings, { out: run.folder }), /encoderWeights is .* there/);
  Deno.removeSync(dir.at("encoder"), { recursive: true });
  assert.deepEqual(await both(), [{ status: "ok", name: run.name }, earlier]);
});

Deno.test("another commit on the hub makes another run, and a dry run does not ask for it", async () => {
  using dir = scratch();
  let commit = "a".repeat(40);
  await using hub = serveLoopback(async (path) => {
    const bytes = await Deno.readFile(`${fixture("roberta")}/${path.split("/").at(-1)}`).catch(() => null);
    if (!bytes) return new Response(null, { status: 404, headers: { "x-error-code": "EntryNotFound" } });
    return new Response(bytes, { headers: { "x-repo-commit": commit, "x-linked-size": `${bytes.length}` } });
  });
  await kit.startBackend();
  using _hub = withVariables({ HF_ENDPOINT: hub.url, HF_HOME: dir.at("python"), SCR_CACHE: dir.at("cache") });
  Deno.writeTextFileSync(dir.at("sums.csv"), sums(30));
  const settings = { ...SMOKE, dataset: dir.at("sums.csv"), encoder: "someone/model" };
  assert.deepEqual([await lookUp(settings, dir.at("new")), hub.requests], [
    { status: "new", name: "smoke-?" },
    [],
  ]);

  const [run] = await kit.runPlan([settings], { out: dir.at("new") });
  const earlier = await storeAsEarlier(run, {}, dir.at("old"));
  assert.deepEqual(await lookUp(settings, dir.at("old")), earlier);
  commit = "b".repeat(40);
  using _refresh = withVariables({ SCR_HUB_REFRESH: "1" });
  const [later] = await kit.runPlan([settings], { out: dir.at("new") });
  assert.deepEqual([later.name === run.name, (await kit.readRun(later)).record.encoderRevision], [
    false,
    commit,
  ]);
  assert.equal(await statusOf(settings, dir.at("old")), "new");
});

Deno.test("other ids make another run, and an earlier run counts with the seeds that are added to it", async () => {
  using dir = scratch();
  const settings = { ...SMOKE, dataset: dir.at("sums.csv") };
  Deno.writeTextFileSync(settings.dataset, sums(30));
  const [run] = await kit.runPlan([settings], { out: dir.at("new") });
  const earlier = await storeAsEarlier(run, {}, dir.at("old"));
  const seeds = await kit.runPlan(kit.withSeeds([settings], [1, 2]), { out: dir.at("old") });
  assert.equal(seeds[0].name, earlier.name);
  const { tables } = await kit.buildReport(await kit.readResults(dir.at("old")));
  assert.deepEqual(tables.at(-1).blocks.map(({ rows }) => rows.length), [2]);

  Deno.writeTextFileSync(settings.dataset, sums(30, { id: (i) => 29 - i }));
  assert.deepEqual([await statusOf(settings, dir.at("new")), await statusOf(settings, dir.at("old"))], [
    "new",
    "new",
  ]);
  for (const { folder } of [run, seeds[0]]) {
    await assert.rejects(kit.train(settings, { out: folder }), /other data/);
  }
});

Deno.test("an idea that has changed makes another run, in a cell or in a file that it imports", async () => {
  using dir = scratch();
  const logging = (value) => ({ name: "mine", beforeStep: ({ log }) => log("value", value) });
  const plan = [{ ...SMOKE, idea: "mine" }];
  const runs = await Array.fromAsync(
    [1, 2, 1],
    (n) => kit.runPlan(plan, { out: dir.at(), ideas: [logging(n)] }),
  );
  const logged = await Array.fromAsync(
    runs,
    async ([run]) => (await kit.readRun(run)).history[0].logged.value,
  );
  assert.deepEqual([logged, runs[0][0].name], [[1, 2, 1], runs[2][0].name]);

  const source =
    `import { n } from "./n.ts"; export default { name: "file", beforeStep: ({ log }) => log("n", n) };`;
  Deno.writeTextFileSync(dir.at("idea.ts"), source);
  Deno.writeTextFileSync(dir.at("n.ts"), "export const n = 1;");
  const settings = { ...SMOKE, ideaFile: dir.at("idea.ts") };
  const [run] = await kit.runPlan([settings], { out: dir.at() });
  const earlier = await storeAsEarlier(run, { ideaSource: checksumOfText(source) }, dir.at("old"));
  const config = await readSettings(dir.at("old", "runs", earlier.name, "config.json"));
  assert.deepEqual([await lookUp(settings, dir.at("old")), await lookUp(config, dir.at("old"))], [
    earlier,
    earlier,
  ]);
  edit(dir.at("n.ts"), () => new TextEncoder().encode("export const n = 2;"));
  assert.equal(await statusOf(settings, dir.at("old")), "new");
  const [later] = await kit.runPlan([settings], { out: dir.at() });
  assert.equal((await kit.readRun(later)).history[0].logged.n, 2);
});

Deno.test("an idea that would not be tried as written is refused before it trains", async () => {
  using dir = scratch();
  const refused = (settings, hooks, message) =>
    assert.rejects(
      kit.train({ ...SMOKE, ...settings }, { out: dir.at(), idea: { name: "mine", ...hooks } }),
      message,
    );
  await refused({}, { consistancy: (logP) => logP }, /Did you mean "consistency"/);
  await refused({ arm: "equal-steps" }, { consistency: (logP) => logP }, /never called where alpha is 0/);
  const prefixed = (problems) => problems.map((problem) => ({ ...problem, text: `Now: ${problem.text}` }));
  await refused({}, { trainingProblems: prefixed }, /no longer matches its quantities.*readStatement/);
  await refused({}, { batch: ({ problems }) => prefixed(problems) }, /no longer matches its quantities/);
});

Deno.test("nothing is chosen on validation problems that are the test problems", async () => {
  using dir = scratch();
  const [dataset, validation, test] = ["train", "dev", "exam"].map((name) => dir.at(`${name}.csv`));
  Deno.writeTextFileSync(dataset, sums(30));
  Deno.writeTextFileSync(validation, sums(10, { first: 100 }));
  Deno.writeTextFileSync(test, sums(10, { first: 105, id: (i) => `t${i}` }));
  const settings = { ...SMOKE, evalLimit: null, dataset, validation, test },
    message = /5 of the 10 validation problems/;
  for (const chooser of [{ selection: "validation" }, { patience: 2 }]) {
    await assert.rejects(kit.train({ ...settings, ...chooser }, { out: dir.at("run") }), message);
  }
  await assert.rejects(kit.runSweep(settings, { dropout: [0.1, 0.2] }, { out: dir.at() }), message);
  await assert.rejects(kit.runPlan(kit.planSweep(settings, "alpha"), { out: dir.at() }), message);
});
