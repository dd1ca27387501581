import type { Command } from "commander";
import { asCount, asPath, defineCommand } from "./cli/command.ts";
import { printResult } from "./cli/output.ts";
import { checkOutput } from "./cli/paths.ts";
import { type SideFlags, sideOptionsFrom, withSideFlags } from "./cli/sides.ts";
import { describeVote, writeVotes } from "./cli/votes.ts";

interface Flags extends SideFlags {
  out?: string;
  choose?: number;
  name?: string;
  results?: string;
}

export const vote: Command = withSideFlags(
  defineCommand("vote", "Score the majority answer of several runs, or of any systems' predictions.", [
    "tree sequence deductive --out votes.csv",
    "results/runs/* --choose 5 --name 'Majority of five'",
    "my-run theirs.jsonl others.csv",
  ])
    .argument("<members...>", "runs' folders, or files of predictions; the earlier wins a tie")
    .option("--out <file.csv>", "write the majority answer to each problem", asPath)
    .option("--choose <n>", "take only the n runs that vote best together on validation data", asCount)
    .option("--name <label>", "store the ensemble under this name, for a row in the tables")
    .option("--results <dir>", "the folder to store it in (default: results)", asPath),
).action(async (members: string[], flags: Flags) => {
  const { vote } = await import("../lib/study/voting/vote.ts");
  const { out, choose, name, results } = flags;
  if (out) await checkOutput(out, ...members);
  const { predictions, ...found } = await vote(members, { ...sideOptionsFrom(flags), choose, name, results });
  if (out) await writeVotes(out, predictions);
  printResult(flags, found, describeVote);
});
