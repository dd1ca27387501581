import assert from "node:assert/strict";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { ignoreUnless } from "../../../support/testdata/needs.ts";
import { openBlas } from "./blas.ts";
import { written } from "./ffi.ts";
import { Nvrtc } from "./nvrtc.ts";
import { groupedBy } from "./parameters.ts";
import { kernelSources } from "./program.ts";
import { canStandIn, onStandIn, realCuda } from "./testdata/stand_in.ts";

const needsStandIn = { ignore: ignoreUnless(canStandIn, "standIn") };

// A process has one backend, so each suite runs again in a process of its own.
for (
  const suite of [
    "../../ops/ops_test.ts",
    "../../gradients_test.ts",
    "./testdata/models_on_card.ts",
    "./testdata/on_card.ts",
  ]
) {
  Deno.test(`cuda: ${suite.split("/").at(-1)} passes on the stand-in driver`, needsStandIn, async () => {
    const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
      args: ["test", "-A", "--no-check", fileURLToPath(new URL(suite, import.meta.url))],
      env: await onStandIn(),
    }).output();
    assert.ok(success, [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes)).join("\n"));
  });
}

Deno.test("cuda: NVRTC compiles every kernel for sm_75 to sm_90", needsStandIn, async () => {
  const nvrtc = new Nvrtc(join(await realCuda(), "lib", "libnvrtc.so.13"));
  const sources = await kernelSources();
  const names = Object.values(sources).join("\n").match(/(?<=^KERNEL\(\w+, )\w+/gm);
  assert.ok(names.length > 25);
  for (const architecture of [75, 80, 86, 89, 90]) {
    const cubin = new TextDecoder("latin1").decode(nvrtc.compile(sources, architecture));
    assert.deepEqual(names.filter((name) => !cubin.includes(`.text.${name}\0`)), [], `sm_${architecture}`);
  }
  assert.throws(() => nvrtc.compile({ "a.cu": "not CUDA" }, 90), {
    name: "SetupError",
    message: /a\.cu\(1\): error/,
  });
});

Deno.test(
  "cuda: the real cuBLAS has the functions that we call, and takes our descriptions",
  needsStandIn,
  async () => {
    const folder = join(await realCuda(), "lib");
    const blas = openBlas(join(folder, "libcublasLt.so.13"), join(folder, "libcublas.so.13"));
    const operation = written((out) => assert.equal(blas.cublasLtMatmulDescCreate(out, 77, 0), 0));
    assert.equal(blas.cublasLtMatmulDescSetAttribute(operation, 7, Int32Array.of(4), 4), 0);
    assert.equal(blas.cublasLtMatmulDescSetAttribute(operation, 8, Int32Array.of(256, 0), 8), 0);
    assert.notEqual(blas.cublasLtMatmulDescSetAttribute(operation, 8, Int32Array.of(256), 4), 0);
    assert.ok(written((out) => blas.cublasLtMatrixLayoutCreate(out, 0, 5, 3, 5)) > 0);
  },
);

Deno.test("cuda: rows are grouped by their target, in their own order", () => {
  const { members, starts } = groupedBy(Int32Array.of(2, -1, 0, 2, 0), 4);
  assert.deepEqual([[...members], [...starts]], [[2, 4, 0, 3], [0, 2, 2, 4, 4]]);
});
