// A user's own encoder and decoder, through the commands and through lib/mod.ts.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { conformanceChecks, loadSolver, readRun, train } from "../lib/mod.ts";
import { cachePath } from "../lib/support/files.ts";
import { INSTALLATION } from "./cli/paths.ts";
import { Caller } from "./testdata/caller.ts";

const words = (line) => line.split(" ");
const example = (name) => join(INSTALLATION, "experiments", "parts", name);
const API = pathToFileURL(join(INSTALLATION, "lib", "mod.ts")).href;
/** An example's text, as it reads in a user's own folder. */
const copyOf = (name) => Deno.readTextFileSync(example(name)).replace("../../lib/mod.ts", API);
const TEXT = "A box holds 12 pens. How many pens are in 5 boxes?";

const EXAMPLES = { encoder: example("convolutions.ts"), decoder: example("one-cell.ts") };
for (const { name, run } of conformanceChecks(EXAMPLES)) Deno.test(`the example parts: ${name}`, run);

Deno.test("own parts go through a sweep, and a run that was sent runs them only when asked", async (t) => {
  using caller = new Caller();
  const ran = caller.path("ran");
  Deno.writeTextFileSync(caller.path("enc.ts"), copyOf("convolutions.ts"));
  Deno.writeTextFileSync(
    caller.path("dec.ts"),
    `${copyOf("one-cell.ts")}\nDeno.writeTextFileSync(${JSON.stringify(ran)}, "");`,
  );
  const own = words("--preset smoke --epochs 1 --encoder enc.ts --decoder dec.ts");

  await t.step("two jobs sweep a part's own option", async () => {
    const sweep = ["sweep", ...own, ...words("--grid convolutions.depth=1,2 --jobs 2 --out out")];
    await caller.json(sweep);
    const runs = [...Deno.readDirSync(caller.path("out/runs"))].filter(({ isDirectory }) => isDirectory);
    const records = await Array.fromAsync(runs, ({ name }) => readRun(caller.path(`out/runs/${name}`)));
    assert.deepEqual(records.map(({ record }) => record.config["convolutions.depth"]).sort(), [1, 2]);
    Deno.renameSync(records[0].folder, caller.path("run"));
    await caller.refused(["sweep", ...own, "--grid", "convolutions.dept=1,2"], /convolutions\.depth/);
  });

  await t.step("a grid of parts gives each point its own", async () => {
    Deno.writeTextFileSync(
      caller.path("other.ts"),
      copyOf("convolutions.ts").replace("default(3)", "default(1)"),
    );
    const grid = words("--grid encoder=recurrent,enc.ts,other.ts --dry-run");
    const { runs } = await caller.json(["sweep", "--preset", "smoke", ...grid]);
    assert.equal(new Set(runs.map(({ name }) => name)).size, 3);
  });

  const solve = ["solve", "--run", "run", TEXT];
  const answer = await caller.json(solve);

  await t.step("on another machine, the file runs only once it is named", async () => {
    const { config } = (await readRun(caller.path("run"))).record;
    Deno.removeSync(cachePath("parts", encodeURIComponent(config.decoderSource)));
    Deno.removeSync(ran);
    await caller.refused(solve, /its own decoder, dec\.ts.*--part/);
    await caller.refused(words("train --init-from run --out child"), /its own decoder/);
    await caller.refused(words("train --config run/config.json --out again"), /name it with --decoder/);
    assert.ok(!existsSync(ran));
    assert.deepEqual(await caller.json([...solve, "--part", "dec.ts"]), answer);
  });

  await t.step("a changed file does not stand in for the one that was trained", async () => {
    Deno.writeTextFileSync(caller.path("enc.ts"), copyOf("convolutions.ts").replace("sigmoid", "tanh"));
    await caller.refused(solve, /enc\.ts, and that file is gone or has changed/);
  });
});

Deno.test("a part with a slip is named, with what was found and what was expected", async () => {
  using caller = new Caller();
  const slips = [
    [
      "encoder",
      "states: x,",
      "states: embedded.slice([0, 0], [-1, 3]),",
      /"convolutions".*\[\d+, 3\].*must be \[\d+, 16\]/,
    ],
    [
      "encoder",
      'w, "convolutions.input"',
      'w, "convolutions.inpt"',
      /"convolutions".*convolutions\.input\.weight/,
    ],
    ["encoder", "3 * d, 2 * d", "2 * d, 2 * d", /"convolutions".*\[\d+, 48\].*\[32, 32\]/],
    ["encoder", "  encode(", "  encoder(", /lacks encode/],
    [
      "decoder",
      "2 * d, OPERATORS.length",
      "2 * d, 2",
      /"one-cell".*scores are \[\d+, \d+\], and must be \[\d+, \d+\]/,
    ],
  ];
  for (const [i, [kind, right, wrong, message]] of slips.entries()) {
    const text = copyOf(kind === "encoder" ? "convolutions.ts" : "one-cell.ts"),
      file = caller.path(`${i}.ts`);
    assert.ok(text.includes(right));
    Deno.writeTextFileSync(file, text.replace(right, wrong));
    await assert.rejects(
      train({ preset: "smoke", hiddenSize: 16, [kind]: file }, { out: caller.path(`run-${i}`) }),
      { name: "InputError", message },
    );
  }
});

Deno.test("a solver gives the states that the encoder computes", async () => {
  using caller = new Caller();
  // The encoder's output is known beforehand: each token's place, and the number of tokens.
  Deno.writeTextFileSync(
    caller.path("places.ts"),
    `import { parts, tf } from "${API}";
    const wide = (values, { hiddenSize }) => tf.tensor2d(values.map((value) => Array(hiddenSize).fill(value)));
    export default {
      name: "places",
      layout: () => ({}),
      encode: (shape, { batch: { spans } }) => ({
        states: wide(parts.sitesOf(spans).map(({ index }) => index), shape),
        roots: wide(spans.map(({ count }) => count), shape),
      }),
    };`,
  );
  const settings = { preset: "smoke", epochs: 1, encoder: caller.path("places.ts") };
  using solver = await loadSolver(await train(settings, { out: caller.path("run") }));
  const { tokens, quantities, source, subnetwork } = await solver.states(TEXT);
  assert.deepEqual(quantities.map((row) => tokens[row]), ["12", "5"]);
  assert.deepEqual(source.states.map((state) => state.at(-1)), [...tokens.keys()]);
  assert.deepEqual(subnetwork.root, Array(solver.config.hiddenSize).fill(tokens.length));
});
