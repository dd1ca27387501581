/** Files from a Hugging Face hub. Each is checked and cached, and what is cached needs no network. */
import { join } from "node:path";
import { download, type Expected } from "../../../support/download.ts";
import { DownloadError } from "../../../support/errors.ts";
import { cachePath, exists, writeAtomically } from "../../../support/files.ts";
import { HttpError, type RequestOptions, withoutSecrets, withRetries } from "../../../support/http.ts";
import { lock } from "../../../support/lock.ts";
import { MULTILINGUAL_ENCODER } from "./suggested.ts";

export interface HubOptions extends Omit<RequestOptions, "headers"> {
  /** By default `HF_ENDPOINT`, else huggingface.co. */
  endpoint?: string;
  /** By default `encoders` in the kit's cache. */
  cache?: string;
}

export function isHubName(name: string): boolean {
  return /^\w[\w.-]{0,95}(\/\w[\w.-]{0,95})?$/.test(name) && !/--|\.\./.test(name);
}

function requestOptions(options: HubOptions): RequestOptions {
  const token = Deno.env.get("HF_TOKEN")?.trim();
  if (token && /[^!-~]/.test(token)) throw new DownloadError("HF_TOKEN has a character that no token has.");
  const timeoutSeconds = Number(Deno.env.get("HF_HUB_DOWNLOAD_TIMEOUT"));
  return {
    ...(timeoutSeconds > 0 && { timeoutSeconds: Math.min(timeoutSeconds, 86_400) }),
    ...options,
    headers: token ? { authorization: `Bearer ${token}` } : {},
  };
}

/** The hub tags a large file with its SHA-256 and a small one with its Git hash. */
function expectedOf({ headers, ok }: Response, url: string): Expected {
  const tag = (headers.get("x-linked-etag") ?? headers.get("etag") ?? "").replace(/^W\/|"/g, "");
  const isPlain = ok && !headers.has("content-encoding");
  const bytes = Number(headers.get("x-linked-size") ?? (isPlain ? headers.get("content-length") : 0)) ||
    undefined;
  if (/^[0-9a-f]{64}$/.test(tag)) return { bytes, sha256: tag };
  if (/^[0-9a-f]{40}$/.test(tag)) return { bytes, gitBlobId: tag };
  if (bytes) return { bytes };
  throw new DownloadError(
    `${withoutSecrets(url)} comes with neither a size nor a checksum, so it cannot be checked.`,
  );
}

/** Every file of an encoder comes from the commit of the first, even if the repository changes in between. */
async function fetchFile(name: string, file: string, folder: string, hub: HubOptions): Promise<void> {
  const options = requestOptions(hub);
  const endpoint = hub.endpoint ?? (Deno.env.get("HF_ENDPOINT") || "https://huggingface.co");
  const urlAt = (revision: string): string =>
    `${endpoint.replace(/\/+$/, "")}/${name}/resolve/${revision}/${file}`;
  const pin = join(folder, "revision");
  let url = urlAt(await exists(pin) ? await Deno.readTextFile(pin) : "main");
  const response = await withRetries(url, options, (connection) => connection.open(url, "HEAD"));
  const commit = response.headers.get("x-repo-commit") ?? "";
  if (/^[0-9a-f]{40}$/.test(commit)) {
    await writeAtomically(pin, commit);
    url = urlAt(commit);
  }
  await download(url, join(folder, file), { ...options, ...expectedOf(response, url) });
}

function adviceOn(error: DownloadError, name: string): string {
  const byFolder = "download its files elsewhere and give their folder as --encoder";
  if (!(error instanceof HttpError) || ![401, 403, 404].includes(error.status)) {
    return `You can also set HF_ENDPOINT to a mirror, or ${byFolder}.`;
  }
  const other = name === MULTILINGUAL_ENCODER
    ? ""
    : ` For Chinese and English, --encoder ${MULTILINGUAL_ENCODER} also works.`;
  return `There is no folder "${name}", and the hub does not serve that name. Check the spelling, ` +
    `set HF_TOKEN if the model is private, or ${byFolder}.${other}`;
}

/** The path in the cache of one file of the repository `name`, or null if the repository has no such file. */
export async function hubFile(name: string, file: string, options: HubOptions = {}): Promise<string | null> {
  const folder = join(options.cache ?? cachePath("encoders"), name.replace("/", "--"));
  const [path, absence] = [join(folder, file), join(folder, `${file}.absent`)];
  if (await exists(path)) return path;
  if (await exists(absence)) return null;
  using _lock = await lock(
    join(folder, "lock"),
    () => options.onStatus?.(`Waiting for another download of ${name}`),
  );
  try {
    await fetchFile(name, file, folder, options);
    return path;
  } catch (error) {
    if (!(error instanceof DownloadError)) throw error;
    // Every encoder has a config.json, so without one it is the repository that is missing.
    if (error instanceof HttpError && error.status === 404 && file !== "config.json") {
      await writeAtomically(absence, "");
      return null;
    }
    throw new DownloadError(`${error.message} ${adviceOn(error, name)}`, { cause: error });
  }
}
