/** Requests that give up on a silent server, keep secrets on their own origin, and are retried. */
import { DownloadError, KitError, messageOf } from "./errors.ts";

/** The server answered, but with an error. */
export class HttpError extends DownloadError {
  override name = "HttpError";

  constructor(url: string, readonly status: number, readonly headers: Headers) {
    super(`Could not fetch ${withoutSecrets(url)}: the server answered with status ${status}.`);
  }
}

export interface RequestOptions {
  /** Sent only to the origin of the URL asked for, wherever it redirects. */
  headers?: Readonly<Record<string, string>>;
  /** How long the server may stay silent. 30 by default. */
  timeoutSeconds?: number;
  /** 6 by default. */
  attempts?: number;
  /** The pause before the second attempt, doubled for each later one. 0.5 by default. */
  pauseSeconds?: number;
  onStatus?: (message: string) => void;
  /** Called as a download's bytes arrive, in place of the status line that counts them. */
  onProgress?: (received: number, total: number) => void;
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

  /** The response at the end of the redirects. */
  get(url: string, headers: Record<string, string> = {}): Promise<Response> {
    return this.#follow(url, "GET", headers, () => false);
  }

  /** The headers at the end of the redirects, or those of the first redirect that `isEnough`. */
  head(url: string, isEnough: (headers: Headers) => boolean): Promise<Response> {
    return this.#follow(url, "HEAD", {}, isEnough);
  }

  async #follow(
    url: string,
    method: "GET" | "HEAD",
    more: Record<string, string>,
    isEnough: (headers: Headers) => boolean,
  ): Promise<Response> {
    const home = new URL(url).origin;
    for (let hop = 0, here = new URL(url); hop <= MAX_REDIRECTS; hop++) {
      const headers = {
        "accept-encoding": "identity",
        ...more,
        ...(here.origin === home && this.options.headers),
      };
      const { signal } = this.#controller;
      const response = await this.#inTime(fetch(here, { method, headers, redirect: "manual", signal }));
      if (response.ok) return response;
      await response.body?.cancel();
      const location = response.headers.get("location");
      if (response.status >= 400 || location === null) {
        throw new HttpError(url, response.status, response.headers);
      }
      const next = new URL(location, here);
      if (next.protocol !== "https:" && next.protocol !== here.protocol) {
        throw new DownloadError(
          `Could not fetch ${withoutSecrets(url)}: it redirects to an insecure address.`,
        );
      }
      if (isEnough(response.headers)) return response;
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

/** The longest that a server may ask us to wait. */
const MOST_WAIT_SECONDS = 600;

/** Hugging Face says when its limit ends in a header of its own: `RateLimit: "resolvers";r=0;t=42`. */
function asRefusal({ status, headers: given }: HttpError): Response {
  const headers = new Headers(given);
  const seconds = headers.get("ratelimit")?.match(/\bt=(\d+)/)?.[1];
  if (seconds && !headers.has("retry-after")) headers.set("retry-after", seconds);
  return new Response(null, { status, headers });
}

/** Runs `attempt` on a fresh connection until it succeeds, fails for good, or has been tried often enough. */
export async function withRetries<T>(
  url: string,
  options: RequestOptions,
  attempt: (connection: Connection) => Promise<T>,
): Promise<T> {
  const { attempts = 6, pauseSeconds = 0.5, onStatus } = options;
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? "")) {
    throw new DownloadError(`Expected an address that starts with https:// or http://, but found "${url}".`);
  }
  const { default: ky } = await import("ky");
  let result!: T;
  let failure: unknown;
  const why = (): string =>
    failure instanceof HttpError
      ? `status ${failure.status}`
      : messageOf((failure as Error).cause ?? failure).replace(/https?:\/\/[^\s)]+/g, "the server");

  /** A whole transfer stands in ky's place for `fetch`, so that a body that breaks off is retried too. */
  async function transfer(): Promise<Response> {
    try {
      using connection = new Connection(options);
      result = await attempt(connection);
      return new Response();
    } catch (error) {
      failure = error;
      if (!(error instanceof HttpError) || error.status < 400) throw error;
      if (error.status === 429) {
        onStatus?.(`${withoutSecrets(url)} has had too many requests. Waiting as it asks`);
      }
      return asRefusal(error);
    }
  }

  try {
    await ky(withoutSecrets(url), {
      fetch: transfer,
      timeout: false,
      retry: {
        limit: attempts - 1,
        delay: (tried) => 1000 * pauseSeconds * 2 ** (tried - 1),
        maxRetryAfter: 1000 * MOST_WAIT_SECONDS,
        shouldRetry: () => failure instanceof HttpError ? undefined : !(failure instanceof KitError),
      },
      hooks: { beforeRetry: [() => onStatus?.(`Trying ${withoutSecrets(url)} again (${why()})`)] },
    });
    return result;
  } catch {
    if (failure instanceof KitError) throw failure;
    throw new DownloadError(
      `Could not fetch ${withoutSecrets(url)}: ${why()}. Check the connection, then run the command again.`,
      { cause: failure },
    );
  }
}
