/** From a baseline's name to its settings, and from a config back to the baselines that it is. */
import { spelledOut } from "../../model/stack.ts";
import { InputError } from "../../support/errors.ts";
import { didYouMean } from "../../support/suggest.ts";
import type { Config } from "../config.ts";
import { PRESETS } from "../presets.ts";
import type { Settings } from "../settings.ts";
import type { Baseline } from "./baseline.ts";
import { GTS } from "./gts.ts";
import { BASELINES } from "./table.ts";

export function baselineNamed(name: string): Baseline {
  const baseline = BASELINES.find((baseline) => baseline.name === name);
  if (baseline) return baseline;
  const names = BASELINES.map(({ name }) => name);
  throw new InputError(
    `Unknown baseline ${JSON.stringify(name)}.${didYouMean(String(name), names)} The choices are ${
      names.join(", ")
    }.`,
  );
}

function recipeOf({ title, recipe }: Baseline, { preset }: Settings): Partial<Config> {
  if (!recipe) {
    throw new InputError(`The kit cannot run the published recipe of ${title}. Run it at a preset's size.`);
  }
  if (preset === undefined || preset === recipe.preset) return recipe;
  throw new InputError(
    `The preset ${preset} and the published recipe of ${title} each set the sizes. Leave one out.`,
  );
}

/** A baseline is made of the tree model, whatever parts the preset has. */
const TREE_MODEL = { blocks: null, decoder: "tree", ranker: false, normaliseEquations: false } as const;

/** The settings with `baseline` and `publishedRecipe` spelt out. In a whole config, the baseline's parts replace its own. */
export function withBaseline(
  { baseline: name, publishedRecipe, ...given }: Settings,
  isWhole = false,
): Settings {
  if (name === undefined) {
    if (!publishedRecipe) return given;
    throw new InputError("publishedRecipe is a baseline's. Name the baseline too.");
  }
  const baseline = baselineNamed(name);
  const recipe = publishedRecipe ? recipeOf(baseline, given) : {};
  const parts = { ...TREE_MODEL, ...baseline.parts };
  const clash = Object.entries(baseline.parts).find(([key, value]) =>
    key in given && given[key as keyof Config] !== value
  );
  if (clash && !isWhole) {
    throw new InputError(
      `${baseline.title} has ${clash[0]} ${JSON.stringify(clash[1])}. Leave out ${
        clash[0]
      }, or the baseline.`,
    );
  }
  const chosen = isWhole ? { ...given, ...recipe, ...parts } : { ...recipe, ...parts, ...given };
  const encoder = chosen.encoder ?? (chosen.preset && PRESETS[chosen.preset]?.encoder);
  return encoder === "graph" && (isWhole || !given.encoder || parts.blocks === "graph")
    ? { ...chosen, encoder: "recurrent" }
    : chosen;
}

/** The baselines whose parts the model has. GTS is the tree model itself, and is not among them. */
export function baselinesIn(config: Config): Baseline[] {
  const { blocks } = spelledOut(config);
  return BASELINES.filter((baseline) => {
    const { blocks: own, decoder = config.decoder, ranker = config.ranker } = baseline.parts;
    const hasBlocks = (own?.split("+") ?? []).every((name) => blocks.includes(name));
    return baseline !== GTS && hasBlocks && decoder === config.decoder && ranker === config.ranker;
  });
}
