/** The ways of training that the tables compare. Each is three settings of the one loop. */
import type { Config } from "./config.ts";

export type ArmName =
  | "scr"
  | "without-pruning"
  | "without-mutual-learning"
  | "plain"
  | "equal-steps"
  | "dropout-consistency"
  | "released";

export type Arm = Readonly<Pick<Config, "variant" | "pruningRate" | "alpha">>;

export const ARMS: Readonly<Record<ArmName, Arm>> = {
  "scr": { variant: "shared", pruningRate: 0.2, alpha: 0.005 },
  "without-pruning": { variant: "separate", pruningRate: 0, alpha: 0.005 },
  "without-mutual-learning": { variant: "shared", pruningRate: 0.2, alpha: 0 },
  "plain": { variant: "single", pruningRate: 0, alpha: 0 },
  // Is a gain only that of a second step on each batch?
  "equal-steps": { variant: "shared", pruningRate: 0, alpha: 0 },
  // Does it come from the pruning, or from agreeing under two dropout masks?
  "dropout-consistency": { variant: "shared", pruningRate: 0, alpha: 0.005 },
  "released": { variant: "released", pruningRate: 0.2, alpha: 0.005 },
};
