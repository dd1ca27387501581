/** For tests: a web server on this machine alone. */

export interface Loopback extends AsyncDisposable {
  readonly url: string;
  /** What has been asked of it so far. */
  readonly requests: { method: string; path: string; authorization: string | null }[];
}

/** `respond` is given each request's path, how many requests came before it, and its headers. */
export function serveLoopback(respond: (path: string, earlier: number, headers: Headers) => Response | Promise<Response>): Loopback {
  const requests: Loopback["requests"] = [];
  const stop = new AbortController();
  const options = { hostname: "127.0.0.1", port: 0, signal: stop.signal, onListen: () => {} };
  const server = Deno.serve(options, ({ method, url, headers }) => {
    const { pathname: path } = new URL(url);
    return respond(path, requests.push({ method, path, authorization: headers.get("authorization") }) - 1, headers);
  });
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    requests,
    [Symbol.asyncDispose](): Promise<void> {
      stop.abort();
      return server.finished;
    },
  };
}
