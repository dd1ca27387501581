/** Where the npm package with the native binding's sources and installer lies. The kit only reads it. */
import manifest from "@tensorflow/tfjs-node-gpu/package.json" with { type: "json" };
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

export const PACKAGE_VERSION: string = manifest.version;

export function packageFolder(): string {
  return dirname(fileURLToPath(import.meta.resolve("@tensorflow/tfjs-node-gpu/package.json")));
}
