// The kernel that `lab` installs, driven as JupyterLab drives it.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ignoreUnless } from "../../lib/support/testdata/needs.ts";
import { scratchFolder } from "../../lib/support/testdata/scratch.ts";
import { findConda } from "../../lib/tensor/setup/conda.ts";
import { INSTALLATION } from "../cli/paths.ts";
import { jupyterVariables, pythonWith, RUNNER } from "./jupyter.ts";

const ignore = ignoreUnless(findConda(), "conda");

async function drive(steps, variables = {}) {
  const python = await pythonWith(RUNNER);
  const child = new Deno.Command(python, {
    args: ["-I", join(import.meta.dirname, "testdata", "drive.py")],
    cwd: join(INSTALLATION, "notebooks"),
    env: { ...await jupyterVariables(python), SCR_BROWSER: "off", NO_COLOR: "1", ...variables },
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  await new Blob([JSON.stringify(Object.values(steps))]).stream().pipeTo(child.stdin);
  const report = JSON.parse(new TextDecoder().decode((await child.output()).stdout));
  return Object.fromEntries(Object.keys(steps).map((name, i) => [name, report[i]]));
}

const textOf = ({ outputs }) =>
  outputs.map((one) => one.text ?? one.traceback?.join("\n") ?? one.data["text/plain"]).join("\n");

const MISTAKES = [
  ["unheardOf + 1", /^ReferenceError: unheardOf is not defined$/],
  ['await Deno.readTextFile("lost.csv")', /^NotFound: .*lost\.csv'$/],
  ['await kit.loadProblems("lost.csv")', /^InputError: There is no file or dataset "lost\.csv".*$/],
  ['kit.defaultPreset("tyni")', /^InputError: Unknown preset "tyni".*$/],
  ['await kit.scoreSystem("my-problems.csv", {})', /^InputError: .* with `dataset`\.$/],
];

Deno.test("in a real kernel", { ignore }, async (t) => {
  using folder = scratchFolder();
  const results = JSON.stringify(folder.path());
  const training =
    `var run = await kit.show.training({ preset: "smoke", limit: 320, epochs: 12 }, { results: ${results} });`;
  const tryIdea =
    `var tried = await kit.runPlan([{ preset: "smoke", epochs: 1, limit: 16, idea: "mine" }], { out: ${results}, ideas: [mine] });
    console.log(tried[0].name, (await kit.readRun(tried[0])).history[0].logged.figure);`;
  const values = [...Array(60).keys()];
  const seen = await drive({
    start: { cells: ['import * as kit from "../lib/mod.ts"; const kept = 41;'] },
    syntax: { cells: ["const a = 1;\nconst b = (3 + ;", "console.log('later')"] },
    thrown: { cells: ["1", "throw new Error('mine')", "console.log('later')", "console.log('later')"] },
    loop: { cells: ["console.log('going'); while (true);"], stopAt: "going" },
    stopped: { cells: [training, "console.log('later')"], stopAt: "Epoch \\d+, batch" },
    after: { cells: ["kept + 1", training, "run.history.length"] },
    // Deno itself is late with about one value in 25.
    ...Object.fromEntries(values.map((value) => [`value ${value}`, { cells: ["await 0;", `${value}`] }])),
    slips: {
      cells: [
        "var solver = await kit.loadSolver(run);",
        'await kit.show.tree("1+2")',
        'await kit.show.problems(["a text"])',
        'kit.planSweep({}, "aplha")',
      ],
    },
    ...Object.fromEntries(MISTAKES.map(([cell]) => [cell, { cells: [cell] }])),
    own: { cells: ['await kit.show.solution(run, "Mia has 12 pens and buys 30 more. How many has she?");'] },
    unanswered: {
      cells: [
        `var bare = (await kit.loadDataset({ dataset: "bundled" })).test.slice(0, 3).map((p) => ({ ...p, expression: null, answer: null }));
        console.log(JSON.stringify((await solver.evaluate(bare)).scores.source));`,
      ],
    },
    ideas: {
      cells: [
        "const scale = 1; var shift = 0; function figure() { return scale + shift; }",
        `const mine = { name: "mine", beforeStep: ({ log }) => log("figure", kit.tf.scalar(figure())) };`,
        ...["", "const scale = 2;", "var shift = 1;", "function figure() { return 7; }", "const scale = 9;"]
          .flatMap((change) => [change || "0", tryIdea]),
      ],
    },
    sweep: {
      cells: [
        `await kit.show.plan(kit.planSweep({ preset: "smoke", epochs: 1 }, "alpha", [0.01, 0.1]), { results: ${results} });`,
      ],
    },
  });
  const statuses = (name) => seen[name].map(({ status }) => status).join(" ");

  await t.step(
    "a syntax error has its place",
    () => assert.match(textOf(seen.syntax[0]), /SyntaxError.*line 2, column 16/s),
  );
  await t.step("a cell that fails stops those behind it", () => {
    assert.deepEqual([statuses("syntax"), statuses("thrown")], ["error aborted", "ok error aborted aborted"]);
  });
  await t.step("Stop ends the cell, the variables live, and the run goes on", () => {
    assert.match(textOf(seen.loop[0]), /The cell was stopped/);
    assert.equal(statuses("stopped"), "error aborted");
    assert.match(textOf(seen.stopped[0]), /Interrupted.*is saved/);
    assert.deepEqual([textOf(seen.after[0]), textOf(seen.after[2])], ["42", "12"]);
    assert.doesNotMatch(textOf(seen.after[1]), /batch 1 of/);
  });
  await t.step("a cell's value comes before the cell ends", () => {
    assert.deepEqual(values.map((value) => textOf(seen[`value ${value}`][1])), values.map(String));
  });
  await t.step("a slip works, or says what the call takes", () => {
    assert.equal(statuses("slips"), "ok ok ok error");
    assert.match(textOf(seen.slips[3]), /^InputError: planSweep takes/);
  });
  await t.step("a mistake or a Stop is one line, and leaves no time to wait for", () => {
    for (const [cell, line] of MISTAKES) assert.match(textOf(seen[cell][0]), line);
    const { outputs } = seen.stopped[0];
    assert.equal(outputs.at(-1).traceback.length, 1);
    const last = new Map(outputs.filter(({ data }) => data).map((one) => [one.transient.display_id, one]));
    assert.doesNotMatch(textOf({ outputs: [...last.values()] }), /s left/);
  });
  await t.step("a problem of one's own shows its quantities, answers and tree", () => {
    assert.match(textOf(seen.own[0]), /Quantities: 12, 30.*sub-network/s);
    assert.ok(seen.own[0].outputs.some(({ data }) => data?.["application/vnd.plotly.v1+json"]));
  });
  await t.step("problems with no answers have no score", () => {
    assert.deepEqual(Object.values(JSON.parse(textOf(seen.unanswered[0]))), [null, null, null, null]);
  });
  await t.step("a cell's idea is another run when what it uses has changed, and only then", () => {
    const tried = seen.ideas.slice(2).filter((_, i) => i % 2).map((cell) => textOf(cell).trim().split(" "));
    assert.deepEqual(tried.map(([, figure]) => figure), ["1", "2", "3", "7", "7"]);
    assert.equal(new Set(tried.map(([name]) => name)).size, 4);
  });
  await t.step("a sweep links to its CSV", () => {
    assert.match(JSON.stringify(seen.sweep[0].outputs), /<a href=\\"[^"]*sweep\.csv/);
    const [, csv] = textOf(seen.sweep[0]).match(/are in (.*sweep\.csv)/);
    assert.ok(existsSync(join(INSTALLATION, "notebooks", csv)));
  });
});

Deno.test("the kernel starts again if its first ports were taken", {
  ignore: ignore || ignoreUnless(Deno.build.os !== "windows", "posix"),
}, async () => {
  using folder = scratchFolder();
  const python = await pythonWith(RUNNER), deno = folder.path("deno");
  const script = `#!/bin/sh\nmkdir "$0.failed" 2>/dev/null && exit 1\nexec "${Deno.execPath()}" "$@"\n`;
  Deno.writeTextFileSync(deno, script, { mode: 0o755 });
  const argv = [python, "-I", join(import.meta.dirname, "kernel.py"), deno, "{connection_file}"];
  Deno.mkdirSync(folder.path("kernels/deno"), { recursive: true });
  Deno.writeTextFileSync(
    folder.path("kernels/deno/kernel.json"),
    JSON.stringify({ argv, display_name: "Deno", interrupt_mode: "message" }),
  );
  const { sum: [cell] } = await drive({ sum: { cells: ["console.log(40 + 2)"] } }, {
    JUPYTER_PATH: folder.path(),
  });
  assert.equal(textOf(cell), "42\n");
  assert.ok(existsSync(`${deno}.failed`));
});
