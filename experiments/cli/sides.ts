/** The flags by which `compare` and `vote` bring runs and files of predictions onto the same problems. */
import { type Command, Option } from "commander";
import type { NetworkName } from "../../lib/method/networks.ts";
import type { SideOptions } from "../../lib/study/comparison/side.ts";
import { asNumber, asPath, jsonFlag, threadsFlag } from "./command.ts";
import { REPORT } from "./output.ts";
import { type ColumnFlags, columnsFrom } from "./settings.ts";

const COLUMN_FLAGS = "Columns, where their names are not the common ones:";

export interface SideFlags extends Omit<ColumnFlags, "idColumn"> {
  split?: string;
  network?: NetworkName;
  dataset?: string;
  fold?: number;
  predictionColumn?: string | string[];
  idColumn?: string | string[];
  json?: boolean;
}

function fileColumnFlag(name: string): Option {
  return new Option(`--${name}-column <name>`, `the column with each ${name}; give it twice for two files`)
    .argParser((column, earlier: string[] = []) => [...earlier, column]).helpGroup(COLUMN_FLAGS);
}

function datasetColumnFlag(name: string): Option {
  return new Option(`--${name}-column <name>`, `the --dataset's column with each problem's ${name}`)
    .helpGroup(COLUMN_FLAGS);
}

export function withSideFlags(command: Command): Command {
  return command
    .option("--split <name>", "test, validation, or a dataset's own, such as balanced (default: test)")
    .addOption(
      new Option("--network <name>", "default: each run's sub-network, if it has one").choices([
        "source",
        "subnetwork",
      ]),
    )
    .option(
      "--dataset <name|file>",
      "score all anew on these problems (default: the runs' stored predictions)",
      asPath,
    )
    .option("--fold <n>", "the --dataset's cross-validation fold", asNumber)
    .addOption(threadsFlag())
    .addOption(fileColumnFlag("prediction"))
    .addOption(fileColumnFlag("id"))
    .addOption(datasetColumnFlag("text"))
    .addOption(datasetColumnFlag("equation"))
    .addOption(datasetColumnFlag("answer"))
    .addOption(jsonFlag());
}

export function sideOptionsFrom(flags: SideFlags): SideOptions {
  const { split, network, dataset, fold, predictionColumn, idColumn } = flags;
  const columns = columnsFrom({ ...flags, idColumn: undefined });
  return { split, network, dataset, fold, columns, predictionColumn, idColumn, ...REPORT };
}
