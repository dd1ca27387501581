/** Adam and AdamW, as PyTorch defines them. */
import * as tf from "@tensorflow/tfjs";
import { kernels, type Update } from "./kernels.ts";
import { retain } from "./tape.ts";
import { put, type Tensors } from "./tensors.ts";

const [BETA1, BETA2, EPSILON] = [0.9, 0.999, 1e-8];

export interface Decay {
  readonly weightDecay: number;
  /** `adamw` shrinks the weights; `adam` adds an L2 term to the gradient. */
  readonly optimizer: "adam" | "adamw";
}

/** Takes one weight's gradient, with its learning rate. */
export type UpdateWeight = (name: string, gradient: tf.Tensor, rate: number) => void;

/** Updates `weights`: in place with a kernel, else by replacing the map's entries. */
export class Adam {
  /** The running means of each weight's gradient and of its square. */
  readonly means: Tensors = new Map();
  readonly squares: Tensors = new Map();
  /** The steps taken so far. */
  steps = 0;

  constructor(readonly weights: Tensors, readonly decay: Decay) {}

  /** One step, in which `backward` hands over each weight's gradient. */
  step(backward: (update: UpdateWeight) => void): void {
    const { adam, adamTogether } = kernels();
    const held: Update[] = [];
    try {
      backward((name, gradient, rate) => {
        const update = this.#updateFor(name, gradient, rate);
        if (adamTogether) held.push({ ...update, gradient: retain(gradient) });
        else if (adam) adam(update);
        else this.#replace(name, update);
      });
      adamTogether?.(held);
      this.steps++;
    } finally {
      for (const { gradient } of held) gradient.dispose();
    }
  }

  #updateFor(name: string, gradient: tf.Tensor, rate: number): Update {
    const weight = this.weights.get(name)!;
    for (const moments of [this.means, this.squares]) {
      if (!moments.has(name)) moments.set(name, tf.keep(tf.zerosLike(weight)));
    }
    // Both bias corrections, folded into the step size and ε.
    const t = this.steps + 1;
    const correction = Math.sqrt(1 - BETA2 ** t);
    const size = rate * correction / (1 - BETA1 ** t);
    const { weightDecay, optimizer } = this.decay;
    const [shrink, l2] = optimizer === "adamw" ? [1 - rate * weightDecay, 0] : [1, weightDecay];
    const coefficients = Float32Array.of(
      BETA1,
      BETA2,
      1 - BETA1,
      1 - BETA2,
      size,
      EPSILON * correction,
      shrink,
      l2,
    );
    return { weight, mean: this.means.get(name)!, square: this.squares.get(name)!, gradient, coefficients };
  }

  /** The portable definition. */
  #replace(name: string, { weight, mean, square, gradient, coefficients }: Update): void {
    const [beta1, beta2, rest1, rest2, size, epsilon, shrink, l2] = coefficients;
    tf.tidy(() => {
      const g = l2 === 0 ? gradient : gradient.add(weight.mul(l2));
      const m = mean.mul(beta1).add(g.mul(rest1));
      const v = square.mul(beta2).add(g.square().mul(rest2));
      put(this.weights, name, weight.mul(shrink).sub(m.mul(size).div(v.sqrt().add(epsilon))));
      put(this.means, name, m);
      put(this.squares, name, v);
    });
  }

  dispose(): void {
    tf.dispose([...this.means.values(), ...this.squares.values()]);
  }
}
