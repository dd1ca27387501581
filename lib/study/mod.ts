/** Plans of runs, running them, and reading their results. docs/experiments.md is the guide. */
export {
  type Plan,
  planAblation,
  planBaselines,
  planCrossValidation,
  planSweep,
  planTables,
  withSeeds,
} from "./plans.ts";
export { type Grid, planGrid } from "./grid.ts";
export type { Match, ProbedProblem, Probes } from "../store/probes.ts";
export { probeRun } from "./probes/probe.ts";
export { readResults, type Result } from "./results.ts";
export { inspectPlan, type PlanEvent, type PlanOptions, runPlan } from "./running/run_plan.ts";
export { runSweep, type SweepOptions } from "./running/run_sweep.ts";
export type { PlannedRun, Schedule } from "./running/schedule.ts";
export { sweepCsv } from "./sweep_csv.ts";
export { readSweeps, type Sweep } from "./sweeps.ts";
