/** The term that an idea adds to the loss. */
import * as tf from "@tensorflow/tfjs";
import { printExpression } from "../expression/print.ts";
import { type LabelledExample, taughtSymbols } from "../model/example.ts";
import { negativeLogLikelihood } from "../model/likelihood.ts";
import { decoderOf, forward, type Model, startDecoding } from "../model/model.ts";
import type { Outputs } from "../model/outputs.ts";
import type { Pass } from "../model/pass.ts";
import { InputError } from "../support/errors.ts";
import type { Idea, LossContext, TurnContext } from "./idea.ts";

/** The learner's outputs, and the idea's term from the same pass of the encoder. */
export function passWithIdea(
  idea: Idea<object>,
  turn: TurnContext<object>,
  model: Model,
  pass: Pass<LabelledExample>,
  logPeer: tf.Tensor2D | null,
): { outputs: Outputs; term: tf.Scalar } {
  const { examples, spans } = pass.batch;
  const problems = examples.map(({ problem }) => problem!);
  const started = startDecoding(model, pass);
  const outputs = forward(model, pass, started);
  const [{ logP }] = outputs.heads;
  const refuse = (fault: string): InputError => new InputError(`The loss of "${idea.name}" ${fault}`);

  const logProbability: LossContext<object>["logProbability"] = (expressions) => {
    if (expressions.length === 0) return tf.zeros([0]);
    const targets = expressions.map(({ problem, expression }) => {
      if (!problems[problem]) {
        throw refuse(`names problem ${problem}. Give an index from 0 to ${problems.length - 1}.`);
      }
      const target = decoderOf(model).symbols.target({ ...problems[problem], expression }, model.constants);
      if (target) return target;
      throw refuse(
        `scores ${printExpression(expression)}, which the decoder cannot write. Ask canWrite first.`,
      );
    });
    const paths = expressions.map(({ problem }, i) => ({ problem, symbols: taughtSymbols(targets[i]) }));
    const nll = negativeLogLikelihood(tf.logSoftmax(started.decoding.scores(paths)), targets.flat());
    const owners = targets.flatMap((target, i) => target.map(() => i));
    const sums = new Float32Array(targets.length * owners.length);
    owners.forEach((owner, decision) => sums[owner * owners.length + decision] = -1);
    return tf.matMul(tf.tensor2d(sums, [targets.length, owners.length]), nll.reshape([-1, 1])).reshape([-1]);
  };

  function weight(name: string): tf.Tensor {
    if (Object.hasOwn(model.ideaWeights ?? {}, name)) return pass.w(`idea.${name}`);
    throw refuse(`reads the weight "${name}", which its weights() does not declare.`);
  }

  const term = idea.loss!({
    ...turn,
    ...started.encoding,
    problems,
    spans,
    logP,
    logPeer,
    weight,
    logProbability,
  });
  if (term === null || term === undefined) return { outputs, term: tf.scalar(0) };
  if (term instanceof tf.Tensor && term.size === 1) return { outputs, term: term.reshape([]) };
  throw refuse("must be a tensor of one number, or null. Await in beforeLoss, and not here.");
}
