import assert from "node:assert/strict";
import { download, HttpError } from "./download.ts";
import { DownloadError, StorageError } from "./errors.ts";
import { serveLoopback } from "./testdata/loopback.ts";
import { scratchFolder } from "./testdata/scratch.ts";

const TEXT = "hello\n";
// From sha256sum and git hash-object.
const sha256 = "5891b5b522d5df086d0ff0b110fbd9d21bb4fc7163af34d08286a2e846f6be03";
const gitBlobId = "ce013625030ba8dba906f756967f9e9ca394464a";
const QUICK = { pauseSeconds: 0, attempts: 3 };

/** Sends the first half of the text, then breaks off or falls silent. */
function half(then: "break" | "stall") {
  const body = new ReadableStream({
    start: (controller) => controller.enqueue(new TextEncoder().encode("hel")),
    pull: (controller) => then === "break" ? controller.close() : undefined,
  });
  return new Response(body, { headers: { "content-length": "6" } });
}

const redirect = (location: string) => new Response(null, { status: 302, headers: { location } });

Deno.test("two downloads of one file at once fetch it once, and a damaged copy is replaced", async () => {
  using folder = scratchFolder();
  await using server = serveLoopback(() => new Response(TEXT));
  const get = () => download(server.url, folder.path("new", "file"), { sha256, gitBlobId, bytes: 6 });
  await Promise.all([get(), get()]);
  assert.equal(server.requests.length, 1);
  await Deno.writeTextFile(folder.path("new", "file"), "jello\n");
  await get();
  assert.equal(await Deno.readTextFile(folder.path("new", "file")), TEXT);
});

const FAULTS = [
  ["a body cut short", () => half("break"), {}, /Could not fetch/],
  ["a body that stalls", () => half("stall"), { timeoutSeconds: 0.2 }, /no data came for 0.2 s/],
  ["a wrong SHA-256", () => new Response("jello\n"), { sha256 }, /expected the checksum 5891/],
  ["a wrong Git hash", () => new Response("jello\n"), { gitBlobId }, /expected the checksum ce01/],
  ["too few bytes", () => new Response("hel"), { bytes: 6 }, /expected 6 bytes but found 3/],
  ["too many bytes", () => new Response(TEXT + TEXT), { bytes: 6 }, /expected 6 bytes but found more/],
  ["a busy server", () => new Response(null, { status: 503 }), {}, /status 503/],
] as const;

for (const [name, faulty, options, message] of FAULTS) {
  Deno.test(`${name} leaves no file, and is tried again`, async () => {
    using folder = scratchFolder();
    await using server = serveLoopback((_, earlier) => earlier < 4 ? faulty() : new Response(TEXT));
    const get = (attempts: number) =>
      download(server.url, folder.path("file"), { ...QUICK, ...options, attempts });
    await assert.rejects(get(3), (error) => error instanceof DownloadError && message.test(error.message));
    assert.ok(!folder.names().includes("file"));
    await get(8);
    assert.equal(await Deno.readTextFile(folder.path("file")), TEXT);
  });
}

Deno.test("a transfer that broke off goes on from where it was, in a later call too", async () => {
  using folder = scratchFolder();
  const ranges = [];
  await using server = serveLoopback((_, earlier, headers) => {
    ranges.push(headers.get("range"));
    return earlier === 0 ? half("stall") : new Response("lo\n", { status: 206 });
  });
  const get = () => download(server.url, folder.path("file"), { sha256, attempts: 1, timeoutSeconds: 0.5 });
  await assert.rejects(get(), DownloadError);
  await get();
  assert.deepEqual([ranges, await Deno.readTextFile(folder.path("file"))], [[null, "bytes=3-"], TEXT]);
});

Deno.test("a server that ignores a range, or a part of another file, gives the whole file all the same", async () => {
  for (const [held, status] of [["hel", 200], ["jel", 206], ["hello\nhello\n", 416]]) {
    using folder = scratchFolder();
    await Deno.writeTextFile(folder.path("file.partial"), held);
    await using server = serveLoopback((_, __, headers) =>
      headers.has("range") && status !== 200 ? new Response("lo\n", { status }) : new Response(TEXT)
    );
    await download(server.url, folder.path("file"), { ...QUICK, sha256 });
    assert.equal(await Deno.readTextFile(folder.path("file")), TEXT, held);
  }
});

Deno.test("after a 429, the next request waits for as long as the server asks", async () => {
  for (const headers of [{ "retry-after": "1" }, { ratelimit: '"resolvers";r=0;t=1' }]) {
    using folder = scratchFolder();
    let refusedAt;
    await using server = serveLoopback(() => {
      refusedAt ??= performance.now();
      return performance.now() - refusedAt < 900
        ? new Response(null, { status: 429, headers })
        : new Response(TEXT);
    });
    await download(server.url, folder.path("file"), QUICK);
    assert.equal(server.requests.length, 2);
  }
});

Deno.test("a server that never answers is given up on", async () => {
  using folder = scratchFolder();
  const answer = Promise.withResolvers<Response>();
  await using server = serveLoopback(() => answer.promise);
  const options = { attempts: 1, timeoutSeconds: 0.05 };
  await assert.rejects(download(server.url, folder.path("file"), options), /no data came/);
  answer.resolve(new Response());
});

Deno.test("a refusal is not retried, and its message leaves out the URL's query", async () => {
  using folder = scratchFolder();
  await using server = serveLoopback(() => new Response("no", { status: 404 }));
  await assert.rejects(
    download(`${server.url}/file?key=secret`, folder.path("file"), QUICK),
    (error) => error instanceof HttpError && error.status === 404 && !error.message.includes("secret"),
  );
  assert.equal(server.requests.length, 1);
});

Deno.test("headers follow a redirect within their origin, and not beyond it", async () => {
  using folder = scratchFolder();
  await using other = serveLoopback(() => new Response(TEXT));
  await using home = serveLoopback((path) => redirect(path === "/a" ? "/b" : `${other.url}/c`));
  await download(`${home.url}/a`, folder.path("file"), { sha256, headers: { authorization: "Bearer t" } });
  const sent = [...home.requests, ...other.requests].map(({ path, authorization }) => [path, authorization]);
  assert.deepEqual(sent, [["/a", "Bearer t"], ["/b", "Bearer t"], ["/c", null]]);
});

Deno.test("only web addresses are fetched, and a loop of redirects ends", async () => {
  using folder = scratchFolder();
  await using server = serveLoopback((path) => redirect(path === "/loop" ? path : "data:,hello"));
  await assert.rejects(download(`${server.url}/loop`, folder.path("file"), QUICK), /without end/);
  await assert.rejects(download(`${server.url}/data`, folder.path("file"), QUICK), /insecure/);
  await assert.rejects(download("no-scheme", folder.path("file")), /starts with https/);
});

Deno.test("a file that cannot be written is the disk's fault, and is not retried", async () => {
  using folder = scratchFolder();
  await using server = serveLoopback(() => new Response(TEXT));
  await Deno.mkdir(folder.path("file.partial"));
  await assert.rejects(download(server.url, folder.path("file"), QUICK), StorageError);
  assert.equal(server.requests.length, 1);
});
