import assert from "node:assert/strict";
import { Caller } from "../testdata/caller.ts";

const NEEDS = JSON.stringify(import.meta.resolve("../../lib/support/testdata/needs.ts"));

Deno.test("the test command counts failures and crashes, says what it skipped and why, and exits 1", async () => {
  using caller = new Caller();
  const files = {
    "good_test.ts": `import { ignoreUnless } from ${NEEDS};
      Deno.test("a", () => {}); Deno.test("b", { ignore: ignoreUnless(true, "latex") }, () => {});
      Deno.test("c", { ignore: ignoreUnless(false, "hub") }, () => {});`,
    "bad_test.ts": `Deno.test("a", () => {}); Deno.test("b", () => { throw new Error("it broke"); });`,
    "crash_test.ts": `Deno.test("a", () => Deno.kill(Deno.pid, "SIGKILL"));`,
    "syntax_test.ts": `Deno.test(`,
  };
  for (const [name, text] of Object.entries(files)) await Deno.writeTextFile(caller.path(name), text);
  const wasm = { env: { SCR_BACKEND: "wasm" } };
  const { code, stdout } = await caller.run(["test", "."], wasm);
  assert.equal(code, 1);
  assert.match(stdout, /it broke.*\n3 passed, 3 failed, 1 ignored\n$/s);
  assert.match(stdout, /\n1 test did not run, for want of 2.3 GB .* Set SCR_TEST_HUB=1.\n .*good_test.ts\n/);
  assert.doesNotMatch(stdout, /LaTeX/);
  assert.equal((await caller.run(["test", "good_test.ts"], wasm)).code, 0);
});
