import { type Command, Option } from "commander";
import { InputError } from "../lib/support/errors.ts";
import { asNumber, asPath, asPaths, defineCommand, jsonFlag, partFlag, threadsFlag } from "./cli/command.ts";
import type { RunFlags } from "./cli/evaluation.ts";
import { note, printResult } from "./cli/output.ts";
import { checkOutput } from "./cli/paths.ts";
import { withColumnFlags } from "./cli/settings.ts";
import { sideOptionsFrom } from "./cli/sides.ts";
import { describeSystem, writeVotes } from "./cli/votes.ts";

interface Flags extends RunFlags {
  run?: string[];
  system?: string;
  predictionColumn?: string;
  name?: string;
  out?: string;
}

async function evaluateSystem(file: string, flags: Flags): Promise<void> {
  const { scoreSystem } = await import("../lib/study/voting/system.ts");
  const { dataset = "", name, out: results } = flags;
  if (flags.predictions) await checkOutput(flags.predictions, file, dataset);
  const { predictions, ...score } = await scoreSystem(file, {
    ...sideOptionsFrom(flags),
    dataset,
    name,
    results,
  });
  printResult(flags, score, describeSystem);
  if (flags.predictions) await writeVotes(flags.predictions, predictions);
  if (!score.stored) note("Add --name to store it for a row in the tables.");
}

function systemFlag(flag: string, help: string): Option {
  return new Option(flag, help).argParser(asPath).conflicts(["run", "answerCheck", "part"])
    .helpGroup("Another system:");
}

export const evaluate: Command = withColumnFlags(
  defineCommand("eval", "Score a trained run, the vote of several, or another system's predictions.", [
    "--run results/quickstart",
    "--run my-run --dataset new-problems.csv --predictions answers.csv",
    "--run tree --run sequence --run deductive",
    "--system outputs.jsonl --dataset svamp --name 'My model'",
  ]),
)
  .option("--run <dir>", "the run's folder; give it several times for a majority vote", asPaths)
  .option("--dataset <name|file>", "a dataset's name or a file (default: the run's own)", asPath)
  .option("--split <name>", "test, validation, train, all, or a dataset's own, such as balanced")
  .option("--fold <n>", "the cross-validation fold to score (default: the run's own)", asNumber)
  .option("--predictions <file.csv>", "write the answers to each problem", asPath)
  .option("--answer-check", "order the beam by how plausible each value is, too (default: as trained)")
  .option("--no-answer-check", "keep the model's own order")
  .addOption(partFlag())
  .addOption(threadsFlag())
  .addOption(jsonFlag())
  .addOption(systemFlag("--system <file>", "its predictions; several samples of a problem are voted on"))
  .addOption(systemFlag("--prediction-column <name>", "the column that holds them, where that is in doubt"))
  .addOption(systemFlag("--name <label>", "store its answers under this name, for a row in the tables"))
  .addOption(systemFlag("--out <dir>", "the folder to store them in (default: results)"))
  .action(async (flags: Flags) => {
    if (flags.system) return await evaluateSystem(flags.system, flags);
    if (!flags.run) {
      throw new InputError("Give a run's folder with --run, or a file of predictions with --system.");
    }
    const { evaluateRun, evaluateVote } = await import("./cli/evaluation.ts");
    await (flags.run.length === 1 ? evaluateRun(flags.run[0], flags) : evaluateVote(flags.run, flags));
  });
