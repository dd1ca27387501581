import assert from "node:assert/strict";
import { ignoreUnless } from "../support/testdata/needs.ts";
import { train } from "./train.ts";

Deno.test("a signal is heard within a batch or two", {
  ignore: ignoreUnless(Deno.build.os !== "windows", "signals"),
}, async () => {
  const out = await Deno.makeTempDir();
  const controller = new AbortController();
  const abort = () => controller.abort();
  Deno.addSignalListener("SIGUSR2", abort);
  let done = 0;
  function onEvent(event) {
    if (event.kind !== "batch" || (done = event.done) !== 17) return;
    Deno.kill(Deno.pid, "SIGUSR2");
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500); // The rest of a long batch.
  }
  const run = train({ preset: "smoke", limit: 1000 }, { out, onEvent, signal: controller.signal });
  await assert.rejects(run, { name: "Interrupted" });
  assert.ok(done <= 19, `It stopped after batch ${done}.`);
  Deno.removeSignalListener("SIGUSR2", abort);
  await Deno.remove(out, { recursive: true });
});
