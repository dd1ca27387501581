import type { Command } from "commander";
import { dirname, relative } from "node:path";
import type { Problem } from "../lib/data/problem.ts";
import { messageOf } from "../lib/support/errors.ts";
import { Random } from "../lib/support/random.ts";
import { defineCommand, jsonFlag, threadsFlag } from "./cli/command.ts";
import { printResult, REPORT, warn } from "./cli/output.ts";
import { commandLine, QUICKSTART_MODEL, shortPath } from "./cli/paths.ts";
import { describeScores, reportOfRun } from "./cli/scores.ts";

/**
 * Two test problems in each language, of the kinds that a minute's training usually learns: those that keep the
 * planted shortcut, with one operation and with two. The model's own answers have no say in the choice.
 */
function examplesIn(test: readonly Problem[]): Problem[] {
  const usual = new Random("quickstart").shuffled(test).filter(({ tags }) => tags?.shortcut === "keeps");
  return ["en", "zh"].flatMap((language) =>
    [2, 3].flatMap((count) =>
      usual.find(({ tags, quantities }) =>
        tags!.language === language && quantities.length === count &&
        tags!.shape.match(/n/g)!.length === count
      ) ?? []
    )
  );
}

/** Gives the run a name that is easy to type, and that `solve` can find. Returns the name that works. */
async function link(folder: string): Promise<string> {
  try {
    const earlier = await Deno.lstat(QUICKSTART_MODEL).catch(() => null);
    if (earlier?.isSymlink) await Deno.remove(QUICKSTART_MODEL);
    const target = Deno.build.os === "windows" ? folder : relative(dirname(QUICKSTART_MODEL), folder);
    await Deno.symlink(target, QUICKSTART_MODEL, { type: "junction" });
    return QUICKSTART_MODEL;
  } catch (error) {
    warn(`Could not link ${QUICKSTART_MODEL} to the run, so name it with --run: ${messageOf(error)}`);
    return shortPath(folder);
  }
}

export const quickstart: Command = defineCommand(
  "quickstart",
  "Set up, train SCR on the bundled problems, score it and solve a few.",
  [""],
)
  .addOption(threadsFlag())
  .addOption(jsonFlag())
  .action(async (flags: { json?: boolean }) => {
    const { trainInView } = await import("./cli/training.ts");
    const { describeSolution } = await import("./cli/solutions.ts");
    const { loadSolver } = await import("../lib/solving/solver.ts");
    const { loadSplits } = await import("../lib/config/splits.ts");
    const preset = Deno.env.get("SCR_PRESET") === "smoke" ? "smoke" : "tiny";
    const run = await trainInView({ preset, dataset: "bundled" });
    const folder = await link(run.folder);

    using solver = await loadSolver(run.folder, REPORT);
    const { test } = await loadSplits(run.record.config);
    const examples = examplesIn(test);
    const solutions = await solver.solveAll(examples);
    const report = { ...reportOfRun(run), status: run.record.status, folder: run.folder };
    printResult(flags, report, () => [
      ...describeScores(report),
      ...examples.flatMap(({ text, answer }, i) => [
        `\n${text}`,
        ...describeSolution({ preset, ...solutions[i] }, answer),
      ]),
      "\nNext, try a problem of your own, or the real data:",
      `  ${commandLine("solve", "--run", folder, examples[0].text)}`,
      `  ${commandLine("train", "--dataset", "math23k")}`,
    ]);
  });
