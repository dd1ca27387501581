import { InputError } from "../../support/errors.ts";

/** A solution that may well be right, but that no expression can hold. The message says why. */
export class Unsupported extends InputError {}

export const REASONS = {
  system: "The solution is a system of equations, and a model writes one expression.",
  nonlinear: "The equation is not linear in its unknown, so it cannot be turned into an expression.",
  remainder: "The solution is a division with a remainder, which no expression gives.",
  several: "The problem has several answers, and a model gives one. The first is kept.",
  steps: "The steps of the worked solution do not lead to its answer.",
  functions: "The formula uses a function that + - * / ^ cannot express, such as gcd or floor.",
} as const;
