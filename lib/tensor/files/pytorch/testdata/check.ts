/** What the tests of both weight formats share. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { FormatError } from "../../../../support/errors.ts";
import { Random } from "../../../../support/random.ts";
import { scratchFolder } from "../../../../support/testdata/scratch.ts";
import type { WeightFile } from "../../weight_file.ts";
import expected from "./expected.json" with { type: "json" };

export const fixture = (name: string): string => join(import.meta.dirname!, name);

export async function readAll(file: WeightFile): Promise<Record<string, { shape: number[]; values: number[] }>> {
  const read = async (name: string) => {
    const { shape, data } = await file.read(name);
    return [name, { shape, values: [...data] }];
  };
  return Object.fromEntries(await Promise.all([...file.shapes.keys()].map(read)));
}

export async function assertHoldsExpected(file: WeightFile): Promise<void> {
  assert.deepEqual(await readAll(file), expected);
}

/** A copy that is cut short must be refused. One with changed bytes may be read, or refused with a FormatError. */
export async function assertSurvivesDamage(name: string, open: (path: string) => Promise<WeightFile>): Promise<void> {
  using folder = scratchFolder();
  const [whole, random] = [await Deno.readFile(fixture(name)), new Random(name)];
  const load = async (bytes: Uint8Array) => {
    Deno.writeFileSync(folder.path(name), bytes);
    using file = await open(folder.path(name));
    await readAll(file);
  };
  for (let length = whole.length - 1; length >= 0; length -= 23) {
    await assert.rejects(load(whole.subarray(0, length)), FormatError);
  }
  for (let trial = 0; trial < 300; trial++) {
    const bytes = whole.slice();
    for (let i = 0; i <= trial % 3; i++) bytes[random.integer(0, bytes.length - 1)] = random.integer(0, 255);
    await load(bytes).catch((error) => assert.ok(error instanceof FormatError, error));
  }
}
