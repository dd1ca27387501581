/** Requests that give up on a silent server, keep secrets on their own origin, and can be retried. */
import { DownloadError, KitError, messageOf } from "./errors.ts";

/** The server answered, but with an error. */
export class HttpError extends DownloadError {
  override name = "HttpError";

  constructor(url: string, readonly status: number) {
    super(`Could not fetch ${withoutSecrets(url)}: the server answered with status ${status}.`);
  }
}

export interface RequestOptions {
  /** Sent only to the origin of the URL asked for, wherever it redirects. */
  headers?: Readonly<Record<string, string>>;
  /** How long the server may stay silent. 30 by default. */
  timeoutSeconds?: number;
  /** 4 by default. */
  attempts?: number;
  /** The pause before the second attempt, doubled for each later one. 0.5 by default. */
  pauseSeconds?: number;
  onStatus?: (message: string) => void;
}

const MAX_REDIRECTS = 10;

/** A URL fit for a message: no password, and no signed query. */
export function withoutSecrets(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

/** One request and its redirects. Disposing of it drops the connection. */
export class Connection implements Disposable {
  readonly #controller = new AbortController();

  constructor(private readonly options: RequestOptions) {}

  /** The last response. A HEAD request stops at a redirect to another origin, whose headers describe the file. */
  async open(url: string, method: "GET" | "HEAD"): Promise<Response> {
    const home = new URL(url).origin;
    for (let hop = 0, here = new URL(url); hop <= MAX_REDIRECTS; hop++) {
      const headers = { "accept-encoding": "identity", ...(here.origin === home && this.options.headers) };
      const { signal } = this.#controller;
      const response = await this.#inTime(fetch(here, { method, headers, redirect: "manual", signal }));
      if (response.ok) return response;
      await response.body?.cancel();
      const location = response.headers.get("location");
      if (response.status >= 400 || location === null) throw new HttpError(url, response.status);
      const next = new URL(location, here);
      if (next.protocol !== "https:" && next.protocol !== here.protocol) {
        throw new DownloadError(
          `Could not fetch ${withoutSecrets(url)}: it redirects to an insecure address.`,
        );
      }
      if (method === "HEAD" && next.origin !== home) return response;
      here = next;
    }
    throw new DownloadError(`Could not fetch ${withoutSecrets(url)}: it redirects without end.`);
  }

  async *chunks(response: Response): AsyncGenerator<Uint8Array> {
    const reader = response.body?.getReader();
    while (reader) {
      const { done, value } = await this.#inTime(reader.read());
      if (done) return;
      yield value;
    }
  }

  async #inTime<T>(pending: Promise<T>): Promise<T> {
    const { timeoutSeconds = 30 } = this.options;
    const giveUp = (): void => this.#controller.abort(new Error(`no data came for ${timeoutSeconds} s`));
    const timer = setTimeout(giveUp, timeoutSeconds * 1000);
    try {
      return await pending;
    } finally {
      clearTimeout(timer);
    }
  }

  [Symbol.dispose](): void {
    this.#controller.abort();
  }
}

function mayPass(error: unknown): boolean {
  if (error instanceof HttpError) return error.status >= 500 || error.status === 408 || error.status === 429;
  return !(error instanceof KitError);
}

/** Runs `attempt` on a fresh connection until it succeeds, fails for good, or has been tried often enough. */
export async function withRetries<T>(
  url: string,
  options: RequestOptions,
  attempt: (connection: Connection) => Promise<T>,
): Promise<T> {
  const { attempts = 4, pauseSeconds = 0.5, onStatus } = options;
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? "")) {
    throw new DownloadError(`Expected an address that starts with https:// or http://, but found "${url}".`);
  }
  for (let tried = 1;; tried++) {
    try {
      using connection = new Connection(options);
      return await attempt(connection);
    } catch (error) {
      if (!mayPass(error) || (error instanceof HttpError && tried >= attempts)) throw error;
      const why = error instanceof HttpError
        ? `status ${error.status}`
        : messageOf((error as Error).cause ?? error).replace(/https?:\/\/[^\s)]+/g, "the server");
      if (tried >= attempts) {
        throw new DownloadError(
          `Could not fetch ${withoutSecrets(url)}: ${why}. Check the connection, then run the command again.`,
          { cause: error },
        );
      }
      onStatus?.(`Trying ${withoutSecrets(url)} again (${why})`);
      await new Promise((resume) => setTimeout(resume, pauseSeconds * 1000 * 2 ** (tried - 1)));
    }
  }
}
