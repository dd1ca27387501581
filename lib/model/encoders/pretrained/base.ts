/** The pretrained weights under a run's adapters. A checkpoint names them by a checksum, and does not hold them. */
import { createHash, type Hash } from "node:crypto";
import { InputError, KitError } from "../../../support/errors.ts";
import type { HostTensor } from "../../../tensor/files/safetensors.ts";
import type { Architecture } from "./architecture.ts";
import type { HubOptions } from "./hub.ts";
import { type Source, sourceOf } from "./source.ts";
import { readWeights } from "./weights.ts";

type Weight = [name: string, tensor: HostTensor];

const add = (hash: Hash, [name, { data }]: Weight): Hash =>
  hash.update(name).update(new Uint8Array(data.buffer, data.byteOffset, data.byteLength));

/** A SHA-256 of the values, so it is the same whichever file format they came in. */
export async function checksumOfWeights(weights: AsyncIterable<Weight>): Promise<string> {
  const hash = createHash("sha256");
  for await (const weight of weights) add(hash, weight);
  return hash.digest("hex");
}

/** The encoder at the commit that the run had, even if the hub has moved on. */
async function sourceAt(name: string, revision: string | undefined, options: HubOptions): Promise<Source> {
  const source = await sourceOf(name, options);
  await source.pathOf("config.json");
  const commit = await source.commit?.();
  return revision && commit && commit !== revision
    ? sourceOf(`${name.split("@")[0]}@${revision}`, options)
    : source;
}

/** Yields the base of the encoder called `name`. After the last weight, it throws if they were not the run's. */
export async function* readBase(
  shape: Architecture,
  name: string,
  options: HubOptions,
): AsyncGenerator<Weight> {
  const { checksum, prunedBelow = {} } = shape.base!;
  const need = `This run holds only its adapters, and needs the encoder that it was trained on, ${name}.`;
  const hash = createHash("sha256");
  try {
    for await (const weight of readWeights(await sourceAt(name, shape.revision, options), shape)) {
      add(hash, weight);
      const [{ data }, least] = [weight[1], prunedBelow[weight[0]]];
      for (let i = 0; least > 0 && i < data.length; i++) if (Math.abs(data[i]) < least) data[i] = 0;
      yield weight;
    }
  } catch (cause) {
    if (!(cause instanceof KitError)) throw cause;
    throw new InputError(`${need} ${cause.message}`, { cause });
  }
  const found = hash.digest("hex");
  if (found === checksum) return;
  throw new InputError(
    `${need} The weights now under that name are different: their checksum starts with ${
      found.slice(0, 12)
    }, ` +
      `and the run's with ${checksum.slice(0, 12)}. Put the original weights back.`,
  );
}
