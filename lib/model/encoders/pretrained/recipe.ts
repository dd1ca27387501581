/** A tokenizer's description, in the form of `tokenizer.json`, from whichever files an encoder has. */
import { z } from "zod";
import { InputError } from "../../../support/errors.ts";
import { readParsed, type Source } from "./source.ts";

/** A normaliser, pre-tokenizer or the like. */
export interface Stage {
  type: string;
  [setting: string]: unknown;
}

export interface Recipe {
  added_tokens: { id: number; content: string; special?: boolean }[];
  normalizer: Stage | null;
  pre_tokenizer: Stage | null;
  model: Stage;
  post_processor: Stage | null;
  decoder: Stage | null;
}

const stage = z.looseObject({ type: z.string() }).nullable().default(null);

const recipeSchema = z.object({
  added_tokens: z.array(z.looseObject({ id: z.int().min(0), content: z.string().min(1) })).default([]),
  normalizer: stage,
  pre_tokenizer: stage,
  model: z.looseObject({ type: z.string().optional() }),
  post_processor: stage,
  decoder: stage,
});

/** The part of `tokenizer_config.json` that changes token ids. It overrides `tokenizer.json`, as in Python. */
const settingsSchema = z.object({
  do_lower_case: z.boolean().optional(),
  strip_accents: z.boolean().nullish(),
  tokenize_chinese_chars: z.boolean().optional(),
  add_prefix_space: z.boolean().nullish(),
});

function checked<T>(schema: z.ZodType<T>, text: string): T {
  const { data, error } = schema.safeParse(JSON.parse(text));
  if (error) throw new Error(z.prettifyError(error).replace(/\s+/g, " "));
  return data;
}

/** `tokenizer.json` has changed over the years. The library reads one form of each part. */
function fromJson(text: string): Recipe {
  const { model, ...recipe } = checked(recipeSchema, text);
  const type = model.type ??
    ("merges" in model ? "BPE" : Array.isArray(model.vocab) ? "Unigram" : "WordPiece");
  if (Array.isArray(model.merges)) model.merges = model.merges.map((merge) => [merge].flat().join(" "));
  for (const step of stepsOf(recipe.pre_tokenizer)) {
    if (step.type === "Metaspace") step.add_prefix_space ??= step.prepend_scheme !== "never";
  }
  return { ...recipe, model: { ...model, type } };
}

/** BERT's tokenizer over `vocab.txt`: one token a line. */
function fromVocabulary(text: string): Recipe {
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  const ids = new Map(lines.map((token, id) => [token, id]));
  const lacking = ["[UNK]", "[CLS]", "[SEP]"].find((token) => !ids.has(token));
  if (lacking) throw new Error(`it has no ${lacking}`);
  const special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"].filter((token) => ids.has(token));
  return {
    added_tokens: special.map((content) => ({ id: ids.get(content)!, content, special: true })),
    normalizer: { type: "BertNormalizer", clean_text: true, handle_chinese_chars: true, lowercase: true },
    pre_tokenizer: { type: "BertPreTokenizer" },
    model: {
      type: "WordPiece",
      vocab: Object.fromEntries(ids),
      unk_token: "[UNK]",
      continuing_subword_prefix: "##",
    },
    post_processor: {
      type: "BertProcessing",
      cls: ["[CLS]", ids.get("[CLS]")],
      sep: ["[SEP]", ids.get("[SEP]")],
    },
    decoder: null,
  };
}

/** A stage's steps in order: itself, unless it is a sequence. */
export function stepsOf(stage: Stage | null): Stage[] {
  if (stage?.type !== "Sequence") return stage ? [stage] : [];
  return ((stage.normalizers ?? stage.pretokenizers) as Stage[]).flatMap(stepsOf);
}

export async function readRecipe(source: Source): Promise<Recipe> {
  const recipe = await readParsed(source, "tokenizer.json", fromJson) ??
    await readParsed(source, "vocab.txt", fromVocabulary);
  if (!recipe) {
    throw new InputError(
      `${source.name} has neither tokenizer.json nor vocab.txt. ` +
        `Save its tokenizer beside it with transformers' save_pretrained, and give that folder.`,
    );
  }
  const settings =
    await readParsed(source, "tokenizer_config.json", (text) => checked(settingsSchema, text)) ?? {};
  const { normalizer, pre_tokenizer: splitter } = recipe;
  if (normalizer?.type === "BertNormalizer") {
    normalizer.lowercase = settings.do_lower_case ?? normalizer.lowercase;
    normalizer.strip_accents = settings.strip_accents ?? normalizer.strip_accents;
    normalizer.handle_chinese_chars = settings.tokenize_chinese_chars ?? normalizer.handle_chinese_chars;
  }
  if (splitter?.type === "ByteLevel") {
    splitter.add_prefix_space = settings.add_prefix_space ?? splitter.add_prefix_space;
  }
  return recipe;
}
