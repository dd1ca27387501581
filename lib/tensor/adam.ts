/** Adam and AdamW, as PyTorch defines them. */
import * as tf from "@tensorflow/tfjs";
import { hasKernels, kernel } from "./backends/tensorflow/native.ts";
import { put, type Tensors } from "./tensors.ts";

const [BETA1, BETA2, EPSILON] = [0.9, 0.999, 1e-8];

export interface Decay {
  readonly weightDecay: number;
  /** `adamw` shrinks the weights; `adam` adds an L2 term to the gradient. */
  readonly optimizer: "adam" | "adamw";
}

/** Updates `weights`: in place with the kernels, else by replacing the map's entries. */
export class Adam {
  /** The running means of each weight's gradient and of its square. */
  readonly means: Tensors = new Map();
  readonly squares: Tensors = new Map();
  /** The steps begun so far. */
  steps = 0;

  constructor(readonly weights: Tensors, readonly decay: Decay) {}

  /** Call once for each step, before its updates. */
  beginStep(): void {
    this.steps++;
  }

  update(name: string, gradient: tf.Tensor, rate: number): void {
    const weight = this.weights.get(name)!;
    for (const moments of [this.means, this.squares]) {
      if (!moments.has(name)) moments.set(name, tf.keep(tf.zerosLike(weight)));
    }
    const [mean, square] = [this.means.get(name)!, this.squares.get(name)!];

    // Both bias corrections, folded into the step size and ε.
    const correction = Math.sqrt(1 - BETA2 ** this.steps);
    const [step, epsilon] = [rate * correction / (1 - BETA1 ** this.steps), EPSILON * correction];
    const { weightDecay, optimizer } = this.decay;
    const [shrink, l2] = optimizer === "adamw" ? [1 - rate * weightDecay, 0] : [1, weightDecay];

    if (hasKernels()) {
      const coefficients = Float32Array.of(BETA1, BETA2, 1 - BETA1, 1 - BETA2, step, epsilon, shrink, l2);
      kernel("Adam", [weight, mean, square, gradient, coefficients], 0);
      return;
    }
    tf.tidy(() => {
      const g = l2 === 0 ? gradient : gradient.add(weight.mul(l2));
      const m = mean.mul(BETA1).add(g.mul(1 - BETA1));
      const v = square.mul(BETA2).add(g.square().mul(1 - BETA2));
      put(this.weights, name, weight.mul(shrink).sub(m.mul(step).div(v.sqrt().add(epsilon))));
      put(this.means, name, m);
      put(this.squares, name, v);
    });
  }

  dispose(): void {
    tf.dispose([...this.means.values(), ...this.squares.values()]);
  }
}
