import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { ignoreUnless } from "../../../support/testdata/needs.ts";
import { findCompiler } from "../../setup/compiler.ts";

const [OPS, MODEL, STEP] = ["tensor/ops/ops_test.ts", "model/model_test.ts", "method/step_test.ts"];

/** A process has one backend, so the suites run again in a process of their own. */
async function passOnWasm(suites, SCR_KERNELS) {
  const files = suites.map((suite) => fileURLToPath(new URL(`../../../${suite}`, import.meta.url)));
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["test", "-A", "--no-check", ...files],
    env: { SCR_BACKEND: "wasm", SCR_KERNELS, SCR_PRECISION: "float32", NO_COLOR: "1" },
  }).output();
  assert.ok(success, [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes)).join("\n"));
}

Deno.test("the ops, the model and the step pass their tests on WASM alone", () =>
  passOnWasm([OPS, MODEL, STEP], "off"));

Deno.test("the ops and the step pass their tests on WASM with the fused kernels", {
  ignore: ignoreUnless(findCompiler(), "kernels"),
}, () => passOnWasm([OPS, STEP], "on"));
