import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { join } from "node:path";
import { locate, type Source } from "./sources.ts";

const CONTENT = "text\n1 and 2\n";

/** Runs `test` with an empty cache and data folder, and a loopback server that has only `/whole`. */
function withServer(
  test: (source: (path: string) => Source, root: string, requests: string[]) => Promise<void>,
) {
  return async () => {
    const root = await Deno.makeTempDir();
    const saved = ["SCR_DATA", "SCR_CACHE"].map((name) => [name, Deno.env.get(name)] as const);
    const requests: string[] = [];
    await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url }) => {
      requests.push(url);
      return new Response(CONTENT, { status: url.endsWith("/whole") ? 200 : 404 });
    });
    const sha256 = createHash("sha256").update(CONTENT).digest("hex");
    try {
      for (const [name] of saved) Deno.env.set(name, join(root, name));
      await test((path) => ({ url: `http://127.0.0.1:${server.addr.port}/${path}`, sha256 }), root, requests);
    } finally {
      for (const [name, value] of saved) {
        value === undefined ? Deno.env.delete(name) : Deno.env.set(name, value);
      }
      await Deno.remove(root, { recursive: true });
    }
  };
}

Deno.test(
  "a file is downloaded once, and again if the cached copy is damaged",
  withServer(async (source, root, requests) => {
    const path = await locate("set/a.csv", source("whole"));
    assert.equal(path, join(root, "SCR_CACHE/data/set/a.csv"));
    await locate("set/a.csv", source("whole"));
    assert.equal(requests.length, 1);
    await Deno.writeTextFile(path, "damaged");
    assert.equal(await Deno.readTextFile(await locate("set/a.csv", source("whole"))), CONTENT);
  }),
);

Deno.test(
  "SCR_DATA comes before any download, and its files are checked",
  withServer(async (source, root, requests) => {
    const path = join(root, "SCR_DATA/a.csv");
    await Deno.mkdir(join(root, "SCR_DATA"));
    await Deno.writeTextFile(path, CONTENT);
    assert.equal(await locate("a.csv", source("whole")), path);
    await Deno.writeTextFile(path, "edited");
    await assert.rejects(locate("a.csv", source("whole")), /is not the published file/);
    assert.deepEqual(requests, []);
  }),
);

Deno.test(
  "a file that cannot be fetched is named, with where to put it",
  withServer(async (source) => {
    await assert.rejects(locate("set/a.csv", source("absent"), { advice: "Or try another." }), {
      name: "DownloadError",
      message: /Fetch http:\S+absent some other way and put it at \S+SCR_DATA.set.a\.csv.*\nOr try another/,
    });
  }),
);
