import { existsSync } from "node:fs";
import { join } from "node:path";
import { INSTALLATION } from "./paths.ts";

/** The kit's version. A checkout has it in deno.json, which a package lacks. */
export function kitVersion(): string {
  const manifest = ["deno.json", "package.json"].map((name) => join(INSTALLATION, name)).find(existsSync)!;
  return JSON.parse(Deno.readTextFileSync(manifest)).version;
}
