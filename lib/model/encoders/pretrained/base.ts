/** The pretrained weights under a run's adapters. A checkpoint names them by a checksum, and does not hold them. */
import { createHash, type Hash } from "node:crypto";
import { InputError, KitError } from "../../../support/errors.ts";
import { cachePath, exists, writeAtomically } from "../../../support/files.ts";
import type { HostTensor } from "../../../tensor/files/safetensors.ts";
import type { Architecture } from "./architecture.ts";
import type { HubOptions } from "./hub.ts";
import { type Source, sourceOf } from "./source.ts";
import { readWeights, weightsFileOf } from "./weights.ts";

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

/** Fetches the weights that a run needs, unless they are here. A hub that is out of reach is given up at once. */
export async function fetchBase(
  name: string,
  revision: string | undefined,
  options: HubOptions,
): Promise<void> {
  await sourceAt(name, revision, { ...options, attempts: 1, timeoutSeconds: 5 });
  await weightsFileOf(await sourceAt(name, revision, options));
}

/** The file in the cache that says that these weights had this checksum. Any change to them gives another name. */
async function markOf(source: Source, checksum: string): Promise<string> {
  const path = await weightsFileOf(source);
  const { size, mtime, ctime, ino } = await Deno.stat(path);
  const key = JSON.stringify([path, size, mtime, ctime, ino, checksum]);
  return cachePath("checked", createHash("sha256").update(key).digest("hex"));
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
  let mark: string | null;
  try {
    const source = await sourceAt(name, shape.revision, options);
    // Hashing hundreds of megabytes delays the first answer, so a hub's file is hashed only once.
    mark = source.commit ? await markOf(source, checksum) : null;
    const isKnown = mark !== null && await exists(mark);
    for await (const weight of readWeights(source, shape)) {
      if (!isKnown) add(hash, weight);
      const [{ data }, least] = [weight[1], prunedBelow[weight[0]]];
      for (let i = 0; least > 0 && i < data.length; i++) if (Math.abs(data[i]) < least) data[i] = 0;
      yield weight;
    }
    if (isKnown) return;
  } catch (cause) {
    if (!(cause instanceof KitError)) throw cause;
    throw new InputError(`${need} ${cause.message}`, { cause });
  }
  const found = hash.digest("hex");
  // A cache that cannot be written only costs the time.
  if (found === checksum) return void (mark && await writeAtomically(mark, "").catch(() => {}));
  throw new InputError(
    `${need} The weights now under that name are different: their checksum starts with ${
      found.slice(0, 12)
    }, ` +
      `and the run's with ${checksum.slice(0, 12)}. Put the original weights back.`,
  );
}
