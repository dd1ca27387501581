/** From the names in a config or a stored model to the parts themselves. */
import { InputError } from "../support/errors.ts";
import { didYouMean } from "../support/suggest.ts";
import type { Block } from "./blocks/block.ts";
import { BLOCKS } from "./blocks/table.ts";
import type { Decoder } from "./decoders/decoder.ts";
import { DECODERS } from "./decoders/table.ts";
import type { Encoder } from "./encoders/encoder.ts";
import { encoderNamed, type EncoderShape } from "./encoders/table.ts";

/** The settings that choose the parts. */
export interface PartNames {
  readonly encoder: string;
  /** Their names from the lowest up, joined by `+`. */
  readonly blocks: string | null;
  readonly decoder: string;
}

export interface Stack {
  readonly encoder: Encoder<EncoderShape>;
  readonly blocks: readonly Block[];
  readonly decoder: Decoder;
}

function named<P extends { readonly name: string }>(kind: string, parts: readonly P[], name: string): P {
  const part = parts.find((part) => part.name === name);
  if (part) return part;
  const names = parts.map(({ name }) => name);
  throw new InputError(
    `Unknown ${kind} ${JSON.stringify(name)}.${didYouMean(name, names)} The choices are ${names.join(", ")}.`,
  );
}

export const blockNamed = (name: string): Block => named("block", BLOCKS, name);
export const decoderNamed = (name: string): Decoder => named("decoder", DECODERS, name);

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
  const { encoder, blocks } = spelledOut(names);
  return {
    encoder: encoderNamed(encoder),
    blocks: blocks.map(blockNamed),
    decoder: decoderNamed(names.decoder),
  };
}

export function isFromScratch(encoder: string): boolean {
  return !encoderNamed(spelledOut({ encoder, blocks: null }).encoder).isPretrained;
}
