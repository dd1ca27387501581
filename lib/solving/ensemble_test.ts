import assert from "node:assert/strict";
import { confidenceOf } from "./confidence.ts";
import { voteOn } from "./ensemble.ts";
import { majorityOf } from "./majority.ts";

Deno.test("the commonest answer wins, the earliest wins a tie, and no answer has no vote", () => {
  const majority = (...answers) => Object.values(majorityOf(answers, (answer) => answer));
  assert.deepEqual(majority(7, 0.1 + 0.2, 0.3), [0.1 + 0.2, 2]);
  assert.deepEqual(majority(1, 2, 2, 1, 3), [1, 2]);
  assert.deepEqual(majority(null, null, 0), [0, 1]);
  assert.deepEqual(majority(null, null), [null, 0]);
});

Deno.test("confidence follows the probability, and a vote's follows its margin too", () => {
  const alone = [[1, 0.49], [1, 0.5], [1, 0.9], [null, 1]].map(([answer, probability]) =>
    confidenceOf({ answer, probability })
  );
  assert.deepEqual(alone, ["low", "medium", "high", "low"]);

  const voted = (probability, ...answers) =>
    voteOn(answers.map((answer, i) => ({
      path: `run-${i}`,
      result: answer === "refused" ? { error: "It is too long." } : {
        quantities: [],
        warnings: [],
        source: { answer: -1 },
        subnetwork: { expression: `${answer}+0*${i}`, answer, probability },
      },
    })));
  const votes = [voted(0.95, 4, 4, 4), voted(0.95, 5, 4, 4), voted(0.95, 5, 4, 3), voted(0.1, 4, 4, 4)];
  assert.deepEqual(votes.map(({ expression, votes, confidence }) => [expression, votes, confidence]), [
    ["4+0*0", 3, "high"],
    ["4+0*1", 2, "medium"],
    ["5+0*0", 1, "low"],
    ["4+0*0", 3, "low"],
  ]);
  const { answer, confidence, warnings } = voted(0.95, "refused", 4, 4);
  assert.deepEqual([answer, confidence, warnings], [4, "medium", ["run-0 has no vote. It is too long."]]);
  assert.equal(voted(1, "refused", "refused"), null);
});
