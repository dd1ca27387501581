import { join } from "node:path";

export interface Scratch extends Disposable {
  /** A path in the folder, or the folder's own. */
  path(...parts: string[]): string;
  names(): string[];
}

/** An empty folder that is removed when its `using` ends. */
export function scratchFolder(): Scratch {
  const folder = Deno.makeTempDirSync({ prefix: "scr-test-" });
  return {
    path: (...parts) => join(folder, ...parts),
    names: () => [...Deno.readDirSync(folder)].map(({ name }) => name).sort(),
    [Symbol.dispose]: () => Deno.removeSync(folder, { recursive: true }),
  };
}
