/** One suite that every model must pass, whoever wrote its parts. */
import assert from "node:assert/strict";
import { join } from "node:path";
import * as tf from "@tensorflow/tfjs";
import type { Settings } from "../../config/settings.ts";
import { loadSplits } from "../../config/splits.ts";
import { readStatement } from "../../data/statement.ts";
import { parseExpression } from "../../expression/parse.ts";
import { decoderOf } from "../../model/model.ts";
import { evaluate } from "../../solving/evaluation.ts";
import { labelledExampleFor } from "../../solving/predict.ts";
import { identify } from "../../store/checkpoint.ts";
import { checkpointOf, openModel } from "../../store/locate.ts";
import type { Run } from "../../store/record.ts";
import { checkNoOptions, checkObject } from "../../support/arguments.ts";
import { InputError } from "../../support/errors.ts";
import { startBackend } from "../../tensor/backend.ts";
import { withJudged } from "../bank.ts";
import { Interrupted } from "../errors.ts";
import type { TrainEvent } from "../events.ts";
import { withTeacher } from "../teacher.ts";
import { train } from "../train.ts";
import { checkBatching, checkGradients, checkSearch, type Subject } from "./pass.ts";

/** Two epochs of two batches. */
const BRIEF = { preset: "smoke", limit: 16, batchSize: 8, evalLimit: 2, maxNodes: 11 } as const;

// Without clipping, the loss jumps now and then at this rate, and the processor's rounding decides when.
// deno-fmt-ignore
const OVERFITTING = {
  preset: "smoke", arm: "plain", limit: 32, batchSize: 32, evalLimit: 1, holdOutValidation: false, clipNorm: 1,
  hiddenSize: 32, encoderDropout: 0, dropout: 0, learningRate: 1e-2, schedule: "constant", maxNodes: 11,
} as const;

/** Model-written, and awkward: one token alone, a repeated value, a deep tree, and each language. */
const AWKWARD = {
  "Mia has 3 pens, 3 apples and 12 cups, and an apple. How many things has she?": "3+12+3",
  "7": "7*7",
  "商店有苹果40千克，梨子25%，卖出2/5后又运来8千克，还有多少千克？": "(40-40*0.25)/8+0.4",
  "A bus takes 9 people. Then 2 get off and 5 get on. How many ride now?": "9-2+5",
};

async function examine(
  settings: Settings,
  folder: string,
  check: (subject: Subject) => void | Promise<void>,
): Promise<void> {
  using trained = await openModel(await train({ ...BRIEF, ...settings }, { out: folder }));
  const { networks, config } = trained;
  let examples = Object.entries(AWKWARD).flatMap(([text, equation], i) => {
    const problem = {
      ...readStatement(text),
      id: `${i}`,
      expression: parseExpression(equation),
      answer: 0,
      rejection: null,
    };
    return labelledExampleFor(trained, problem) ?? [];
  });
  assert.ok(examples.length >= 3, "The decoder cannot write simple expressions.");
  if (config.ranker) examples = await withJudged(networks, config, examples, 0);
  // Any distribution will do as a teacher's, so the model is its own.
  if (decoderOf(networks.model).needsTeacher) {
    examples = await withTeacher(trained, examples, networks.model.constants);
  }
  await check({ trained, examples });
}

async function checkResuming(settings: Settings, folder: string): Promise<void> {
  const run = (name: string, options = {}): Promise<Run> =>
    train({ ...BRIEF, ...settings }, { out: join(folder, name), ...options });
  const controller = new AbortController();
  const onEvent = (event: TrainEvent): void =>
    void (event.kind === "batch" && event.done === 3 && controller.abort());
  await assert.rejects(run("stopped", { onEvent, signal: controller.signal }), Interrupted);
  const weightsOf = async (name: string): Promise<string> =>
    (await identify(await checkpointOf(await run(name)))).weights;
  assert.equal(
    await weightsOf("stopped"),
    await weightsOf("unbroken"),
    "A resumed run ends with other weights.",
  );
}

async function checkLeaks(settings: Settings, folder: string): Promise<void> {
  await startBackend();
  const before = tf.memory().numTensors;
  await train({ ...BRIEF, ...settings }, { out: folder });
  assert.equal(tf.memory().numTensors - before, 0, "Training and scoring left tensors behind.");
}

/** Most models need 100 epochs. One that lingers on a plateau gets 300. */
async function checkOverfitting(settings: Settings, folder: string): Promise<void> {
  let accuracy = 0;
  for (const epochs of [100, 300]) {
    const run = await train({ ...OVERFITTING, epochs, ...settings }, { out: join(folder, `${epochs}`) });
    using trained = await openModel(run);
    const { scores } = await evaluate(trained, (await loadSplits(trained.config)).train);
    accuracy = scores.source.answerAccuracy!;
    if (accuracy >= 90) return;
  }
  assert.fail(`After training on 32 problems, it answers only ${accuracy}% of them.`);
}

const CHECKS: Readonly<Record<string, (settings: Settings, folder: string) => Promise<void>>> = {
  "gradients match finite differences": (settings, folder) => examine(settings, folder, checkGradients),
  "the search's scores are teacher forcing's": (settings, folder) => examine(settings, folder, checkSearch),
  "a batch gives what its problems give one at a time": (settings, folder) =>
    examine(settings, folder, checkBatching),
  "resuming is exact": checkResuming,
  "no tensor leaks": checkLeaks,
  "it overfits 32 problems": checkOverfitting,
};

export interface ConformanceCheck {
  readonly name: string;
  /** It throws if the model fails the check, with a message that says how. */
  run(): Promise<void>;
}

/**
 * The checks that every model must pass, for the parts that `settings` choose. Each trains a very small model on
 * the bundled problems, in a temporary folder.
 *
 * ```ts ignore
 * for (const { name, run } of conformanceChecks({ decoder: "my-decoder.ts" })) Deno.test(name, run);
 * ```
 */
export function conformanceChecks(settings: Settings, ...extra: never[]): ConformanceCheck[] {
  checkNoOptions("conformanceChecks", extra);
  checkObject(
    "conformanceChecks",
    settings,
    'the settings that choose a model, such as { decoder: "stack" }',
  );
  if (settings.idea || settings.ideaFile) {
    throw new InputError("The conformance checks are of a model, without an idea.");
  }
  return Object.entries(CHECKS).map(([name, check]) => ({
    name,
    async run(): Promise<void> {
      const folder = await Deno.makeTempDir({ prefix: "scr-conformance-" });
      try {
        await check(settings, folder);
      } finally {
        await Deno.remove(folder, { recursive: true });
      }
    },
  }));
}
