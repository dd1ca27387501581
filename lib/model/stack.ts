/** From the names in a config or a stored model to the parts themselves. */
import { InputError } from "../support/errors.ts";
import { didYouMean } from "../support/suggest.ts";
import type { Block } from "./blocks/block.ts";
import { BLOCKS } from "./blocks/table.ts";
import type { Decoder } from "./decoders/decoder.ts";
import { DECODERS } from "./decoders/table.ts";
import type { Encoder } from "./encoders/encoder.ts";
import { encoderNamed, type EncoderShape } from "./encoders/table.ts";
import { WORDS } from "./encoders/words.ts";
import { isPartFile, type OwnKind, ownPart } from "./own.ts";

/** The settings that choose the parts. */
export interface PartNames {
  readonly encoder: string;
  /** Their names from the lowest up, joined by `+`. */
  readonly blocks: string | null;
  readonly decoder: string;
  /** For a part that is a file of the user's: the hash of its source. Without it, the file's latest version is meant. */
  readonly encoderSource?: string | null;
  readonly decoderSource?: string | null;
}

/** A user's part is left out until its file has been loaded. */
export interface Stack {
  readonly encoder: Encoder<EncoderShape>;
  readonly blocks: readonly Block[];
  readonly decoder?: Decoder;
  readonly isComplete: boolean;
}

function named<P extends { readonly name: string }>(kind: string, parts: readonly P[], name: string): P {
  const part = parts.find((part) => part.name === name);
  if (part) return part;
  const names = parts.map(({ name }) => name);
  throw new InputError(
    `Unknown ${kind} ${JSON.stringify(name)}.${didYouMean(name, names)} The choices are ${names.join(", ")}.`,
  );
}

const ownNamed = <Kind extends OwnKind>(kind: Kind, name: string): ReturnType<typeof ownPart<Kind>> =>
  ownPart(kind, name.split("@")[1]);

/** By the name that a stored model has for it. */
export const blockNamed = (name: string): Block => ownNamed("encoder", name) ?? named("block", BLOCKS, name);
export const decoderNamed = (name: string): Decoder =>
  ownNamed("decoder", name) ?? named("decoder", DECODERS, name);

/** The encoder `graph` is the recurrent one under the block `graph`. */
export function spelledOut(
  { encoder, blocks }: Omit<PartNames, "decoder">,
): { encoder: string; blocks: string[] } {
  const listed = blocks?.split("+") ?? [];
  return encoder === "graph"
    ? { encoder: "recurrent", blocks: ["graph", ...listed] }
    : { encoder, blocks: listed };
}

export function stackOf(names: PartNames): Stack {
  const { encoder, blocks: listed } = spelledOut(names), blocks = listed.map(blockNamed);
  const decoder = isPartFile(names.decoder)
    ? ownPart("decoder", names.decoderSource ?? names.decoder)
    : decoderNamed(names.decoder);
  if (!isPartFile(encoder)) {
    return { encoder: encoderNamed(encoder), blocks, decoder, isComplete: Boolean(decoder) };
  }
  const own = ownPart("encoder", names.encoderSource ?? encoder);
  return {
    encoder: WORDS,
    blocks: [...own ? [own] : [], ...blocks],
    decoder,
    isComplete: Boolean(own && decoder),
  };
}

export function isFromScratch(encoder: string): boolean {
  return !stackOf({ encoder, blocks: null, decoder: "tree" }).encoder.isPretrained;
}
