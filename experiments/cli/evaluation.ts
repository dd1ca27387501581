/** What `eval` does with one run, and with several. */
import type { Callbacks, Problem } from "../../lib/data/problem.ts";
import { asReadBy } from "../../lib/data/statement.ts";
import { loadSolver, type Solver } from "../../lib/solving/solver.ts";
import { readRun } from "../../lib/store/folder.ts";
import type { Scores } from "../../lib/store/record.ts";
import { type Side, sideOf } from "../../lib/study/comparison/side.ts";
import { calibrationOf } from "../../lib/study/statistics/calibration.ts";
import { tallyOf } from "../../lib/study/voting/tally.ts";
import { toCsv } from "../../lib/support/csv.ts";
import { InputError } from "../../lib/support/errors.ts";
import { writeAtomically } from "../../lib/support/files.ts";
import { counted, note, printResult, REPORT, warn } from "./output.ts";
import { checkOutput, commandLine } from "./paths.ts";
import { describeScores, type ScoreReport } from "./scores.ts";
import { select, type Selection } from "./selection.ts";
import { type ColumnFlags, columnsFrom } from "./settings.ts";
import { describeVote, writeVotes } from "./votes.ts";

export interface RunFlags extends ColumnFlags {
  dataset?: string;
  split?: string;
  fold?: number;
  predictions?: string;
  answerCheck?: boolean;
  part?: string[];
  json?: boolean;
}

function open(run: string, { answerCheck, part: parts }: RunFlags, callbacks: Callbacks): Promise<Solver> {
  return loadSolver(run, { answerCheck, parts, ...callbacks });
}

/** The problems that the flags ask of this run. Some must have an answer. */
async function problemsFor(run: string, { config }: Solver, flags: RunFlags): Promise<Selection> {
  const fingerprint = (await readRun(run))?.record.data.fingerprint;
  const selection = await select({ ...flags, columns: columnsFrom(flags) }, { config, fingerprint });
  const { dataset, problems } = selection;
  if (flags.predictions) await checkOutput(flags.predictions, dataset, run);
  if (problems.every(({ answer }) => answer === null)) {
    throw new InputError(
      `${dataset} has no equations or answers to score against. Name their column with ` +
        `--equation-column or --answer-column, or solve the problems:\n  ` +
        commandLine("solve", "--run", run, "--file", dataset),
    );
  }
  return selection;
}

/** A file that is scored whole has its numbers read by the solver's own rules. */
function asReadFor(solver: Solver, { problems, reading }: Selection): readonly Problem[] {
  return reading === undefined
    ? problems
    : problems.map((problem) => asReadBy(solver.reading, problem, reading));
}

export async function evaluateRun(run: string, flags: RunFlags): Promise<void> {
  using solver = await open(run, flags, REPORT);
  const selection = await problemsFor(run, solver, flags),
    { dataset, fold, split, problems, others } = selection;
  const unanswered = problems.filter(({ answer }) => answer === null).length;
  if (unanswered > 0) {
    warn(`Counted as wrong, for want of an answer to score against: ${counted(unanswered, "problem")}.`);
  }

  note(`Scoring ${counted(problems.length, "problem")}`);
  const { scores, predictions } = await solver.evaluate(asReadFor(solver, selection));
  const otherSplits: Record<string, Scores> = {};
  for (const [name, other] of Object.entries(others)) {
    if (other.length === 0) continue;
    note(`Scoring the ${name} split`);
    otherSplits[name] = (await solver.evaluate(other)).scores;
  }

  const { source = [], subnetwork = [] } = Object.groupBy(predictions, ({ network }) => network);
  const calibration = { source: calibrationOf(source), subnetwork: calibrationOf(subnetwork) };
  const { preset } = solver.config;
  const report: ScoreReport = { preset, dataset, fold, split, ...scores, calibration, otherSplits };
  printResult(flags, report, describeScores);
  if (!flags.predictions) return;
  await writeAtomically(
    flags.predictions,
    toCsv(predictions, ["id", "network", "expression", "answer", "correct"]),
  );
}

/** The first run decides the problems. Only one model is in memory at a time. */
export async function evaluateVote(runs: readonly string[], flags: RunFlags): Promise<void> {
  const sides: Side[] = [];
  let selection: Selection | undefined;
  for (const run of runs) {
    using solver = await open(run, flags, {
      onStatus: note,
      onWarning: (message) => warn(`${run}: ${message}`),
    });
    selection ??= await problemsFor(run, solver, flags);
    note(`Scoring ${counted(selection.problems.length, "problem")} with ${run}`);
    sides.push(sideOf(run, solver, await solver.evaluate(asReadFor(solver, selection))));
  }
  const { dataset, fold, split, problems } = selection!;
  const { predictions, ...tally } = tallyOf({ sides, problems, dataset, fold }, REPORT);
  printResult(flags, { dataset, fold, split, ...tally, chosen: null, stored: null }, describeVote);
  if (flags.predictions) await writeVotes(flags.predictions, predictions);
}
