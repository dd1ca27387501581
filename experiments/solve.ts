import { type Command, Option } from "commander";
import { InputError } from "../lib/support/errors.ts";
import { asCount, asPath, asPaths, defineCommand, jsonFlag, partFlag, threadsFlag } from "./cli/command.ts";
import { counted, printResult, REPORT, warn } from "./cli/output.ts";
import { type ColumnFlags, columnsFrom, withColumnFlags } from "./cli/settings.ts";

const MOST_EXPRESSIONS = 100;

interface Flags extends ColumnFlags {
  run?: string[];
  small?: boolean;
  file?: string;
  top: number;
  answerCheck?: boolean;
  part?: string[];
  json?: boolean;
}

async function solveText(text: string, flags: Flags): Promise<void> {
  const { Models } = await import("./cli/models.ts");
  const { describeSolution } = await import("./cli/solutions.ts");
  const { solveByVote } = await import("../lib/solving/ensemble.ts");
  const { run: runs = [], top, answerCheck, small, part: parts } = flags;
  using models = new Models(runs[0], { answerCheck, small, parts });
  const solver = runs.length > 1 ? null : await models.for(text);
  const solution = solver
    ? { preset: solver.config.preset, ...await solver.solve(text, { top }) }
    : await solveByVote(runs, text, { top, answerCheck, parts, ...REPORT });
  solution.warnings.forEach(warn);
  printResult(flags, solution, describeSolution);
}

async function solveFile(file: string, flags: Flags): Promise<void> {
  const { Models } = await import("./cli/models.ts");
  const { describeSolution, solveEach, voteOnEach } = await import("./cli/solutions.ts");
  const { loadRecords } = await import("../lib/data/datasets.ts");
  const { run: runs = [], top, answerCheck, small, part: parts } = flags;
  const { problems, reading } = await loadRecords(file, { ...REPORT, columns: columnsFrom(flags) });
  using models = new Models(runs[0], { answerCheck, small, parts });
  const results = runs.length > 1
    ? await voteOnEach(runs, { problems, reading }, { top, answerCheck, parts })
    : await solveEach(models, { problems, reading }, top);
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
    "--run tree --run sequence --run deductive 'A box holds 12 pens. How many pens are in 5 boxes?'",
  ]),
)
  .argument("[text...]", "the problem, in single quotes so that the shell leaves $ and * alone")
  .option(
    "--run <dir>",
    "a run's folder, or several to vote (default: the kit's model for the language)",
    asPaths,
  )
  .addOption(new Option("--small", "use the kit's small model, which needs no download").conflicts("run"))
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
    await (flags.file ? solveFile(flags.file, flags) : solveText(text, flags));
  });
