/** From `train`'s flags, which the study commands share, to `Settings`. */
import { type Command, InvalidArgumentError, Option } from "commander";
import { ARMS } from "../../lib/config/arms.ts";
import type { Config } from "../../lib/config/config.ts";
import type { Settings } from "../../lib/config/settings.ts";
import { InputError } from "../../lib/support/errors.ts";
import { asNumber, asPath, threadsFlag } from "./command.ts";

const COLUMNS = ["text", "equation", "answer", "id"] as const;

export type ColumnFlags = { [Name in typeof COLUMNS[number] as `${Name}Column`]?: string };

/** What commander makes of the flags that `withSettingFlags` adds. */
export interface SettingFlags extends ColumnFlags, Omit<Settings, "dataset" | "idea"> {
  dataset?: string[];
  /** The idea's file. */
  idea?: string;
  config?: string;
  set?: Settings;
  threads?: number;
}

/** Each flag bears the name of its setting. `resolveConfig` checks the values. */
const FLAGS: readonly [flag: string, help: string, parse?: (text: string) => number | string | boolean][] = [
  [
    "--preset <name>",
    "smoke, tiny, cpu, gts, graph2tree, deductive, math-en, small-bert, bert or paper (default: SCR_PRESET, else cpu)",
  ],
  ["--validation <file>", "validate on these problems, in place of the dataset's own", asPath],
  ["--test <file>", "test on these problems, in place of the dataset's own", asPath],
  ["--init-from <run>", "start from this run's weights, and keep its model's settings", asPath],
  ["--fold <n>", "the cross-validation fold to test on, 0 to 4", asNumber],
  ["--arm <name>", Object.keys(ARMS).join(", ")],
  [
    "--encoder <name|path>",
    "recurrent, graph, a BERT, DistilBERT, RoBERTa or XLM-R by hub name or folder, or your own .ts file",
  ],
  ["--blocks <names>", "blocks on top of the encoder, joined by +, such as graph"],
  ["--decoder <name|file>", "tree, another baseline's decoder such as deductive, or your own .ts file"],
  [
    "--baseline <name>",
    "one of the paper's 13 baselines at the preset's size, such as gts, tsn-md or nums2t",
  ],
  [
    "--published-recipe",
    "give the baseline its published sizes and schedule, in place of a preset's",
    () => true,
  ],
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

const IMPLIED: Readonly<Record<string, readonly (keyof Config)[]>> = {
  arm: ["variant", "alpha", "pruningRate"],
  dataset: ["extraDatasets"],
  encoder: ["encoderWeights", "encoderSource"],
  decoder: ["decoderSource"],
  initFrom: ["initWeights"],
  ideaFile: ["idea", "ideaSource"],
};

/** A setting's value as it is typed: JSON, or else text. */
export function asValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return /^[-+]?\.\d+$/.test(text) ? Number(text) : text;
  }
}

/** Adds one `key=value` to those before it. */
function asAssignment(text: string, earlier: Settings = {}): Settings {
  const [, key, value] = text.match(/^([^=]+)=(.*)$/s) ?? [];
  if (!key) throw new InvalidArgumentError("It must be key=value, such as dropout=0.3.");
  return { ...earlier, [key]: asValue(value) };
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
    new Option("--dataset <name|file>", "a dataset's name or a file; repeat it to train on several")
      .argParser((text, earlier: string[] = []) => [...earlier, text]),
    ...FLAGS.map(([flag, help, parse]) => new Option(flag, help).argParser<unknown>(parse ?? String)),
    new Option("--idea <file.ts>", "a module whose default export is an Idea").argParser(asPath),
    new Option(
      "--set <key=value>",
      "any setting by its name in config.json, or an idea's option as idea.NAME; repeatable",
    )
      .argParser(asAssignment),
    new Option("--config <file>", "settings as a JSON object; flags win over it").argParser(asPath),
  ];
  for (const option of options) command.addOption(option.helpGroup("Settings (the rest are the preset's):"));
  command.option("--refresh-encoder", "ask the hub for the encoder's newest revision, and not the cached one")
    .on("option:refresh-encoder", () => Deno.env.set("SCR_HUB_REFRESH", "1"));
  return withColumnFlags(command.addOption(threadsFlag()));
}

/** A config may come from someone else, so a part's file that it names runs only if the user has named it too. */
async function checkStoredParts(path: string, stored: Settings, given: Settings): Promise<void> {
  const { isPartFile, OWN_KINDS } = await import("../../lib/model/own.ts");
  const { isKnownFile } = await import("../../lib/store/part_files.ts");
  for (const kind of OWN_KINDS) {
    const file = stored[kind];
    if (kind in given || !isPartFile(file) || await isKnownFile(file)) continue;
    throw new InputError(
      `${path} names the ${kind} ${file}. That is a program, and would run with all your permissions. ` +
        `If you have read it and trust it, name it with --${kind} too.`,
    );
  }
}

/** The settings that the user gave, with what a parent run or an idea's file adds to them. */
export async function settingsFrom(flags: SettingFlags): Promise<Settings> {
  const { readSettings, resolveInPlan } = await import("../../lib/config/settings.ts");
  const { checkAreRead } = await import("../../lib/config/parts.ts");
  const { withFiles } = await import("../../lib/training/complete.ts");
  const { isIdeaOption } = await import("../../lib/config/idea_options.ts");
  const { storedUnder } = await import("../../lib/training/idea_options.ts");
  const names = FLAGS.map(([flag]) => new Option(flag).attributeName() as keyof Settings);
  const given: Settings = {
    ...flags.set,
    ...Object.fromEntries(
      names.filter((name) => flags[name] !== undefined).map((name) => [name, flags[name]]),
    ),
    ...flags.dataset && { dataset: flags.dataset[0] },
    ...flags.dataset?.[1] && { extraDatasets: flags.dataset.slice(1) },
    ...flags.idea && { ideaFile: flags.idea },
  };
  const stored = flags.config ? await storedUnder(await readSettings(flags.config), given) : {};
  // A run's config.json spells out what follows from these settings, and that would win over their new values.
  for (const [name, implied] of Object.entries(IMPLIED)) {
    if (name in given) implied.forEach((other) => delete stored[other]);
  }
  // False was the first release's default, which its runs spell out. It says nothing of other data.
  const hasOtherData = ["dataset", "extraDatasets", "validation", "test"].some((name) => name in given);
  if (hasOtherData && "variant" in stored && "dropOverlap" in stored && !("encoderWeights" in stored)) {
    stored.dropOverlap ||= null;
  }
  if (flags.config) await checkStoredParts(flags.config, stored, given);
  const settings: Settings = { ...stored, ...given };

  const columns = columnsFrom(flags);
  if (Object.keys(columns).length > 0) settings.columns = { ...settings.columns, ...columns };
  const completed = await withFiles(settings);
  // A whole config spells out settings that it does not read, so those given beside it are checked here.
  const ofModel = Object.keys(given).filter((key) => !isIdeaOption(key));
  if (flags.config) checkAreRead([resolveInPlan(completed)], ofModel);
  return completed;
}
