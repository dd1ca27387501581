/** An auxiliary task with weights of its own: from the problem's vector, predict how many operators it needs. */
import { type Expression, type Idea, tf } from "../../lib/mod.ts";

const [CLASSES, WEIGHT] = [5, 0.1];

function operators(node: Expression): number {
  return typeof node === "number" ? 0 : 1 + operators(node.left) + operators(node.right);
}

export default {
  name: "count-operators",
  weights: ({ hiddenSize }) => ({ head: { shape: [hiddenSize, CLASSES] } }),
  loss({ problems, roots, weight, log }): tf.Tensor {
    const counts = problems.map(({ expression }) => Math.min(operators(expression!), CLASSES - 1));
    const right = tf.tensor2d(
      counts.map((count) => Array.from({ length: CLASSES }, (_, k) => +(k === count))),
    );
    const nll = tf.logSoftmax(roots.matMul(weight("head"))).mul(right).sum().div(-problems.length);
    log("count NLL", nll);
    return nll.mul(WEIGHT);
  },
} satisfies Idea;
