/** Downloads that are whole or absent. */
import { createHash } from "node:crypto";
import { basename } from "node:path";
import { messageOf, StorageError } from "./errors.ts";
import { exists, statOrNull, writeAll } from "./files.ts";
import { type Connection, HttpError, type RequestOptions, withRetries } from "./http.ts";
import { lock } from "./lock.ts";

export { HttpError } from "./http.ts";

/** What a whole file looks like. Whatever is given is checked. */
export interface Expected {
  sha256?: string;
  /** Git's hash of the file, as `git hash-object` prints it. */
  gitBlobId?: string;
  bytes?: number;
}

export type DownloadOptions = Expected & RequestOptions;

const SECONDS_BETWEEN_REPORTS = 5;
const [PARTIAL, RANGE_REFUSED] = [206, 416];

async function hashOf(path: string, algorithm: string, prefix: string): Promise<string> {
  const hash = createHash(algorithm).update(prefix);
  using file = await Deno.open(path);
  const buffer = new Uint8Array(1 << 20);
  for (let count; (count = await file.read(buffer)) !== null;) hash.update(buffer.subarray(0, count));
  return hash.digest("hex");
}

/** How the file differs from what is expected, or null if it does not. */
export async function faultOf(path: string, { sha256, gitBlobId, bytes }: Expected): Promise<string | null> {
  const { size } = await Deno.stat(path);
  if (bytes !== undefined && size !== bytes) return `expected ${bytes} bytes but found ${size}`;
  for (
    const [expected, algorithm, prefix] of [[sha256, "sha256", ""], [
      gitBlobId,
      "sha1",
      `blob ${size}\0`,
    ]] as const
  ) {
    if (expected === undefined) continue;
    const found = await hashOf(path, algorithm, prefix);
    if (found !== expected.toLowerCase()) return `expected the checksum ${expected} but found ${found}`;
  }
  return null;
}

/** Marks a failure as the disk's, which trying again would not mend. */
function onDisk<T>(path: string, pending: Promise<T>): Promise<T> {
  return pending.catch((error) => {
    throw new StorageError(
      `Could not write ${path}: ${messageOf(error)}. Free some space, or set SCR_CACHE to another folder.`,
      { cause: error },
    );
  });
}

async function receive(
  connection: Connection,
  url: string,
  draft: string,
  options: DownloadOptions,
): Promise<void> {
  // Only a checksum can tell that the two parts are of one file.
  const isChecked = options.sha256 !== undefined || options.gitBlobId !== undefined;
  const held = isChecked ? (await statOrNull(draft))?.size ?? 0 : 0;
  const response = await connection.get(url, held > 0 ? { range: `bytes=${held}-` } : {}).catch(
    (error) => {
      if (error instanceof HttpError && error.status === RANGE_REFUSED) return connection.get(url);
      throw error;
    },
  );
  const append = response.status === PARTIAL;
  let received = append ? held : 0;
  let reported = performance.now();
  const total = options.bytes ?? received + Number(response.headers.get("content-length"));
  using file = await onDisk(
    draft,
    Deno.open(draft, { create: true, write: true, append, truncate: !append }),
  );
  for await (const chunk of connection.chunks(response)) {
    received += chunk.length;
    if (received > (options.bytes ?? Infinity)) {
      await file.truncate();
      throw new Error(`expected ${options.bytes} bytes but found more`);
    }
    await onDisk(draft, writeAll(file, chunk));
    options.onProgress?.(received, total);
    if (options.onProgress || performance.now() - reported < SECONDS_BETWEEN_REPORTS * 1000) continue;
    reported = performance.now();
    const whole = total ? ` of ${Math.round(total / 1e6)}` : "";
    options.onStatus?.(`Downloaded ${Math.round(received / 1e6)}${whole} MB`);
  }
  await onDisk(draft, file.sync());
}

/**
 * Fetches `url` to `destination`, unless a file that passes the checks is there already. The file appears only
 * once it has passed them. A transfer that breaks off goes on from where it was, in this process or a later one.
 * Two processes may ask for it at once: one fetches and the other waits.
 *
 * @throws {HttpError} with the `status`, if the server refuses.
 * @throws {DownloadError} if no attempt brings the whole file.
 */
export async function download(
  url: string,
  destination: string,
  options: DownloadOptions = {},
): Promise<void> {
  const name = basename(destination);
  using _lock = await lock(
    `${destination}.lock`,
    () => options.onStatus?.(`Waiting for another download of ${name}`),
  );
  if (await exists(destination) && await faultOf(destination, options) === null) return;
  options.onStatus?.(`Downloading ${name}`);
  const draft = `${destination}.partial`;
  await withRetries(url, options, async (connection) => {
    await receive(connection, url, draft, options);
    const fault = await faultOf(draft, options);
    if (fault === null) return;
    await Deno.remove(draft);
    throw new Error(fault);
  });
  await onDisk(destination, Deno.rename(draft, destination));
}
