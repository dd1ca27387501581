/**
 * The paper's own future work: teach the model to tell expressions that are equivalent to the gold one from
 * those that only look like it.
 *
 *     deno task train --preset tiny --idea experiments/ideas/negative-samples.ts
 */
import {
  areEquivalent,
  evaluateExpression,
  type Expression,
  type Idea,
  perturbExpression,
  type Problem,
  type Random,
  sameExpression,
  type StepContext,
  tf,
} from "../../lib/mod.ts";

/** How far, in nats, a near miss should stay below the gold expression. */
const MARGIN = 4;
const [NEGATIVE_WEIGHT, POSITIVE_WEIGHT] = [0.05, 0.01];
const DRAWS = 6;

/** The expression with the operands of some of its sums and products exchanged. */
function commuted(node: Expression, random: Random): Expression {
  if (typeof node === "number") return node;
  const operands = [commuted(node.left, random), commuted(node.right, random)];
  const [left, right] = "+*".includes(node.op) ? random.shuffled(operands) : operands;
  return { op: node.op, left, right };
}

/** One near miss and one equivalent expression, where the draws find them. Both networks get the same. */
function samplesFor(
  problem: Problem,
  context: StepContext<unknown>,
): { negative?: Expression; positive?: Expression } {
  const gold = problem.expression!;
  const values = problem.quantities.map(({ value }) => value);
  const random = context.random(problem.id);
  const drawn = Array.from(
    { length: DRAWS },
    () => [perturbExpression(gold, [...values, 1], random), commuted(gold, random)],
  )
    .flat().filter((other) => !sameExpression(other, gold) && context.canWrite(problem, other));
  // An expression that is right by luck is neither.
  const isWrong = (other: Expression): boolean =>
    Math.abs((evaluateExpression(other) ?? Infinity) - problem.answer!) > 1e-4;
  return {
    negative: drawn.find(isWrong),
    positive: drawn.find((other) => !isWrong(other) && areEquivalent(other, gold, values)),
  };
}

export default {
  name: "negative-samples",
  loss(context): tf.Tensor {
    const samples = context.problems.map((problem) => samplesFor(problem, context));
    const listed = (kind: "negative" | "positive"): { problem: number; expression: Expression }[] =>
      samples.flatMap(({ [kind]: expression }, problem) =>
        expression === undefined ? [] : [{ problem, expression }]
      );
    const [negatives, positives] = [listed("negative"), listed("positive")];
    const golds = negatives.map(({ problem }) => ({
      problem,
      expression: context.problems[problem].expression!,
    }));

    const logP = context.logProbability([...golds, ...negatives, ...positives]);
    const part = (start: number, count: number): tf.Tensor =>
      count > 0 ? logP.slice(start, count) : tf.zeros([1]);
    const [n, B] = [negatives.length, samples.length];
    // max(0, MARGIN − log p(gold) + log p(near miss)), and −log p(equivalent)
    const hinge = n > 0 ? tf.relu(part(n, n).sub(part(0, n)).add(MARGIN)).sum().div(B) : tf.scalar(0);
    const equivalent = part(2 * n, positives.length).sum().div(-B);
    context.log("hinge", hinge);
    context.log("equivalent NLL", equivalent);
    return hinge.mul(NEGATIVE_WEIGHT).add(equivalent.mul(POSITIVE_WEIGHT));
  },
} satisfies Idea;
