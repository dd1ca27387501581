import assert from "node:assert/strict";
import { FormatError } from "../../support/errors.ts";
import { scratchFolder } from "../../support/testdata/scratch.ts";
import { assertHoldsExpected, assertSurvivesDamage, fixture } from "./pytorch/testdata/check.ts";
import { type HostArray, openSafetensors, type TensorSource, writeSafetensors } from "./safetensors.ts";

const source = (name: string, dtype: TensorSource["dtype"], shape: number[], data: HostArray) => ({
  name,
  dtype,
  shape,
  read: () => Promise.resolve(data),
});

Deno.test("a file from Python's safetensors reads as it was saved, in every precision", async () => {
  using file = await openSafetensors(fixture("same.safetensors"));
  assert.deepEqual(file.metadata, { note: "é" });
  await assertHoldsExpected(file);
  await assert.rejects(file.read("other"), /no tensor "other"/);
});

Deno.test("what is written reads back, from any alignment", async () => {
  using folder = scratchFolder();
  const tensors = [
    source("mask", "U8", [3], Uint8Array.of(1, 0, 1)),
    source("权重", "F32", [2, 2], Float32Array.of(9, 0.1, -0, NaN, Infinity).subarray(1)),
    source("none", "F32", [0, 4], Float32Array.of()),
    source("step", "I32", [], Int32Array.of(-7)),
  ];
  await writeSafetensors(folder.path("w"), tensors, { version: "1" });
  using file = await openSafetensors(folder.path("w"));
  assert.deepEqual(file.metadata, { version: "1" });
  for (const { name, shape, read } of tensors) {
    assert.deepEqual(await file.read(name), { shape, data: await read() });
  }
});

Deno.test("a write that fails leaves the earlier file", async () => {
  using folder = scratchFolder();
  await Deno.writeTextFile(folder.path("w"), "earlier");
  await assert.rejects(
    writeSafetensors(folder.path("w"), [source("x", "F32", [2], Float32Array.of(1))], {}),
    /"x"/,
  );
  assert.deepEqual([folder.names(), await Deno.readTextFile(folder.path("w"))], [["w"], "earlier"]);
});

const x = { dtype: "F32", shape: [2], data_offsets: [0, 8] };
const ABSURD: [string, unknown, RegExp, bigint?][] = [
  ["an exabyte header", {}, /header claims/, 2n ** 60n],
  ["a header longer than the file", {}, /at least 1000008 bytes/, 1_000_000n],
  ["a header that is a list", [], /not a JSON object/],
  [
    "a terabyte tensor",
    { x: { ...x, shape: [2 ** 38], data_offsets: [0, 2 ** 40] } },
    /do not make a tensor/,
  ],
  [
    "a gigabyte tensor",
    { x: { ...x, shape: [2 ** 28], data_offsets: [0, 2 ** 30] } },
    /should have \d{10} bytes/,
  ],
  ["a negative size", { x: { ...x, shape: [-1, -2] } }, /do not make a tensor/],
  ["an unknown type", { x: { ...x, dtype: "constructor" } }, /do not make a tensor/],
  ["tensors that overlap", { x, y: x }, /overlap/],
  ["metadata that is not text", { __metadata__: { a: 1 }, x }, /metadata/],
];

for (const [name, header, message, claimed] of ABSURD) {
  Deno.test(`${name} is refused on opening`, async () => {
    using folder = scratchFolder();
    const bytes = new TextEncoder().encode(`length__${JSON.stringify(header)}8 bytes.`);
    new DataView(bytes.buffer).setBigUint64(0, claimed ?? BigInt(bytes.length - 16), true);
    await Deno.writeFile(folder.path("w"), bytes);
    const isRefusal = (error: unknown) => error instanceof FormatError && message.test(error.message);
    await assert.rejects(openSafetensors(folder.path("w")), isRefusal);
  });
}

Deno.test("a damaged file is refused clearly", () =>
  assertSurvivesDamage("same.safetensors", openSafetensors));
