/** The flags of the commands that run a plan. */
import { type Command, InvalidArgumentError, Option } from "commander";
import type { ArmName } from "../../lib/config/arms.ts";
import { asCount, asNumber, asPath, defineCommand, jsonFlag } from "../cli/command.ts";
import { type SettingFlags, withSettingFlags } from "../cli/settings.ts";
import { type SlurmFlags, withSlurmFlags } from "./slurm_flags.ts";

export interface PlanFlags extends SettingFlags, SlurmFlags {
  values?: number[];
  arms?: ArmName[];
  /** One number is a count, and several are the seeds themselves. */
  seeds?: number[];
  jobs?: number;
  out?: string;
  reuse?: string;
  dryRun?: boolean;
  json?: boolean;
}

const MOST_SEEDS = 1000;

/** A flag whose values are parted by commas or spaces. */
function listFlag<T>(flag: string, help: string, parse: (text: string) => T): Option {
  return new Option(flag, help).argParser((
    text,
    earlier: T[] = [],
  ) => [...earlier, ...text.replace(/,$/, "").split(",").map(parse)]);
}

function asSeed(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a count such as 3, or a list of seeds such as 4,5,6.");
}

/** The seeds that `--seeds` means, when a count starts at `first`. */
export function seedsFrom({ seeds = [1] }: PlanFlags, first: number): number[] | null {
  if (seeds.length > 1) return seeds;
  return seeds[0] >= 1 && seeds[0] <= MOST_SEEDS
    ? Array.from({ length: seeds[0] }, (_, i) => first + i)
    : null;
}

export const valuesFlag = (grid: string): Option =>
  listFlag("--values <x...>", `the values to try (default: ${grid})`, asNumber);

export const armsFlag = (usual: string): Option =>
  listFlag("--arms <name...>", `the arms to train (default: ${usual})`, (name) => name.trim());

export function planCommand(name: string, description: string, examples: readonly string[]): Command {
  const command = withSettingFlags(defineCommand(name, description, examples))
    .addOption(
      listFlag("--seeds <n...>", "how many seeds, from --seed on, or a list of them (default: 1)", asSeed),
    )
    .option("--jobs <n>", "runs side by side, which share the cores and GPUs (default: 1)", asCount)
    .option("--out <dir>", "the folder for the tables, with the runs in its runs/ (default: results)", asPath)
    .option("--reuse <dir>", "copy the runs that are finished there, such as in results/reference", asPath)
    .option("--dry-run", "list the runs and estimate their time, and train and download nothing")
    .addOption(jsonFlag());
  return withSlurmFlags(command, "submit the missing runs as a job array, and the export after it");
}
