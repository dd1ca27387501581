/** Plans of runs, running them, and reading their results. docs/experiments.md is the guide. */
export { type Plan, planAblation, planCrossValidation, planSweep, planTables, withSeeds } from "./plans.ts";
export type { Match, ProbedProblem, Probes } from "./probes/file.ts";
export { probeRun } from "./probes/probe.ts";
export { readResults, type Result } from "./results.ts";
export { inspectPlan, type PlanEvent, type PlanOptions, runPlan } from "./running/run_plan.ts";
export type { PlannedRun, Schedule } from "./running/schedule.ts";
