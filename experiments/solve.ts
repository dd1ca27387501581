import type { Command } from "commander";
import { InputError } from "../lib/support/errors.ts";
import { asCount, asPath, defineCommand, jsonFlag, partFlag, threadsFlag } from "./cli/command.ts";
import type { Models } from "./cli/models.ts";
import { counted, printResult, REPORT, warn } from "./cli/output.ts";
import { type ColumnFlags, columnsFrom, withColumnFlags } from "./cli/settings.ts";
import { describeSolution, solveEach } from "./cli/solutions.ts";

const MOST_EXPRESSIONS = 100;

interface Flags extends ColumnFlags {
  run?: string;
  file?: string;
  top: number;
  answerCheck?: boolean;
  part?: string[];
  json?: boolean;
}

async function solveText(models: Models, text: string, flags: Flags): Promise<void> {
  const solver = await models.for(text);
  const solution = await solver.solve(text, { top: flags.top });
  solution.warnings.forEach(warn);
  printResult(flags, { preset: solver.config.preset, ...solution }, describeSolution);
}

async function solveFile(models: Models, file: string, flags: Flags): Promise<void> {
  const { loadRecords } = await import("../lib/data/datasets.ts");
  const { problems, reading } = await loadRecords(file, { ...REPORT, columns: columnsFrom(flags) });
  const results = await solveEach(models, { problems, reading }, flags.top);
  printResult(flags, results, () =>
    results.flatMap((result, i) => [
      `${i === 0 ? "" : "\n"}${result.id}: ${problems[i].text}`,
      ...describeSolution(result),
      ..."warnings" in result ? result.warnings.map((warning) => `warning: ${warning}`) : [],
    ]));

  const refused = results.filter((result) => "error" in result);
  if (refused.length === 0) return;
  const summary = `Refused ${counted(refused.length, "problem")} of ${results.length} in ${file}. ` +
    `The first is id ${refused[0].id}: ${refused[0].error}`;
  if (refused.length === results.length) throw new InputError(summary);
  warn(summary);
}

export const solve: Command = withColumnFlags(
  defineCommand("solve", "Solve one problem, or a file of them.", [
    "'书店有240本书，卖出了35%，还剩多少本？'",
    "--run results/quickstart --file problems.txt --top 3 --json",
  ]),
)
  .argument("[text...]", "the problem, in single quotes so that the shell leaves $ and * alone")
  .option("--run <dir>", "a run's folder (default: the kit's model for the problem's language)", asPath)
  .option("--file <file>", "many problems: one a line, or any file that the data command reads", asPath)
  .option("--top <k>", "show each network's k likeliest expressions", asCount, 1)
  .option("--answer-check", "order the beam by how plausible each value is, too (default: as trained)")
  .option("--no-answer-check", "keep the model's own order")
  .addOption(partFlag())
  .addOption(threadsFlag())
  .addOption(jsonFlag())
  .action(async (words: string[], flags: Flags) => {
    const text = words.join(" ").trim();
    if (Boolean(text) === Boolean(flags.file)) {
      throw new InputError(
        `Give ${text ? "either " : ""}a problem's text, or --file with a file of problems.`,
      );
    }
    if (flags.top > MOST_EXPRESSIONS) throw new InputError(`--top can be ${MOST_EXPRESSIONS} at most.`);
    const { Models } = await import("./cli/models.ts");
    using models = new Models(flags.run, { answerCheck: flags.answerCheck, parts: flags.part });
    await (flags.file ? solveFile(models, flags.file, flags) : solveText(models, text, flags));
  });
