// Any encoder goes with any decoder and any arm.
import assert from "node:assert/strict";
import { ARMS } from "../config/arms.ts";
import { resolveConfig } from "../config/settings.ts";
import { loadProblems } from "../data/datasets.ts";
import { BENCHMARK_READING, readStatement } from "../data/statement.ts";
import { evaluateExpression } from "../expression/evaluate.ts";
import { parseExpression } from "../expression/parse.ts";
import { writeMiniatureEncoder } from "../model/encoders/pretrained/miniature.ts";
import { loadSolver } from "../solving/solver.ts";
import { probeRun } from "../study/probes/probe.ts";
import { scratch, tensorsIn } from "./testdata/runs.ts";
import { train } from "./train.ts";

const SMOKE = { preset: "smoke", limit: 24, evalLimit: 6, maxNodes: 15 };
const arms = Object.keys(ARMS);

for (const [e, encoder] of ["recurrent", "graph", "transformer"].entries()) {
  for (const [d, decoder] of ["tree", "deductive", "sequence"].entries()) {
    const arm = arms[(3 * e + d) % arms.length], ranker = e === d;
    Deno.test(`${encoder} and ${decoder}${ranker ? " with a ranker" : ""}, ${arm}: it resumes exactly, solves and is probed`, async () => {
      using dir = scratch();
      if (encoder === "transformer") {
        await writeMiniatureEncoder(
          dir.at("encoder"),
          (await loadProblems("bundled")).map(({ text }) => text),
        );
      }
      const settings = {
        ...SMOKE,
        encoder: encoder === "transformer" ? dir.at("encoder") : encoder,
        decoder,
        arm,
        ranker,
        beamWidth: 3,
        distractors: d === 0 ? 0.5 : 0,
        relatedDistractors: e === 2 ? 0.5 : 0,
        typedText: e === 2,
      };
      const whole = await train(settings, { out: dir.at("whole") });
      const controller = new AbortController();
      const onEvent = ({ kind, done }) => kind === "batch" && done === 3 && controller.abort();
      await assert.rejects(train(settings, { out: dir.at("broken"), onEvent, signal: controller.signal }), {
        name: "Interrupted",
      });
      await train(settings, { out: dir.at("broken") });
      assert.deepEqual(await tensorsIn(dir.at("broken")), await tensorsIn(whole.folder));

      using solver = await loadSolver(whole);
      const { source } = await solver.solve("Mia has 12 pens and buys 30 more. How many has she?", {
        top: 3,
      });
      for (const { expression, answer } of [source, ...source.alternatives]) {
        assert.equal(evaluateExpression(parseExpression(expression)), answer);
      }
      assert.ok(
        (await probeRun(whole)).splits.test.every(({ sourceWith4 }) => typeof sourceWith4 === "boolean"),
      );
    });
  }
}

Deno.test("with typedText, a problem is scored as solve reads its text", async () => {
  using dir = scratch();
  using solver = await loadSolver(await train({ ...SMOKE, typedText: true }, { out: dir.at("run") }));
  // As Math23k reads it, 两 is no quantity.
  const text = "两个盒子各装9颗糖，一共有几颗？";
  const listed = { id: "1", ...readStatement(text, BENCHMARK_READING), expression: null, answer: 18 };
  const { predictions: [scored] } = await solver.evaluate([listed]);
  const { quantities, source } = await solver.solve(text);
  assert.deepEqual([listed.quantities.length, quantities.length], [1, 2]);
  assert.equal(scored.expression, source.expression);
  assert.ok(Math.abs(scored.probability / source.probability - 1) < 1e-4);
});

Deno.test("a combination that makes no sense is refused with its reason", () => {
  const refused = [
    [{ decoder: "deductive", ranker: true }, /searches greedily/],
    [{ encoder: "graph", hiddenSize: 30 }, /four heads/],
    [{ encoder: "graph", encoderLayers: 2 }, /"encoderLayers" has no effect/],
    [{ rankBy: "ranker" }, /has no ranker/],
    [{ selection: "validation", holdOutValidation: false }, /need validation problems/],
  ];
  for (const [settings, reason] of refused) {
    assert.throws(() => resolveConfig({ preset: "smoke", ...settings }), reason);
  }
});
