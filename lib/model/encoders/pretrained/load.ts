import { InputError } from "../../../support/errors.ts";
import type { HostTensor } from "../../../tensor/files/safetensors.ts";
import type { Tokenizer } from "../../tokenizer.ts";
import { type Architecture, architectureOf, firstLayers } from "./architecture.ts";
import type { HubOptions } from "./hub.ts";
import { readRecipe } from "./recipe.ts";
import { readParsed, sourceOf } from "./source.ts";
import { tokenizerOf } from "./tokenizer.ts";
import { readWeights } from "./weights.ts";

export interface Pretrained {
  readonly architecture: Architecture;
  readonly tokenizer: Tokenizer;
  /** The weights under the kit's names, one at a time. They are not downloaded until this is called. */
  weights(): AsyncIterable<[name: string, tensor: HostTensor]>;
}

/**
 * Opens a BERT, DistilBERT, RoBERTa or XLM-R by its hub name or from a folder. `layers` keeps only the first ones.
 *
 * ```ts ignore
 * const { architecture, tokenizer, weights } = await loadPretrained("FacebookAI/roberta-base");
 * for await (const [name, { shape }] of weights()) console.log(name, shape);
 * ```
 */
export async function loadPretrained(
  nameOrFolder: string,
  options: HubOptions = {},
  layers: number | null = null,
): Promise<Pretrained> {
  const source = await sourceOf(nameOrFolder, options);
  const config = await readParsed(source, "config.json", JSON.parse);
  if (config === null) {
    throw new InputError(`${nameOrFolder} has no config.json. Give the folder that save_pretrained wrote.`);
  }
  const revision = await source.commit?.();
  const architecture = {
    ...firstLayers(architectureOf(config, nameOrFolder), layers, nameOrFolder),
    ...revision && { revision },
  };
  const tokenizer = await tokenizerOf(await readRecipe(source), nameOrFolder);
  if (tokenizer.size > architecture.vocabulary) {
    throw new InputError(
      `The tokenizer of ${nameOrFolder} has ${tokenizer.size} tokens, but its config.json allows ` +
        `${architecture.vocabulary}. Take both from the same model.`,
    );
  }
  return { architecture, tokenizer, weights: () => readWeights(source, architecture) };
}
