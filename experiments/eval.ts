import type { Command } from "commander";
import { InputError } from "../lib/support/errors.ts";
import type { Scores } from "../lib/store/record.ts";
import { asNumber, asPath, defineCommand, jsonFlag, partFlag, threadsFlag } from "./cli/command.ts";
import { counted, note, printResult, REPORT, warn } from "./cli/output.ts";
import { checkOutput, commandLine } from "./cli/paths.ts";
import { describeScores, type ScoreReport } from "./cli/scores.ts";
import { type ColumnFlags, columnsFrom, withColumnFlags } from "./cli/settings.ts";

interface Flags extends ColumnFlags {
  run: string;
  dataset?: string;
  split?: string;
  fold?: number;
  predictions?: string;
  answerCheck?: boolean;
  part?: string[];
  json?: boolean;
}

export const evaluate: Command = withColumnFlags(
  defineCommand("eval", "Score a trained run on a dataset's test split, or on a whole file.", [
    "--run results/quickstart",
    "--run my-run --dataset new-problems.csv --predictions answers.csv",
  ]),
)
  .requiredOption("--run <dir>", "the run's folder", asPath)
  .option("--dataset <name|file>", "a dataset's name or a file (default: the run's own)", asPath)
  .option("--split <name>", "test, validation, train, all, or a dataset's own, such as balanced")
  .option("--fold <n>", "the cross-validation fold to score (default: the run's own)", asNumber)
  .option("--predictions <file.csv>", "write each network's expression and answer for each problem", asPath)
  .option("--answer-check", "order the beam by how plausible each value is, too (default: as trained)")
  .option("--no-answer-check", "keep the model's own order")
  .addOption(partFlag())
  .addOption(threadsFlag())
  .addOption(jsonFlag())
  .action(async (flags: Flags) => {
    const { loadSolver } = await import("../lib/solving/solver.ts");
    const { readRun } = await import("../lib/store/folder.ts");
    const { select } = await import("./cli/selection.ts");
    using solver = await loadSolver(flags.run, {
      answerCheck: flags.answerCheck,
      parts: flags.part,
      ...REPORT,
    });
    const { config } = solver;
    const fingerprint = (await readRun(flags.run))?.record.data.fingerprint;
    const { problems, others, ...where } = await select(
      { ...flags, columns: columnsFrom(flags) },
      { config, fingerprint, reading: solver.reading },
    );
    if (flags.predictions) await checkOutput(flags.predictions, where.dataset, flags.run);

    const unanswered = problems.filter(({ answer }) => answer === null).length;
    if (unanswered === problems.length) {
      throw new InputError(
        `${where.dataset} has no equations or answers to score against. Name their column with ` +
          `--equation-column or --answer-column, or solve the problems:\n  ` +
          commandLine("solve", "--run", flags.run, "--file", where.dataset),
      );
    }
    if (unanswered > 0) {
      warn(`Counted as wrong, for want of an answer to score against: ${counted(unanswered, "problem")}.`);
    }

    note(`Scoring ${counted(problems.length, "problem")}`);
    const { scores, predictions } = await solver.evaluate(problems);
    const otherSplits: Record<string, Scores> = {};
    for (const [name, other] of Object.entries(others)) {
      if (other.length > 0) otherSplits[name] = (await solver.evaluate(other)).scores;
    }

    const report: ScoreReport = { preset: config.preset, ...where, ...scores, otherSplits };
    printResult(flags, report, describeScores);
    if (flags.predictions) {
      const { toCsv } = await import("../lib/support/csv.ts");
      const { writeAtomically } = await import("../lib/support/files.ts");
      await writeAtomically(
        flags.predictions,
        toCsv(predictions, ["id", "network", "expression", "answer", "correct"]),
      );
    }
  });
