/** The term that an idea adds to the loss, and what it is shown to compute it. */
import * as tf from "@tensorflow/tfjs";
import { printExpression } from "../expression/print.ts";
import { type LabelledExample, taughtSymbols } from "../model/example.ts";
import { negativeLogLikelihood } from "../model/likelihood.ts";
import {
  decoderOf,
  forward,
  logProbabilities,
  type Model,
  startDecoding,
  type Started,
} from "../model/model.ts";
import type { Head, Outputs } from "../model/outputs.ts";
import { NO_NOISE, type Pass } from "../model/pass.ts";
import { checkOptions } from "../support/arguments.ts";
import { InputError } from "../support/errors.ts";
import { seedOf } from "../support/random.ts";
import { didYouMean } from "../support/suggest.ts";
import { IMPOSSIBLE } from "../tensor/spans.ts";
import { unrecorded } from "../tensor/tape.ts";
import type { Idea, LossContext, TurnContext } from "./idea.ts";
import { checkedWeights } from "./idea_tensors.ts";
import { meanOf } from "./losses.ts";
import type { Networks } from "./networks.ts";

export interface GuidedExample extends LabelledExample {
  /** By the option that names a stored run: its probabilities at each decision, or null if it cannot take the problem. */
  readonly guidance?: ReadonlyMap<string, readonly (readonly number[])[] | null>;
}

type Tools = LossContext<object>;
type Refuse = (fault: string) => InputError;

function expressionScorer(
  model: Model,
  { batch }: Pass<LabelledExample>,
  { decoding }: Started,
  refuse: Refuse,
): Tools["logProbability"] {
  const problems = batch.examples.map(({ problem }) => problem!);
  return (expressions) => {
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
    const nll = negativeLogLikelihood(tf.logSoftmax(decoding.scores(paths)), targets.flat());
    const owners = targets.flatMap((target, i) => target.map(() => i));
    const sums = new Float32Array(targets.length * owners.length);
    owners.forEach((owner, decision) => sums[owner * owners.length + decision] = -1);
    return tf.matMul(tf.tensor2d(sums, [targets.length, owners.length]), nll.reshape([-1, 1])).reshape([-1]);
  };
}

/** Each pass's dropout follows from the learner's own and from how many came before it. */
function furtherPasses(networks: Networks, pass: Pass<LabelledExample>, idea: string): Tools["forward"] {
  let count = 0;
  return (options = {}) => {
    checkOptions("forward", options, { weights: "an object", dropout: "true or false" });
    const seed = seedOf(pass.noise.seed, "further pass", count++);
    const noise = options.dropout === false ? NO_NOISE : { ...pass.noise, seed };
    if (!options.weights) return logProbabilities(networks.model, { ...pass, noise });
    const given = checkedWeights(options.weights, networks, `The weights that "${idea}" gives to forward`);
    const own = networks.view("source");
    const w = Object.assign((name: string) => given.get(name) ?? own(name), { frozen: own.frozen });
    return unrecorded(() => logProbabilities(networks.model, { ...pass, w, noise }));
  };
}

/** A stored run's log-probabilities in the shape of `head`. Where it has none, the right symbols share them. */
function storedLogP(
  examples: readonly GuidedExample[],
  head: Head,
  option: string,
  refuse: Refuse,
): tf.Tensor2D {
  const named = [...examples[0].guidance?.keys() ?? []];
  if (!named.includes(option)) {
    throw refuse(
      `asks for the run "${option}", which no option of the type storedRun names.${
        didYouMean(String(option), named)
      }`,
    );
  }
  const width = head.logP.shape[1], values = new Float32Array(head.logP.size).fill(IMPOSSIBLE);
  const rows = examples.flatMap<readonly number[] | null>(({ guidance, target }) =>
    guidance!.get(option) ?? target.map(() => null)
  );
  rows.forEach((row, decision) => {
    const right = head.right[decision], logP = values.subarray(decision * width, (decision + 1) * width);
    if (row) row.forEach((p, symbol) => logP[symbol] = Math.max(Math.log(p), IMPOSSIBLE));
    else for (const symbol of right) logP[symbol] = -Math.log(right.length);
  });
  return tf.tensor2d(values, head.logP.shape);
}

/** The learner's outputs, and the idea's term from the same pass of the encoder. */
export function passWithIdea(
  idea: Idea<object>,
  turn: TurnContext<object>,
  networks: Networks,
  pass: Pass<GuidedExample>,
  logPeer: tf.Tensor2D | null,
): { outputs: Outputs; term: tf.Scalar } {
  const { model } = networks, { examples, spans, whole } = pass.batch;
  const started = startDecoding(model, pass);
  const outputs = forward(model, pass, started);
  const [head] = outputs.heads, { logP } = head;
  const refuse: Refuse = (fault) => new InputError(`The loss of "${idea.name}" ${fault}`);

  function checked<T extends tf.Tensor>(tensor: tf.Tensor, shape: number[], tool: string): T {
    if (tensor instanceof tf.Tensor && tf.util.arraysEqual(tensor.shape, shape)) return tensor as T;
    const found = tensor instanceof tf.Tensor ? `one of shape [${tensor.shape}]` : "something else";
    throw refuse(`must give ${tool} a tensor of shape [${shape}], and gave it ${found}.`);
  }

  const term = idea.loss!({
    ...turn,
    ...started.encoding,
    problems: examples.map(({ problem }) => problem!),
    spans,
    logP,
    logPeer,
    legal: unrecorded(() => logP.greater(IMPOSSIBLE / 2).toFloat() as tf.Tensor2D),
    nll: (given) => negativeLogLikelihood(checked(given, logP.shape, "nll"), head.right),
    // The step weighs a part's term by its share of the problems, and this undoes that.
    mean: (values) =>
      meanOf(checked(values, [logP.shape[0]], "mean"), head, examples).mul(
        whole.examples.length / examples.length,
      ),
    forward: furtherPasses(networks, pass, idea.name),
    logPOf: (option) => storedLogP(examples, head, option, refuse),
    logProbability: expressionScorer(model, pass, started, refuse),
    weight(name): tf.Tensor {
      if (Object.hasOwn(model.ideaWeights ?? {}, name)) return pass.w(`idea.${name}`);
      throw refuse(`reads the weight "${name}", which its weights() does not declare.`);
    },
  });
  if (term === null || term === undefined) return { outputs, term: tf.scalar(0) };
  if (term instanceof tf.Tensor && term.size === 1) return { outputs, term: term.reshape([]) };
  throw refuse("must be a tensor of one number, or null. Await in beforeLoss, and not here.");
}
