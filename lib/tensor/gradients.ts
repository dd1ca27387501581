/**
 * The backward pass. Unlike `tf.grads` it frees each activation and gradient after its last use, hands over
 * each weight's gradient as soon as it is whole, and sums deferred parts in one op.
 */
import * as tf from "@tensorflow/tfjs";
import { type Deferred, type Gradient, recordOn, retain, type TapeNode } from "./tape.ts";

const isTensor = (part: Gradient): part is tf.Tensor => part instanceof tf.Tensor;

/** The parts of each tensor's gradient that have arrived so far. */
class Ledger {
  readonly #parts = new Map<number, Gradient[]>();

  has(x: tf.Tensor): boolean {
    return this.#parts.has(x.id);
  }

  add(x: tf.Tensor, part: Gradient): void {
    const held = isTensor(part) ? retain(part) : { ...part, tensors: part.tensors.map(retain) };
    this.#parts.set(x.id, [...this.#parts.get(x.id) ?? [], held]);
  }

  /** Removes and sums `x`'s parts. The result belongs to the current `tf.tidy`. */
  take(x: tf.Tensor): tf.Tensor | null {
    const parts = this.#parts.get(x.id);
    if (!parts) return null;
    const deferred = Map.groupBy(
      parts.filter((part): part is Deferred => !isTensor(part)),
      (part) => part.sum,
    );
    const terms = [...parts.filter(isTensor), ...[...deferred].map(([sum, kind]) => sum(kind, x.shape))];
    const total = terms.length === 1 ? tf.clone(terms[0]) : tf.addN(terms);
    this.#release(x.id);
    return total;
  }

  clear(): void {
    for (const id of this.#parts.keys()) this.#release(id);
  }

  #release(id: number): void {
    for (const part of this.#parts.get(id)!) tf.dispose(isTensor(part) ? part : [...part.tensors]);
    this.#parts.delete(id);
  }
}

/** For each tensor that depends on `weights`, or is one, the number of times that the tape reads it. */
function countUses(tape: readonly TapeNode[], weights: Iterable<tf.Tensor>): Map<number, number> {
  const uses = new Map([...weights].map((weight) => [weight.id, 0]));
  for (const node of tape) {
    const inputs = Object.values(node.inputs).filter((x) => uses.has(x.id));
    for (const x of inputs) uses.set(x.id, uses.get(x.id)! + 1);
    if (inputs.length === 0) continue;
    for (const y of node.outputs) if (y.dtype === "float32") uses.set(y.id, 0);
  }
  return uses;
}

function passBack(node: TapeNode, inputs: [string, tf.Tensor][], ledger: Ledger): void {
  if (!node.gradient) throw new Error(`TensorFlow.js has no gradient for ${node.kernelName}.`);
  const parts = node.gradient(node.outputs.map((y) => ledger.take(y)));
  for (const [name, x] of inputs) ledger.add(x, parts[name]());
}

/**
 * Computes a scalar `loss` and calls `onGradient` once for each weight, after the weight's last use, so
 * that it may be updated there and then. The gradient is disposed after the call. The caller owns the loss.
 */
export function differentiate(
  loss: () => tf.Scalar,
  weights: ReadonlyMap<string, tf.Tensor>,
  onGradient: (name: string, gradient: tf.Tensor) => void,
): tf.Scalar {
  const tape: TapeNode[] = [];
  const ledger = new Ledger();
  const waiting = new Map([...weights].map(([name, weight]) => [weight.id, { name, weight }]));
  const deliver = (id: number): void => {
    const { name, weight } = waiting.get(id)!;
    waiting.delete(id);
    tf.tidy(() => onGradient(name, ledger.take(weight) ?? tf.zerosLike(weight)));
  };
  try {
    return tf.tidy(() => {
      const value = recordOn(tape, () => tf.tidy(loss));
      const uses = countUses(tape, weights.values());
      ledger.add(value, tf.scalar(1));
      while (tape.length > 0) {
        const node = tape.at(-1)!;
        const inputs = Object.entries(node.inputs).filter(([, x]) => uses.has(x.id));
        if (inputs.length > 0 && node.outputs.some((y) => ledger.has(y))) {
          tf.tidy(() => passBack(node, inputs, ledger));
        }
        tf.dispose([...tape.pop()!.saved]);
        for (const [, { id }] of inputs) {
          uses.set(id, uses.get(id)! - 1);
          if (uses.get(id) === 0 && waiting.has(id)) deliver(id);
        }
      }
      for (const id of waiting.keys()) deliver(id);
      return value;
    });
  } finally {
    ledger.clear();
    for (const node of tape) tf.dispose([...node.saved]);
  }
}
