/** The shape of a pretrained encoder, from the `config.json` that comes with it. */
import { z } from "zod";
import { InputError } from "../../../support/errors.ts";
import { MULTILINGUAL_ENCODER } from "./suggested.ts";

const MODEL_TYPES = ["bert", "roberta", "xlm-roberta", "distilbert"] as const;

/** All four families are post-norm transformers with learned positions and the exact GELU. */
export interface Architecture {
  readonly modelType: typeof MODEL_TYPES[number];
  /** Rows of the word embedding. */
  readonly vocabulary: number;
  readonly width: number;
  readonly layers: number;
  readonly heads: number;
  /** The width inside each feed-forward block. */
  readonly feedForward: number;
  /** Rows of the position embedding. A text may have `positions - positionOffset` tokens. */
  readonly positions: number;
  /** The first token's row in the position embedding: 0 for BERT and DistilBERT, `pad_token_id + 1` for the others. */
  readonly positionOffset: number;
  /** Rows of the token-type embedding. Only the first is used, and DistilBERT has none. */
  readonly types: number;
  /** Added to the variance in layer normalisation. */
  readonly epsilon: number;
  /** The commit on the hub that it came from, if it did. */
  readonly revision?: string;
  /** The rank of its adapters, if its matrices are frozen. */
  readonly adapterRank?: number;
  /** What the frozen matrices are, since a checkpoint does not hold them. */
  readonly base?: Base;
}

export interface Base {
  /** That of the pretrained weights. */
  readonly checksum: string;
  /** For an exported sub-network: by matrix, the magnitude below which pretrained entries are set to zero. */
  readonly prunedBelow?: Readonly<Record<string, number>>;
}

const count = (most: number): z.ZodInt => z.int().min(1).max(most);

const hubConfigSchema = z.object({
  // The first BERT checkpoints are older than this key.
  model_type: z.enum(MODEL_TYPES).default("bert"),
  vocab_size: count(2 ** 21),
  hidden_size: count(8192),
  num_hidden_layers: count(128),
  num_attention_heads: count(256),
  intermediate_size: count(65_536),
  max_position_embeddings: count(65_536).default(512),
  type_vocab_size: z.int().min(0).max(256).default(2),
  layer_norm_eps: z.number().positive().default(1e-12),
  pad_token_id: z.int().min(0).nullish(),
  hidden_act: z.enum(["gelu", "gelu_python"]).default("gelu"),
  position_embedding_type: z.literal("absolute").nullish(),
  is_decoder: z.literal(false).optional(),
}).refine((config) => config.hidden_size % config.num_attention_heads === 0, {
  path: ["num_attention_heads"],
  message: "expected a divisor of hidden_size",
});

/** DistilBERT's names for BERT's keys. */
const DISTILBERT_KEYS: Readonly<Record<string, string>> = {
  hidden_size: "dim",
  num_hidden_layers: "n_layers",
  num_attention_heads: "n_heads",
  intermediate_size: "hidden_dim",
  hidden_act: "activation",
};

function distilbertAsBert(config: Record<string, unknown>): object {
  const renamed = Object.entries(DISTILBERT_KEYS).map(([bert, own]) => [bert, config[own]]);
  return { ...config, ...Object.fromEntries(renamed), type_vocab_size: 0 };
}

/**
 * Reads the parsed `config.json` of the encoder called `name`.
 *
 * @throws {InputError} if it describes a network that the kit would compute wrongly.
 */
export function architectureOf(json: unknown, name: string): Architecture {
  const given = Object(json);
  const isDistilbert = given.model_type === "distilbert";
  const { data: config, error } = hubConfigSchema.safeParse(isDistilbert ? distilbertAsBert(given) : json);
  if (error) {
    const [{ path: [key], message }] = error.issues;
    const ownKey = isDistilbert && DISTILBERT_KEYS[String(key)] || String(key);
    const found = key === undefined ? "" : ` has ${ownKey} = ${JSON.stringify(given[ownKey])}`;
    throw new InputError(
      `The config.json of ${name}${found || " is not an object"} (${message}). ` +
        `Choose a BERT, DistilBERT, RoBERTa or XLM-R encoder, such as ${MULTILINGUAL_ENCODER}.`,
    );
  }
  return {
    modelType: config.model_type,
    vocabulary: config.vocab_size,
    width: config.hidden_size,
    layers: config.num_hidden_layers,
    heads: config.num_attention_heads,
    feedForward: config.intermediate_size,
    positions: config.max_position_embeddings,
    positionOffset: config.model_type.endsWith("roberta") ? (config.pad_token_id ?? 1) + 1 : 0,
    types: config.type_vocab_size,
    epsilon: config.layer_norm_eps,
  };
}

/** The encoder called `name` with only its first `layers` layers, or whole if that is null. */
export function firstLayers(whole: Architecture, layers: number | null, name: string): Architecture {
  if (layers === null) return whole;
  if (layers <= whole.layers) return { ...whole, layers };
  throw new InputError(
    `encoderLayers is ${layers}, but ${name} has ${whole.layers} layers. Ask for no more.`,
  );
}
