/** Completes the settings that name a file: a parent run, a part, and an idea. What the file holds enters the run's name. */
import { withBaseline } from "../config/baselines/choose.ts";
import { type Config, isOptionKey } from "../config/config.ts";
import { isIdeaOption } from "../config/idea_options.ts";
import { checkAreRead, partsIn } from "../config/parts.ts";
import { withFullPaths } from "../config/places.ts";
import { PRESETS } from "../config/presets.ts";
import { resolveConfig, type Settings } from "../config/settings.ts";
import type { Idea } from "../method/idea.ts";
import { identify } from "../store/checkpoint.ts";
import { isPartFile, OWN_KINDS, ownPart } from "../model/own.ts";
import { loadPartFile, loadPartsOfRun } from "../store/part_files.ts";
import { checkpointOf } from "../store/locate.ts";
import { pathOf } from "../store/run_path.ts";
import { hashOfModule } from "../store/user_module.ts";
import { checkObject } from "../support/arguments.ts";
import { InputError } from "../support/errors.ts";
import { exists } from "../support/files.ts";
import { changed } from "./errors.ts";
import { isFirstHash, loadIdea } from "./idea_file.ts";
import { handedTo, withOptions } from "./idea_options.ts";

/** The settings that give a model's weights their shapes and their meaning. */
// deno-fmt-ignore
const MODEL_SETTINGS = [
  "encoder", "encoderLayers", "quantityEmbedding", "tokens", "embeddingSize", "layers", "decoder", "hiddenSize",
  "operatorSize", "quantityForms", "blocks", "encoderSource", "decoderSource",
] as const satisfies readonly (keyof Config)[];

async function withParent(settings: Settings): Promise<Settings> {
  if (!settings.initFrom) return settings;
  const { initFrom } = withFullPaths({ initFrom: pathOf(settings.initFrom) });
  // A run that has started no longer needs its parent.
  if (settings.initWeights && !await exists(initFrom)) return settings;
  const { config: parent, weights } = await identify(await checkpointOf(initFrom));
  if (settings.initWeights && settings.initWeights !== weights) throw changed(initFrom, "--init-from");

  await loadPartsOfRun(parent);

  const preset = settings.preset ?? parent.preset;
  // In a plan's settings every key is filled in, so a preset's own value there was not asked for.
  const isAskedFor = (key: keyof Config): boolean =>
    settings[key] !== undefined &&
    !(settings.initWeights === null && settings[key] === PRESETS[preset]?.[key]);
  const kept = [
    ...MODEL_SETTINGS,
    ...Object.keys(parent).filter(isOptionKey).filter((key) => !isIdeaOption(key)),
  ];
  const clash = kept.find((key) =>
    isAskedFor(key) && !(isPartFile(settings[key]) && isPartFile(parent[key])) &&
    settings[key] !== parent[key]
  );
  if (clash) {
    throw new InputError(
      `${clash} is ${JSON.stringify(settings[clash])}, but the run in ${initFrom} has ${
        JSON.stringify(parent[clash])
      }, ` +
        `and a warm start keeps its model. Leave ${clash} out.`,
    );
  }
  const adapterRank = settings.adapterRank === null ? null : parent.adapterRank;
  if (isAskedFor("adapterRank") && settings.adapterRank !== adapterRank) {
    throw new InputError(
      `adapterRank is ${settings.adapterRank}, but the run in ${initFrom} has ${
        adapterRank ?? "no adapters"
      }. ` +
        `A warm start keeps its adapters, or with adapterRank null merges them. For new adapters on its encoder, ` +
        `write that with export-model, and give its folder as the encoder.`,
    );
  }
  const { dataset, extraDatasets, validation, test, dropOverlap, columns, fold } = parent;
  // False was the first release's default, and is not handed on.
  const data = { dataset, extraDatasets, validation, test, dropOverlap: dropOverlap || null, columns, fold };
  return {
    ranker: parent.ranker,
    normaliseEquations: parent.normaliseEquations,
    typedText: parent.typedText,
    ...settings.dataset === undefined && data,
    ...settings,
    ...Object.fromEntries(kept.map((key) => [key, parent[key]])),
    adapterRank,
    encoderWeights: parent.encoderWeights,
    preset,
    initFrom,
    initWeights: weights,
  };
}

/** Loads an encoder or a decoder that is a file. Whole settings that name another version of it are refused. */
async function withPartFiles(settings: Settings): Promise<Settings> {
  const sources: Settings = {};
  for (const kind of OWN_KINDS) {
    const key = `${kind}Source` as const, path = settings[kind], known = settings[key];
    if (!isPartFile(path)) {
      if (known) sources[key] = null;
    } else if (known && await exists(path) && await hashOfModule(path) !== known) {
      throw changed(path, `--${kind}`);
    } else if (!known || !ownPart(kind, known)) sources[key] = await loadPartFile(kind, path);
  }
  return { ...settings, ...sources };
}

async function withIdea(settings: Settings): Promise<Settings> {
  const { ideaFile, ideaSource } = settings;
  // A finished run no longer needs its idea.
  if (!ideaFile || ideaSource && !await exists(ideaFile)) return settings;
  const { idea, source } = await loadIdea(ideaFile);
  if (ideaSource && ideaSource !== source && !await isFirstHash(ideaSource, ideaFile)) {
    throw changed(ideaFile, "--idea");
  }
  return { ...handedTo(idea, settings), idea: idea.name, ideaSource: ideaSource ?? source };
}

/** The settings with what their files say, and otherwise as they were. */
export async function withFiles(settings: Settings): Promise<Settings> {
  checkObject("This call", settings, 'settings, such as { preset: "tiny" }');
  const given = Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
  return await withIdea(
    await withParent(await withPartFiles(withFullPaths(given.initFrom ? withBaseline(given) : given))),
  );
}

/** The idea in the settings' file, unless they have none or it is gone. */
export async function ideaInFile({ ideaFile }: Settings): Promise<Idea<object> | null> {
  return ideaFile && await exists(ideaFile) ? (await loadIdea(ideaFile)).idea : null;
}

/** `resolveConfig`, for settings that may name a parent or an idea's file. `idea` is theirs, if it has no file. */
export async function completeConfig(settings: Settings, idea?: Idea<object>): Promise<Config> {
  const filled = await withFiles(settings);
  const config = resolveConfig(await withOptions(filled, idea ?? await ideaInFile(filled)));
  // A plan is made before its parts' files are loaded, so only now can their options be checked.
  const isNew = OWN_KINDS.some((kind) => isPartFile(settings[kind]) && !settings[`${kind}Source`]);
  const names = partsIn(config).map(({ name }) => `${name}.`);
  if (isNew) {
    checkAreRead(
      [config],
      Object.keys(settings).filter((key) => names.some((name) => key.startsWith(name))),
    );
  }
  return config;
}
