import assert from "node:assert/strict";
import { loadSplits } from "../config/splits.ts";
import { openCheckpoint } from "../store/checkpoint.ts";
import { checkpointOf } from "../store/locate.ts";
import { scratch } from "../training/testdata/runs.ts";
import { train } from "../training/train.ts";
import { evaluate, evaluatorOf } from "./evaluation.ts";

const outcomes = (
  { scores, predictions },
) => [scores, predictions.map(({ probability: _, ...rest }) => rest)];

for (const settings of [{ arm: "plain" }, { answerCheck: true }]) {
  Deno.test(`splits that share problems score as they do alone: ${JSON.stringify(settings)}`, async () => {
    using dir = scratch();
    const run = await train({ preset: "smoke", evalLimit: 24, ...settings }, { out: dir.at("run") });
    using checkpoint = await openCheckpoint(await checkpointOf(run.folder));
    const { trained } = checkpoint;
    using _networks = trained.networks;
    const { test, validation } = await loadSplits(trained.config);
    const renamed = test.slice(8).toReversed().map((problem) => ({ ...problem, id: `again:${problem.id}` }));

    const stop = new AbortController(), score = evaluatorOf(trained, stop.signal);
    for (const split of [test.slice(0, 16), renamed]) {
      assert.deepEqual(outcomes(await score(split)), outcomes(await evaluate(trained, split)));
    }

    // Only a search looks at the signal, so a split of known problems is still scored.
    stop.abort();
    assert.deepEqual(outcomes(await score(test)), outcomes(await evaluate(trained, test)));
    await assert.rejects(score(validation), { name: "AbortError" });
  });
}
