/** What tests of whole runs share. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { readPredictions } from "../../store/folder.ts";
import { openSafetensors } from "../../tensor/files/safetensors.ts";
import { train } from "../train.ts";

/** A temporary folder that goes away with `using`. */
export function scratch(): Disposable & { at(...parts: string[]): string } {
  const root = Deno.makeTempDirSync();
  return {
    at: (...parts) => join(root, ...parts),
    [Symbol.dispose]: () => Deno.removeSync(root, { recursive: true }),
  };
}

/** Every weight and mask in a run's checkpoint. */
export async function tensorsIn(folder: string): Promise<Record<string, unknown>> {
  using file = await openSafetensors(join(folder, "checkpoint.safetensors"));
  const tensors: Record<string, unknown> = {};
  for (const name of file.shapes.keys()) if (name.includes("/")) tensors[name] = await file.read(name);
  return tensors;
}

/** Each file's bytes, to show that nothing changed. */
export function contentsOf(folder: string): Record<string, Uint8Array> {
  const names = [...Deno.readDirSync(folder)].map(({ name }) => name).filter((name) => name !== ".lock");
  return Object.fromEntries(names.map((name) => [name, Deno.readFileSync(join(folder, name))]));
}

/** All of a run that must not depend on whether it was stopped. */
export async function resultOf({ folder, record, history }) {
  const timeless = history.map((epoch) => ({ ...epoch, seconds: 0 }));
  return [record.scores, record.sparsity, timeless, await readPredictions(folder), await tensorsIn(folder)];
}

/** Trains until `isDue` holds for an event, and expects to be interrupted. */
export function stopAt(settings, out, isDue) {
  const controller = new AbortController();
  const onEvent = (event) => isDue(event) && controller.abort();
  return assert.rejects(train(settings, { out, onEvent, signal: controller.signal }), {
    name: "Interrupted",
  });
}
