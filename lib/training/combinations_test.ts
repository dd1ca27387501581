// Any encoder goes with any decoder and any arm.
import assert from "node:assert/strict";
import { ARMS } from "../config/arms.ts";
import { resolveConfig } from "../config/settings.ts";
import { loadProblems } from "../data/datasets.ts";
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
