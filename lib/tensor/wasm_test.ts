import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";

const SUITES = ["./ops/ops_test.ts", "../model/model_test.ts", "../method/step_test.ts"];

// A process has one backend, so the suites run again in a process of their own.
Deno.test("the ops, the model and the step pass their tests on WASM too", async () => {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: [
      "test",
      "-A",
      "--no-check",
      ...SUITES.map((suite) => fileURLToPath(new URL(suite, import.meta.url))),
    ],
    env: { SCR_BACKEND: "wasm", NO_COLOR: "1" },
  }).output();
  assert.ok(success, [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes)).join("\n"));
});
