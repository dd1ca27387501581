// What the kit exports, read by the programs that it is meant for.
import assert from "node:assert/strict";
import { join } from "node:path";
import { inspectEncoder, readRun } from "../lib/mod.ts";
import { loadPretrained } from "../lib/model/encoders/pretrained/load.ts";
import { fixture } from "../lib/model/encoders/pretrained/testdata/fixtures.ts";
import { ignoreUnless } from "../lib/support/testdata/needs.ts";
import { condaEnvironment, findConda } from "../lib/tensor/setup/conda.ts";
import { assertClose } from "../lib/tensor/testing.ts";
import { tensorsIn } from "../lib/training/testdata/runs.ts";
import { hasPython, testPython } from "./bench/testdata/python.ts";
import { Caller } from "./testdata/caller.ts";

async function ask(python, script, ...args) {
  const { success, stdout, stderr } = await new Deno.Command(python, {
    args: ["-I", "-c", script, ...args],
    env: { HF_HUB_OFFLINE: "1" },
  }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return JSON.parse(new TextDecoder().decode(stdout));
}

const TRANSFORMERS = `
import json, sys, torch
from transformers import AutoModel, AutoTokenizer
found = []
for folder in sys.argv[2:]:
    model, loading = AutoModel.from_pretrained(folder, output_loading_info=True)
    ids = AutoTokenizer.from_pretrained(folder)(sys.argv[1], return_tensors="pt")["input_ids"]
    matrices = torch.cat([w.flatten() for name, w in model.named_parameters() if w.dim() == 2 and "layer" in name])
    found.append({
        "missing": [key for key in loading["missing_keys"] if "pooler" not in key],
        "states": model.eval()(input_ids=ids).last_hidden_state[0].flatten().tolist(),
        "zeros": (matrices == 0).sum().item(),
    })
print(json.dumps(found))
`;

Deno.test("transformers loads each kind of pruned encoder, and has our hidden states", {
  ignore: ignoreUnless(hasPython, "python"),
}, async () => {
  using caller = new Caller();
  const kinds = ["bert", "distilbert", "roberta", "xlm-roberta"], text = "how many pens are in the box";
  Deno.writeTextFileSync(
    caller.path("sums.csv"),
    ["text,equation", ...Array.from({ length: 40 }, (_, i) => `${i + 5} + 3 = ?,${i + 5}+3`)].join("\n"),
  );
  for (const kind of kinds) {
    const settings = "--preset smoke --limit 8 --eval-limit 2 --epochs 1 --set threshold=per-matrix".split(
      " ",
    );
    await caller.json([
      "train",
      ...settings,
      "--dataset",
      "sums.csv",
      "--encoder",
      fixture(kind),
      "--out",
      kind,
    ]);
    await caller.json(["export-model", "--run", kind, "--out", `${kind}-pruned`]);
  }
  const folders = kinds.map((kind) => caller.path(`${kind}-pruned/encoder`));
  const theirs = await ask(await testPython(), TRANSFORMERS, text, ...folders);
  for (const [i, kind] of kinds.entries()) {
    const masks = Object.entries(await tensorsIn(caller.path(kind))).filter(([name]) =>
      name.startsWith("mask/encoder.layer")
    );
    const pruned = masks.reduce((sum, [, { data }]) => sum + data.filter((kept) => !kept).length, 0);
    assert.deepEqual([theirs[i].missing, theirs[i].zeros, pruned > 0], [[], pruned, true], kind);
    const alone = await tensorsIn(caller.path(`${kind}-pruned`));
    for await (const [name, { data }] of (await loadPretrained(folders[i])).weights()) {
      // The word table gains the quantities' rows.
      const own = alone[`source/${name}`].data;
      assertClose(data.subarray(0, own.length), own, 0, name);
    }
    assertClose((await inspectEncoder(folders[i], text)).states.at(-1).flat(), theirs[i].states, 1e-4, kind);
  }
});

const TENSORBOARD = `
import json, sys
from tensorboard.backend.event_processing.event_multiplexer import EventMultiplexer
events = EventMultiplexer().AddRunsFromDirectory(sys.argv[1]).Reload()
print(json.dumps({
    run: {tag: [[one.step, one.value] for one in events.Scalars(run, tag)] for tag in tags["scalars"]}
    for run, tags in events.Runs().items()
}))
`;

Deno.test("TensorBoard reads a run's curves", { ignore: ignoreUnless(findConda(), "conda") }, async () => {
  using caller = new Caller();
  await caller.json(["train", "--preset", "smoke", "--out", "run"]);
  await caller.json(["export", "--from", "run", "--out", "shown", "--tensorboard"]);
  const prefix = await condaEnvironment({
    name: "tensorboard",
    title: "TensorBoard",
    packages: ["tensorboard>=2.16"],
  }, {});
  const runs = await ask(join(prefix, "bin", "python"), TENSORBOARD, caller.path("shown/tensorboard"));
  const { history, record } = await readRun(caller.path("run"));
  assert.deepEqual(Object.keys(runs), [`${record.name}_scr_seed_1`]);
  const [curves] = Object.values(runs);
  assert.deepEqual(
    curves["validation/accuracy_subnetwork"],
    history.map(({ epoch, validation }) => [epoch, Math.fround(validation.subnetwork)]),
  );
  assert.deepEqual(
    curves["batch/loss"],
    history.flatMap(({ batchLosses }) => batchLosses).map((loss, i) => [i + 1, Math.fround(loss)]),
  );
});
