import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { type Loopback, serveLoopback } from "../../../support/testdata/loopback.ts";
import { type Scratch, scratchFolder } from "../../../support/testdata/scratch.ts";
import { withVariables } from "../../../support/testdata/variables.ts";
import { loadPretrained } from "./load.ts";
import { fixture } from "./testdata/fixtures.ts";

const COMMIT = "c0".repeat(20);

/** Serves the small BERT as the hub would: the weights by a redirect to a store, which may damage them. */
function startHub(damage = (bytes: Uint8Array<ArrayBuffer>) => bytes) {
  const store = serveLoopback(() =>
    new Response(damage(Deno.readFileSync(fixture("bert", "pytorch_model.bin"))))
  );
  const hub = serveLoopback((path) => {
    const file = fixture("bert", basename(path));
    if (!path.startsWith("/lab/small/resolve/")) return new Response(null, { status: 401 });
    if (!existsSync(file)) {
      return new Response(null, { status: 404, headers: { "x-error-code": "EntryNotFound" } });
    }
    const bytes = Deno.readFileSync(file);
    if (!file.endsWith(".bin")) {
      const etag = `"${createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex")}"`;
      return new Response(bytes, { headers: { etag, "x-repo-commit": COMMIT } });
    }
    const tag = `"${createHash("sha256").update(bytes).digest("hex")}"`;
    const headers = { location: store.url, "x-linked-etag": tag, "x-linked-size": `${bytes.length}` };
    return new Response(null, { status: 302, headers });
  });
  const stop = async () =>
    void await Promise.all([hub, store].map((server) => server[Symbol.asyncDispose]()));
  return { hub, store, [Symbol.asyncDispose]: stop };
}

const optionsFor = ({ hub }: ReturnType<typeof startHub>, cache: Scratch) => ({
  endpoint: hub.url,
  cache: cache.path(),
  pauseSeconds: 0,
});

const tokensAt = ({ requests }: Loopback) => [...new Set(requests.map(({ authorization }) => authorization))];

const expected = await Array.fromAsync((await loadPretrained(fixture("bert"))).weights());

Deno.test("an encoder comes from one commit, its weights only when asked for, and then from the cache", async () => {
  using cache = scratchFolder();
  await using servers = startHub();
  const { weights } = await loadPretrained("lab/small", optionsFor(servers, cache));
  assert.equal(servers.store.requests.length, 0);
  assert.deepEqual(await Array.fromAsync(weights()), expected);
  const later = servers.hub.requests.splice(0).slice(1);
  assert.deepEqual(later.filter(({ path }) => !path.includes(COMMIT)), []);

  const again = await loadPretrained("lab/small", optionsFor(servers, cache));
  assert.deepEqual(await Array.fromAsync(again.weights()), expected);
  assert.deepEqual(servers.hub.requests, []);
});

Deno.test("weights that arrive changed or cut short are never used", async () => {
  using cache = scratchFolder();
  let damage = (bytes: Uint8Array<ArrayBuffer>) => bytes.with(-1, bytes.at(-1)! ^ 1);
  await using servers = startHub((bytes) => damage(bytes));
  const { weights } = await loadPretrained("lab/small", optionsFor(servers, cache));
  await assert.rejects(Array.fromAsync(weights()), /expected the checksum/);
  damage = (bytes) => bytes.slice(0, 1000);
  await assert.rejects(Array.fromAsync(weights()), /bytes but found 1000/);
  damage = (bytes) => bytes;
  assert.deepEqual(await Array.fromAsync(weights()), expected);
});

Deno.test("a name that the hub refuses gets advice, and another encoder", async () => {
  using cache = scratchFolder();
  await using servers = startHub();
  await assert.rejects(
    loadPretrained("lab/other", optionsFor(servers, cache)),
    /status 401.*HF_TOKEN.*--encoder google-bert\/bert-base-multilingual-cased/,
  );
});

Deno.test("a mirror that redirects to the hub gives checked files of one commit, and keeps the token", async () => {
  using cache = scratchFolder();
  using _ = withVariables({ HF_TOKEN: "hf_test" });
  let damage = (bytes: Uint8Array<ArrayBuffer>) => bytes.with(-1, bytes.at(-1)! ^ 1);
  await using servers = startHub((bytes) => damage(bytes));
  await using mirror = serveLoopback((path) => Response.redirect(servers.hub.url + path, 308));
  const { weights } = await loadPretrained("lab/small", {
    ...optionsFor(servers, cache),
    endpoint: mirror.url,
  });
  assert.deepEqual(mirror.requests.slice(1).filter(({ path }) => !path.includes(COMMIT)), []);
  await assert.rejects(Array.fromAsync(weights()), /expected the checksum/);
  damage = (bytes) => bytes;
  assert.deepEqual(await Array.fromAsync(weights()), expected);
  assert.deepEqual([mirror, servers.hub, servers.store].map(tokensAt), [["Bearer hf_test"], [null], [null]]);
  assert.deepEqual(servers.store.requests.filter(({ method }) => method === "HEAD"), []);
});

Deno.test("HF_ENDPOINT names the hub, and HF_TOKEN goes to it alone", async () => {
  using cache = scratchFolder();
  await using servers = startHub();
  const script = `const { loadPretrained } = await import(${
    JSON.stringify(import.meta.resolve("./load.ts"))
  });
    await Array.fromAsync((await loadPretrained("lab/small")).weights());`;
  const env = { HF_ENDPOINT: `${servers.hub.url}/`, HF_TOKEN: "hf_test", SCR_CACHE: cache.path() };
  const child = new Deno.Command(Deno.execPath(), { args: ["eval", script], env, cwd: import.meta.dirname });
  const { success, stderr } = await child.output();
  assert.ok(success, new TextDecoder().decode(stderr));
  assert.deepEqual([servers.hub, servers.store].map(tokensAt), [["Bearer hf_test"], [null]]);
});
