/**
 * SCR Kit's public API. Where a release changes something that the manual shows, docs/changelog.md says how to upgrade.
 *
 * ```ts ignore
 * import { loadSolver, train } from "./lib/mod.ts";
 *
 * const run = await train({ preset: "tiny" });
 * using solver = await loadSolver(run.folder);
 * console.log(await solver.solve("A box holds 12 pens. How many pens are in 5 boxes?"));
 * ```
 *
 * @module
 */
export {
  DeviceError,
  DownloadError,
  FormatError,
  InputError,
  KitError,
  SetupError,
  StorageError,
} from "./support/errors.ts";

export { Random } from "./support/random.ts";

export {
  areEquivalent,
  evaluateExpression,
  perturbExpression,
  printExpression,
  sameExpression,
} from "./expression/checked.ts";
export { parseExpression } from "./expression/parse.ts";
export type { Expression, Operation, Operator } from "./expression/tree.ts";

export { audit } from "./data/audit.ts";
export { loadDataset, loadProblems, startBackend } from "./checked.ts";
export { DATASET_NAMES } from "./data/datasets.ts";
export type { Dataset, Language, Problem, Quantity, Statement } from "./data/problem.ts";
export { readStatement } from "./data/statement.ts";

/** The kit's own TensorFlow.js, for an idea's tensors. */
export * as tf from "@tensorflow/tfjs";
export type { Backend, Card } from "./tensor/backend.ts";

export { type ArmName, ARMS } from "./config/arms.ts";
export type { Config, PresetName } from "./config/config.ts";
export { Interrupted, RunInUse } from "./training/errors.ts";
export type { Evaluation } from "./solving/evaluation.ts";
export type { TrainEvent, TrainOptions } from "./training/events.ts";
export { readPredictions, readRun } from "./store/folder.ts";
export type * from "./method/idea.ts";
export { storedRun } from "./config/idea_options.ts";
export * as parts from "./model/mod.ts";
export type { OwnDecoder, OwnEncoder } from "./model/own_checks.ts";
export { z } from "zod";
export type { Attention, EncoderStates } from "./solving/inspection.ts";
export type { Accuracy, EpochRecord, Overlap, Prediction, Run, RunRecord, Scores } from "./store/record.ts";
export { defaultPreset, resolveConfig, type Settings } from "./config/settings.ts";
export { type Answer, loadSolver, type Solution, type Solver, type SolverOptions } from "./solving/solver.ts";
export type { Confidence } from "./solving/confidence.ts";
export { solveByVote, type VotedSolution } from "./solving/ensemble.ts";
export { exportModel, type ExportModelOptions } from "./solving/export_model.ts";
export { type ConformanceCheck, conformanceChecks } from "./training/conformance/mod.ts";
export { train } from "./training/train.ts";
export { type EncoderInspection, inspectEncoder } from "./solving/encoder_inspection.ts";

export {
  type Grid,
  inspectPlan,
  type Plan,
  planAblation,
  planBaselines,
  planCrossValidation,
  type PlanEvent,
  planGrid,
  type PlannedRun,
  type PlanOptions,
  planSweep,
  planTables,
  type ProbedProblem,
  probeRun,
  type Probes,
  readResults,
  readSweeps,
  type Result,
  runPlan,
  runSweep,
  type Schedule,
  type Sweep,
  sweepCsv,
  type SweepOptions,
  withSeeds,
} from "./study/mod.ts";
export { compareRuns, type Comparison } from "./study/comparison/compare.ts";
export type { SideOptions as CompareOptions } from "./study/comparison/side.ts";
export { bestOnValidation } from "./study/comparison/best.ts";
export { type Vote, vote, type VoteOptions } from "./study/voting/vote.ts";
export { scoreSystem, type ScoreSystemOptions, type SystemScore } from "./study/voting/system.ts";
export { type Calibration, calibrationOf } from "./study/statistics/calibration.ts";

export {
  buildReport,
  exportReport,
  type Figure,
  formatTable,
  readReport,
  type Report,
  type Table,
} from "./report/mod.ts";
export { toFrame } from "./report/notebook/frame.ts";
export * as show from "./report/notebook/show.ts";
