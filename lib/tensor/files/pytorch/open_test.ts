import assert from "node:assert/strict";
import { openPytorch } from "./open.ts";
import { assertHoldsExpected, assertSurvivesDamage, fixture } from "./testdata/check.ts";

for (const name of ["zip.bin", "protocol4.bin", "legacy.bin"]) {
  Deno.test(`${name} reads as PyTorch saved it: shared storage, strides and every precision`, async () => {
    using file = await openPytorch(fixture(name));
    await assertHoldsExpected(file);
  });

  Deno.test(`a damaged ${name} is refused clearly`, () => assertSurvivesDamage(name, openPytorch));
}

Deno.test("a file that asks to call a function is refused, and the function is named", async () => {
  await assert.rejects(openPytorch(fixture("call.bin")), /asks to run "__builtin__.print"/);
});

Deno.test("a tensor that claims gigabytes from four bytes is refused", async () => {
  using file = await openPytorch(fixture("broadcast.bin"));
  await assert.rejects(file.read("broadcast"), /more values than its storage/);
});

Deno.test("other kinds of file are refused", async () => {
  await assert.rejects(openPytorch(fixture("list.bin")), /no table of named tensors/);
  await assert.rejects(openPytorch(fixture("expected.json")), /does not begin as PyTorch's files do/);
});
