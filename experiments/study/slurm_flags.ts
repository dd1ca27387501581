/** The flags that send work to a Slurm cluster, which plans and `train` share. */
import { type Command, Option } from "commander";
import { InputError } from "../../lib/support/errors.ts";

export interface SlurmFlags {
  slurm?: boolean;
  partition?: string;
  time?: string;
  gpus?: string;
  sbatch?: string[];
}

/** `help` says what `--slurm` submits. */
export function withSlurmFlags(command: Command, help: string): Command {
  const options = [
    new Option("--slurm", help),
    new Option("--partition <name>", "the partition"),
    new Option(
      "--time <limit>",
      "each run's time limit, such as 4:00:00; a longer run saves and queues again",
    ),
    new Option("--gpus <n>", "each run's GPUs, such as 1 or a100:1"),
    new Option("--sbatch <option>", "any other option of sbatch, as in --sbatch=--mem=16G; repeatable")
      .argParser((text, earlier: string[] = []) => [...earlier, text]),
  ];
  for (const option of options) command.addOption(option.helpGroup("Slurm:"));
  return command;
}

export function checkSlurmFlags(flags: SlurmFlags): void {
  const stray = (["partition", "time", "gpus", "sbatch"] as const).find((name) => flags[name] !== undefined);
  if (stray && !flags.slurm) {
    throw new InputError(`--${stray} is for a cluster. Add --slurm, or leave it out.`);
  }
}
