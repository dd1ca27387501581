import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { INSTALLATION } from "./cli/paths.ts";
import { COMMANDS } from "./scr.ts";
import { Caller, problemFile } from "./testdata/caller.ts";

Deno.test("every command is a task, and has help with an example", () => {
  const { tasks } = JSON.parse(Deno.readTextFileSync(join(INSTALLATION, "deno.json")));
  for (const command of COMMANDS) {
    assert.match(tasks[command.name()] ?? "", new RegExp(`experiments/scr.ts ${command.name()}$`));
    let help = "";
    command.configureOutput({ writeOut: (text) => help += text }).outputHelp();
    assert.match(help, new RegExp(`Examples?:\\n +scr ${command.name()}`));
  }
});

Deno.test("a mistake exits 2 with its cause, and leaves nothing behind", async () => {
  using caller = new Caller();
  await Deno.writeTextFile(caller.path("typo.json"), '{"epocs": 2}');
  const mistakes = [
    [["trian"], /Did you mean train/],
    [["train", "--epoch", "2"], /Did you mean --epochs/],
    [["train", "--epochs", "many"], /--epochs.*must be a number/],
    [["train", "--preset", "smok"], /Did you mean "smoke"/],
    [["train", "--preset", "smoke", "--set", "dropuot=0.1"], /Did you mean "dropout"/],
    [["train", "--preset", "smoke", "--config", "typo.json"], /Did you mean "epochs"/],
    [["train", "--preset", "smoke", "--pruning-rate", "1.5"], /pruningRate/],
    [["train", "--preset", "smoke", "--out", ""], /must not be empty/],
    [["train", "--preset", "smoke", "--out", "typo.json"], /typo\.json/],
    [["data", "math32k"], /Did you mean "math23k"/],
    [["eval"], /--run/],
    [["eval", "--run", "nowhere"], /nowhere/],
    [["solve"], /text, or --file/],
    [["solve", "--top", "0", "1 and 2"], /--top/],
  ];
  for (const [args, message] of mistakes) await caller.refused(args, message);
  assert.deepEqual([...Deno.readDirSync(caller.folder)].map(({ name }) => name), ["typo.json"]);
});

Deno.test("doctor names the backend and the device", async () => {
  using caller = new Caller();
  const { backend, device, kernels, missing } = await caller.json(["doctor"], {
    env: { SCR_BACKEND: "wasm" },
  });
  assert.deepEqual([backend, device], ["wasm", "cpu"]);
  assert.equal(missing.some((line) => line.includes("fused CPU kernels")), !kernels);
  assert.equal(missing.some((line) => line.includes("SCR_BACKEND")), Deno.build.os !== "windows");
});

Deno.test("data audits a file and exports it, and never over the file itself", async () => {
  using caller = new Caller();
  await Deno.writeTextFile(caller.path("own.csv"), `${problemFile(3, "story,sum")}Add 2 and 3.,2+*3\n`);
  const args = ["data", "own.csv", "--text-column", "story", "--equation-column", "sum"];
  const { problems, rejected } = await caller.json([...args, "--export", "out/own.jsonl"]);
  assert.deepEqual([problems, rejected.map(({ id }) => id)], [4, ["4"]]);
  const first = JSON.parse((await Deno.readTextFile(caller.path("out/own.jsonl"))).split("\n")[0]);
  assert.deepEqual([first.quantities[0], first.expression, first.answer], [
    { text: "50", value: 50 },
    "50+2",
    52,
  ]);
  await caller.refused([...args, "--export", "./own.csv"], /what is being read/);
});

Deno.test("through deno task, paths and the default results folder are the caller's", async () => {
  using caller = new Caller();
  await Deno.writeTextFile(caller.path("own.csv"), problemFile(30));
  const { folder } = await caller.json(["train", "--preset", "smoke", "--dataset", "own.csv"], {
    task: true,
  });
  assert.ok(folder.startsWith(caller.path("results/runs/smoke-")), folder);
  assert.ok(existsSync(join(folder, "checkpoint.safetensors")));

  using other = new Caller();
  const outer = { env: { INIT_CWD: caller.folder } };
  await other.refused(["data", "own.csv"], /no file or dataset/, outer);
  assert.equal((await other.json(["eval", "--run", folder])).problems, 3);
});

Deno.test("quickstart trains and solves, and leaves its model under an easy name", async () => {
  using caller = new Caller();
  const problem = "Noor has 12 stamps and finds 5 more. How many has she now?";
  const { code, stdout, stderr } = await caller.run(["quickstart"], { env: { SCR_PRESET: "smoke" } });
  assert.equal(code, 0, stderr);
  assert.match(
    stdout,
    /^Preset smoke on bundled.*^test .*^balanced .*^expected +[\d.]+, so it is (right|wrong)$.*--run results.quickstart/ms,
  );
  assert.match(stderr, /loss \d.* KL \d.* problems\/s .* left/);

  const solved = await caller.run(["solve", "--run", "results/quickstart", problem]);
  assert.match(solved.stdout, /^quantities +12; +5$.*^preset +smoke$/ms);
});
