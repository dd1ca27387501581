/** The encoders and decoders that this process has loaded from the user's own files. */
import { InputError } from "../support/errors.ts";
import { fileName } from "../support/paths.ts";
import type { Block } from "./blocks/block.ts";
import type { Decoder } from "./decoders/decoder.ts";
import { asBlock, checkedDecoder, type OwnDecoder, type OwnEncoder } from "./own_checks.ts";
import type { Part } from "./part.ts";

export const OWN_KINDS = ["encoder", "decoder"] as const;
export type OwnKind = typeof OWN_KINDS[number];

/** An encoder of the user's stands on the word embedding as a block does on an encoder. */
interface OwnParts {
  encoder: Block;
  decoder: Decoder;
}

export const isPartFile = (name: unknown): name is string =>
  typeof name === "string" && /\.m?[jt]s$/.test(name);

/** By the hash of the file's source, and by its path for the latest version. */
const loaded = { encoder: new Map<string, Block>(), decoder: new Map<string, Decoder>() };
const sources = new WeakMap<Part, string>();

const NEEDED = { encoder: ["layout", "encode"], decoder: ["layout", "start"] };

function checkForm(kind: OwnKind, path: string, given: unknown): void {
  const part: Record<string, unknown> = Object(given), where = `The default export of ${fileName(path)}`;
  if (typeof part.name !== "string" || !/^[a-z][\w-]*$/i.test(part.name) || part.name === "idea") {
    throw new InputError(
      `${where} must be an object with a name of letters, digits and dashes, such as "my-${kind}".`,
    );
  }
  const lacking = [
    ...NEEDED[kind].filter((member) => typeof part[member] !== "function"),
    ...kind === "decoder" && typeof Object(part.symbols).target !== "function" ? ["symbols"] : [],
  ];
  if (lacking.length === 0) return;
  throw new InputError(
    `${where}, "${part.name}", is no ${kind}: it has ${Object.keys(part).join(", ")}, and lacks ${
      lacking.join(" and ")
    }.`,
  );
}

export function addOwnPart(kind: OwnKind, path: string, source: string, given: unknown): void {
  checkForm(kind, path, given);
  const part = kind === "encoder" ? asBlock(given as OwnEncoder) : checkedDecoder(given as OwnDecoder);
  sources.set(part, source);
  for (const key of [source, path]) (loaded[kind] as Map<string, Part>).set(key, part);
}

/** By a hash or a path. */
export function ownPart<Kind extends OwnKind>(kind: Kind, key: string): OwnParts[Kind] | undefined {
  return loaded[kind].get(key) as OwnParts[Kind] | undefined;
}

/** What a stored model calls the part: its name, and for one of the user's `@` and its hash. */
export function storedName(part: Part): string {
  return sources.has(part) ? `${part.name}@${sources.get(part)}` : part.name;
}
