import { InputError } from "../support/errors.ts";

/** A run, as its folder or its checkpoint, or as what `train` or `readResults` gave. */
export type RunPath = string | { readonly folder: string };

export function pathOf(run: RunPath): string {
  const path = typeof run === "string" ? run : run?.folder;
  if (typeof path === "string") return path;
  const hint = run instanceof Promise ? " This is a promise: put await before it." : "";
  throw new InputError(
    `Expected a run: its folder, such as "results/quickstart", or what train gave.${hint}`,
  );
}
