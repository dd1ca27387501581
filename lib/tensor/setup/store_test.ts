import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";

function startBuilder(cache) {
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", fileURLToPath(new URL("testdata/build.ts", import.meta.url))],
    env: { SCR_CACHE: cache },
    stdin: "piped",
    stdout: "piped",
  }).spawn();
  const lines = createInterface({ input: Readable.fromWeb(child.stdout) })[Symbol.asyncIterator]();
  return {
    child,
    line: async () => (await lines.next()).value,
    /** Lets the build go on, and gives all that the process says from now on. */
    async finish() {
      await child.stdin.close();
      const [rest] = await Promise.all([Array.fromAsync(lines), child.status]);
      return rest;
    },
  };
}

Deno.test("of two processes one builds, and the other waits for its result", async () => {
  const cache = await Deno.makeTempDir();
  const first = startBuilder(cache);
  assert.equal(await first.line(), "building");
  const second = startBuilder(cache);
  assert.equal(await second.line(), "waiting");
  const built = await first.finish();
  assert.deepEqual(await second.finish(), built);
  assert.deepEqual(await startBuilder(cache).finish(), built);
  await Deno.remove(cache, { recursive: true });
});

Deno.test("a killed build is cleared away and done again, as is a deleted one", async () => {
  const cache = await Deno.makeTempDir();
  const killed = startBuilder(cache);
  assert.equal(await killed.line(), "building");
  killed.child.kill("SIGKILL");
  await killed.child.status;
  await killed.finish();

  const [said, folder] = await startBuilder(cache).finish();
  assert.equal(said, "building");
  assert.ok(existsSync(`${folder}/second-half`));
  assert.equal(readdirSync(dirname(folder)).length, 3, "only the lock, the marker and the whole build");

  await Deno.remove(folder, { recursive: true });
  assert.equal((await startBuilder(cache).finish())[0], "building");
  await Deno.remove(cache, { recursive: true });
});
