import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { ignoreUnless } from "../../../support/testdata/needs.ts";
import { startBackend } from "../../backend.ts";

const { backend, device, kernels } = await startBackend();
const processor = await Deno.readTextFile("/proc/cpuinfo").catch(() => "");
const canRound = device === "cpu" && kernels && /\bavx2\b/.test(processor);

async function checkedWith(env) {
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", fileURLToPath(new URL("./testdata/rounded.ts", import.meta.url))],
    env: { SCR_PRECISION: "", ...env },
  }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
  return JSON.parse(new TextDecoder().decode(stdout));
}

Deno.test(
  "16-bit products are the default, are near float64's, and are the same on any threads and either host",
  {
    ignore: ignoreUnless(canRound, "avx2"),
  },
  async () => {
    const alone = await checkedWith({ SCR_THREADS: "1" });
    assert.equal(alone.precision, "int16");
    assert.deepEqual(await checkedWith({ SCR_THREADS: "3" }), alone);
    if (backend !== "wasm") assert.deepEqual(await checkedWith({ SCR_BACKEND: "wasm" }), alone);
    assert.equal((await checkedWith({ SCR_PRECISION: "float32" })).precision, "float32");
  },
);

Deno.test("the 16-bit products pass the same checks when built for AVX2 alone", {
  ignore: ignoreUnless(canRound, "avx2"),
}, async () => {
  assert.equal((await checkedWith({ SCR_KERNEL_FLAGS: "-march=haswell" })).precision, "int16");
});
