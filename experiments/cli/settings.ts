/** From `train`'s flags, which the study commands share, to `Settings`. */
import { type Command, InvalidArgumentError, Option } from "commander";
import { resolve } from "node:path";
import { exists } from "../../lib/support/files.ts";
import { DECODER_NAMES, SCRATCH_ENCODERS } from "../../lib/model/kinds.ts";
import { ARMS } from "../../lib/config/arms.ts";
import type { Config } from "../../lib/config/config.ts";
import type { Settings } from "../../lib/config/settings.ts";
import { asNumber, asPath, threadsFlag } from "./command.ts";

const COLUMNS = ["text", "equation", "answer", "id"] as const;

export type ColumnFlags = { [Name in typeof COLUMNS[number] as `${Name}Column`]?: string };

/** What commander makes of the flags that `withSettingFlags` adds. */
export type SettingFlags = ColumnFlags & Settings & { config?: string; set?: Settings; threads?: number };

/** Each flag bears the name of its setting. `resolveConfig` checks the values. */
const FLAGS: readonly [flag: string, help: string, parse?: (text: string) => number][] = [
  [
    "--preset <name>",
    "smoke, tiny, cpu, gts, graph2tree, deductive, math-en, small-bert or paper (default: SCR_PRESET, else cpu)",
  ],
  ["--dataset <name|file>", "a dataset's name, or a JSON, JSON Lines, CSV or TSV file"],
  ["--fold <n>", "the cross-validation fold to test on, 0 to 4", asNumber],
  ["--arm <name>", Object.keys(ARMS).join(", ")],
  [
    "--encoder <name|folder>",
    "recurrent, graph, or a BERT, DistilBERT, RoBERTa or XLM-R by hub name or folder",
  ],
  ["--decoder <name>", DECODER_NAMES.join(", ")],
  ["--seed <n>", "the seed of everything random", asNumber],
  ["--epochs <n>", "passes over the training problems", asNumber],
  ["--limit <n>", "train on a seeded sample of this many problems", asNumber],
  ["--eval-limit <n>", "score a seeded sample of this many problems of each split", asNumber],
  ["--alpha <x>", "the weight of the KL term", asNumber],
  ["--pruning-rate <x>", "the share of weights that the sub-network drops", asNumber],
  ["--batch-size <n>", "problems in a batch", asNumber],
  ["--micro-batch-size <n>", "problems at a time within a batch: less memory, the same result", asNumber],
  ["--learning-rate <x>", "the peak learning rate", asNumber],
  ["--hidden-size <n>", "the width of the encoder's output and of the decoder", asNumber],
];

/** Adds one `key=value` to those before it. The value is JSON, or else text. */
function asAssignment(text: string, earlier: Settings = {}): Settings {
  const [, key, value] = text.match(/^([^=]+)=(.*)$/s) ?? [];
  if (!key) throw new InvalidArgumentError("It must be key=value, such as dropout=0.3.");
  try {
    return { ...earlier, [key]: JSON.parse(value) };
  } catch {
    return { ...earlier, [key]: /^[-+]?\.\d+$/.test(value) ? Number(value) : value };
  }
}

/** Adds `--text-column` and its like. */
export function withColumnFlags(command: Command): Command {
  for (const name of COLUMNS) {
    const option = new Option(`--${name}-column <name>`, `the column with each problem's ${name}`);
    command.addOption(option.helpGroup("Columns of a file, where their names are not the common ones:"));
  }
  return command;
}

export function columnsFrom(flags: ColumnFlags): Config["columns"] {
  return Object.fromEntries(
    COLUMNS.map((name) => [name, flags[`${name}Column`]]).filter(([, column]) => column !== undefined),
  );
}

/** Adds a flag for each common setting, `--set` and `--config` for all of them, and `--threads`. */
export function withSettingFlags(command: Command): Command {
  const options = [
    ...FLAGS.map(([flag, help, parse]) => new Option(flag, help).argParser<unknown>(parse ?? String)),
    new Option("--set <key=value>", "any setting, by its name in config.json; repeatable")
      .argParser(asAssignment),
    new Option("--config <file>", "settings as a JSON object; flags win over it").argParser(asPath),
  ];
  for (const option of options) command.addOption(option.helpGroup("Settings (the rest are the preset's):"));
  return withColumnFlags(command.addOption(threadsFlag()));
}

/** The settings that the user gave. Files are named in full, so that a run finds them from any folder. */
export async function settingsFrom(flags: SettingFlags): Promise<Settings> {
  const { readSettings } = await import("../../lib/config/settings.ts");
  const { DATASET_NAMES } = await import("../../lib/data/datasets.ts");
  const stored = flags.config ? await readSettings(flags.config) : {};
  const names = FLAGS.map(([flag]) => new Option(flag).attributeName() as keyof Settings);
  const given: Settings = {
    ...flags.set,
    ...Object.fromEntries(
      names.filter((name) => flags[name] !== undefined).map((name) => [name, flags[name]]),
    ),
  };
  // A run's config.json spells out its arm's three settings, and they would win over --arm.
  if (given.arm) { for (const name of ["variant", "alpha", "pruningRate"] as const) delete stored[name]; }
  const settings: Settings = { ...stored, ...given };

  const columns = columnsFrom(flags);
  if (Object.keys(columns).length > 0) settings.columns = { ...settings.columns, ...columns };
  const reserved: Record<string, readonly string[]> = { dataset: DATASET_NAMES, encoder: SCRATCH_ENCODERS };
  for (const key of ["dataset", "encoder"] as const) {
    const value = settings[key];
    const isPath = typeof value === "string" && !reserved[key].includes(value) && await exists(value);
    if (isPath) settings[key] = resolve(value);
  }
  return settings;
}
