/** Files from a Hugging Face hub. Each is checked and cached, and what is cached needs no network. */
import { join } from "node:path";
import { download, type Expected } from "../../../support/download.ts";
import { DownloadError, InputError } from "../../../support/errors.ts";
import { cachePath, exists, writeAtomically } from "../../../support/files.ts";
import { HttpError, type RequestOptions, withoutSecrets, withRetries } from "../../../support/http.ts";
import { lock } from "../../../support/lock.ts";
import { hubToken, isOn, pythonFolder, textOrNull } from "./hub_settings.ts";
import { MULTILINGUAL_ENCODER } from "./suggested.ts";

export interface HubOptions extends Omit<RequestOptions, "headers"> {
  /** By default `HF_ENDPOINT`, else huggingface.co. */
  endpoint?: string;
  /** By default `encoders` in the kit's cache. */
  cache?: string;
  /** Whether to ask what the revision stands for now. By default `SCR_HUB_REFRESH`. */
  refresh?: boolean;
}

/** Each is asked for only where the file that is preferred to it is lacking. */
const LAST_CHOICES = ["vocab.txt", "pytorch_model.bin"];
const COMMIT = /^[0-9a-f]{40}$/;
/** The hub's codes for a 404 that is not about the file. */
const NOT_THE_FILE = /^(Repo|Revision)NotFound$|^(Gated|Disabled)Repo$/;

/** A repository's name, perhaps with `@` and a branch, tag or commit. */
export function isHubName(name: string): boolean {
  return /^\w[\w.-]{0,95}(\/\w[\w.-]{0,95})?(@\w[\w./-]{0,99})?$/.test(name) && !/--|\.\./.test(name);
}

async function requestOptions(options: HubOptions): Promise<RequestOptions> {
  const token = await hubToken();
  const timeoutSeconds = Number(Deno.env.get("HF_HUB_DOWNLOAD_TIMEOUT"));
  return {
    ...(timeoutSeconds > 0 && { timeoutSeconds: Math.min(timeoutSeconds, 86_400) }),
    ...options,
    headers: token ? { authorization: `Bearer ${token}` } : {},
  };
}

/** The hub's redirect to its store describes the file. A mirror's redirect to the hub does not, and is followed. */
const describesFile = (headers: Headers): boolean =>
  headers.has("x-linked-etag") || headers.has("x-repo-commit");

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

function adviceOn(error: DownloadError, name: string): string {
  const byFolder = "download its files elsewhere and give their folder as --encoder";
  if (!(error instanceof HttpError) || ![401, 403, 404].includes(error.status)) {
    return `You can also set HF_ENDPOINT to a mirror, or ${byFolder}.`;
  }
  if (error.headers.get("x-error-code") === "RevisionNotFound") {
    return `The hub has no such revision. Check the branch, tag or commit in "${name}".`;
  }
  const other = name === MULTILINGUAL_ENCODER
    ? ""
    : ` For Chinese and English, --encoder ${MULTILINGUAL_ENCODER} also works.`;
  return `There is no folder "${name}", and the hub does not serve that name. Check the spelling, ` +
    `set HF_TOKEN if the model is private, or ${byFolder}.${other}`;
}

/** One revision of a repository. All its files come from one commit, even if the repository changes in between. */
export class Repository {
  readonly #name: string;
  readonly #revision: string;
  readonly #folder: string;
  readonly #isOffline = isOn("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE");

  constructor(readonly name: string, private readonly options: HubOptions) {
    [this.#name, this.#revision = "main"] = name.split("@");
    const suffix = this.#revision === "main" ? "" : `@${encodeURIComponent(this.#revision)}`;
    this.#folder = join(options.cache ?? cachePath("encoders"), this.#name.replace("/", "--") + suffix);
  }

  /** The commit that the revision stood for at first use, here or in Python's cache. Null before then. */
  async commit(): Promise<string | null> {
    if (COMMIT.test(this.#revision)) return this.#revision;
    return await textOrNull(join(this.#folder, "revision")) ??
      await textOrNull(join(pythonFolder(this.#name), "refs", this.#revision));
  }

  /** Asks the hub what the revision stands for now. If that is another commit, the files of the old one go. */
  async refresh(): Promise<void> {
    using _lock = await this.#lock();
    const { commit } = await this.#advising(() => this.#head("config.json", this.#revision));
    if (commit !== null && commit === await this.commit()) return;
    for await (const { name } of Deno.readDir(this.#folder)) {
      if (name !== "lock") await Deno.remove(join(this.#folder, name));
    }
    if (commit) await writeAtomically(join(this.#folder, "revision"), commit);
  }

  /** The path of one of its files, or null if it has no such file. */
  async pathOf(file: string): Promise<string | null> {
    const path = join(this.#folder, file);
    const commit = await this.commit();
    const inPython = (part: string): string[] =>
      commit ? [join(pythonFolder(this.#name), part, commit, file)] : [];
    for (const held of [path, ...inPython("snapshots")]) if (await exists(held)) return held;
    for (const mark of [`${path}.none`, ...inPython(".no_exist")]) if (await exists(mark)) return null;
    // Every encoder has a config.json, so without one it is the repository that is missing.
    const isOptional = file !== "config.json";
    if (this.#isOffline && isOptional && !LAST_CHOICES.includes(file)) return null;

    using _lock = await this.#lock();
    return await this.#advising(() => isOptional ? this.#fetchIfThere(file) : this.#fetch(file));
  }

  /** Only the hub's own word that a file is not there is final. After any other 404 the hub is asked again. */
  async #fetchIfThere(file: string): Promise<string | null> {
    const path = join(this.#folder, file);
    const wasAbsent = await exists(`${path}.absent`);
    try {
      return await this.#fetch(file, wasAbsent ? { attempts: 1, timeoutSeconds: 5 } : {});
    } catch (error) {
      if (!(error instanceof HttpError)) {
        if (wasAbsent && error instanceof DownloadError) return null;
        throw error;
      }
      const code = error.headers.get("x-error-code") ?? "";
      if (error.status !== 404 || NOT_THE_FILE.test(code)) throw error;
      await writeAtomically(`${path}.${code === "EntryNotFound" ? "none" : "absent"}`, "");
      return null;
    }
  }

  async #fetch(file: string, patience: RequestOptions = {}): Promise<string> {
    const pinned = await this.commit();
    const { commit, expected } = await this.#head(file, pinned ?? this.#revision, patience);
    const revision = pinned ?? commit;
    if (revision) await writeAtomically(join(this.#folder, "revision"), revision);
    await Deno.remove(join(this.#folder, `${file}.absent`)).catch(() => {});
    const options = { ...await requestOptions(this.options), ...expected };
    await download(this.#url(file, revision ?? this.#revision), join(this.#folder, file), options);
    return join(this.#folder, file);
  }

  async #head(
    file: string,
    revision: string,
    patience: RequestOptions = {},
  ): Promise<{ commit: string | null; expected: Expected }> {
    if (this.#isOffline) {
      throw new InputError(
        `HF_HUB_OFFLINE is set, so ${file} of ${this.name} cannot be fetched. Unset it, or give the encoder's folder as --encoder.`,
      );
    }
    const url = this.#url(file, revision);
    const options = { ...await requestOptions(this.options), ...patience };
    const response = await withRetries(url, options, (connection) => connection.head(url, describesFile));
    const commit = response.headers.get("x-repo-commit") ?? "";
    return { commit: COMMIT.test(commit) ? commit : null, expected: expectedOf(response, url) };
  }

  #url(file: string, revision: string): string {
    const endpoint = this.options.endpoint ?? (Deno.env.get("HF_ENDPOINT") || "https://huggingface.co");
    return `${endpoint.replace(/\/+$/, "")}/${this.#name}/resolve/${encodeURIComponent(revision)}/${file}`;
  }

  #lock(): Promise<Disposable> {
    return lock(
      join(this.#folder, "lock"),
      () => this.options.onStatus?.(`Waiting for another download of ${this.name}`),
    );
  }

  async #advising<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof DownloadError)) throw error;
      throw new DownloadError(`${error.message} ${adviceOn(error, this.name)}`, { cause: error });
    }
  }
}
