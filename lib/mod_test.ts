// A notebook's cells are not type-checked, so a slip must work or say what the call takes.
import assert from "node:assert/strict";
import * as kit from "./mod.ts";
import { scratch } from "./training/testdata/runs.ts";

const shown = [];
Deno.jupyter = { broadcast: (_, { data }) => void shown.push(data) };
Deno.env.set("SCR_BROWSER", "off");
const SMOKE = { preset: "smoke", limit: 32, evalLimit: 8, epochs: 1 };

Deno.test("no slip in a public call ends in a raw error", async () => {
  using dir = scratch();
  const run = await kit.train(SMOKE, { out: dir.at("run") });
  const [problem] = (await kit.loadDataset({ dataset: "bundled" })).test;
  using solver = await kit.loadSolver(run);
  const slips = {
    null: null,
    number: 3,
    text: "3+4",
    texts: ["3+4"],
    object: { odd: 1 },
    promise: Promise.resolve(),
    run,
    problem,
  };
  const methods = ["solve", "solveAll", "evaluate", "divergence", "attention"].map((
    name,
  ) => [`solver.${name}`, solver[name]]);
  const calls = [
    ...Object.entries(kit),
    ...Object.entries(kit.show).map(([name, call]) => [`show.${name}`, call]),
    ...methods,
  ]
    .filter(([name, call]) =>
      typeof call === "function" && /^[a-z]/.test(name) && !["startBackend", "defaultPreset"].includes(name)
    );
  assert.ok(calls.length > 45);
  // A right first argument, so that the second is reached.
  const firsts = {
    run: /^(exportModel|compareRuns|show\.(mask|losses|solution|steps))$/,
    settings: /^(plan[A-Z]|runSweep|show\.sweep)/,
  };

  const faults = [];
  const home = Deno.cwd();
  Deno.chdir(dir.at());
  for (const [name, call] of calls) {
    const first = firsts.run.test(name) ? [[run]] : firsts.settings.test(name) ? [[SMOKE]] : [];
    for (const before of [[], ...first]) {
      for (const [kind, slip] of Object.entries(slips)) {
        if (name === "exportReport" && kind === "run") continue; // It works, and takes a while.
        try {
          (await call(...before, slip))?.[Symbol.dispose]?.();
        } catch (error) {
          if (!(error instanceof kit.KitError)) {
            faults.push(`${name}(${before.length ? "…, " : ""}${kind}): ${error}`);
          }
        }
      }
    }
  }
  Deno.chdir(home);
  assert.deepEqual(faults, []);
});

Deno.test("the natural slips work, or name what was meant", async () => {
  await kit.show.tree("1+2");
  assert.match(shown.at(-1)["text/plain"], /1\+2 = 3/);
  await kit.show.problems(["Mia has 3 pens and buys 4."]);
  assert.match(shown.at(-1)["text/plain"], /3, 4/);
  assert.equal(kit.evaluateExpression("2*(3+4)"), 14);
  assert.throws(() => kit.planSweep(SMOKE, "aplha"), /Did you mean "?alpha/);
});

Deno.test("every public function refuses an option that it lacks, and suggests the one that was meant", async () => {
  using dir = scratch();
  const run = await kit.train(SMOKE, { out: dir.at("run") }), text = "Mia has 3 pens and buys 4.";
  using solver = await kit.loadSolver(run);
  const grid = { dropout: [0.1] }, { show } = kit;
  const slips = [
    ["seeds", (o) => show.sweep(SMOKE, grid, o)],
    ["results", (o) => show.plan([SMOKE], o)],
    ["results", (o) => show.training(SMOKE, o)],
    ["layout", (o) => show.figure({ data: [], ...o })],
    ["top", (o) => show.solution(solver, text, o)],
    ["top", (o) => solver.solve(text, o)],
    ["top", (o) => solver.solveAll([text], o)],
    ["seeds", (o) => kit.runSweep(SMOKE, grid, o)],
    ["jobs", (o) => kit.runPlan([SMOKE], o)],
    ["jobs", (o) => kit.inspectPlan([SMOKE], o)],
    ["idea", (o) => kit.train(SMOKE, o)],
    ["plots", (o) => kit.exportReport(run, o)],
    ["network", (o) => kit.exportModel(run, dir.at("model"), o)],
    ["network", (o) => kit.compareRuns(run, run, o)],
    ["choose", (o) => kit.vote([run, run], o)],
    ["results", (o) => kit.scoreSystem("theirs.csv", o)],
    ["top", (o) => kit.solveByVote([run], text, o)],
    ["answerCheck", (o) => kit.loadSolver(run, o)],
    ["columns", (o) => kit.loadProblems("bundled", o)],
    ["equation", (columns) => kit.loadProblems("bundled", { columns })],
    ["equation", (columns) => kit.loadDataset({ dataset: "bundled", columns })],
    ["fold", (o) => kit.loadDataset({ dataset: "bundled", ...o })],
    ["onStatus", (o) => kit.loadDataset({ dataset: "bundled" }, o)],
    ["onStatus", (o) => kit.inspectEncoder("none", text, o)],
    ["onStatus", (o) => kit.probeRun(run, o)],
    ["onWarning", (o) => kit.readResults(run, o)],
    ["onWarning", (o) => kit.readSweeps(run, o)],
    ["threads", (o) => kit.startBackend(o)],
  ];
  for (const [meant, call] of slips) {
    const message = new RegExp(`Did you mean "${meant}"`);
    await assert.rejects(call({ [meant.slice(0, -1)]: 1 }), { name: "InputError", message }, String(call));
  }
  assert.throws(() => kit.planGrid(SMOKE, grid, { seeds: [1, 2] }), /planGrid has no option "seeds"/);
  await assert.rejects(solver.evaluate([], { answerCheck: true }), /evaluate has no option "answerCheck"/);
  await assert.rejects(kit.runSweep(SMOKE, grid, { seeds: 3 }), /seeds of runSweep takes a list/);
  await assert.rejects(show.plan([SMOKE], { ideas: [{ name: "x", loss() {} }] }), /uses any of the ideas/);
});
