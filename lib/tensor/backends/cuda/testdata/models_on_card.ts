// Every model that has a PyTorch version, adapters and baselines too. ../cuda_test.ts runs this on the stand-in.
import assert from "node:assert/strict";
import "../../../../training/pytorch_test.ts";
import { cardUsage } from "../usage.ts";

Deno.test("no op of those models went through the processor", () => {
  const { launches, onProcessor } = cardUsage();
  assert.deepEqual([launches > 0, onProcessor], [true, {}]);
});
