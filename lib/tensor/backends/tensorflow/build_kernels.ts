/** The kit's fused CPU kernels, compiled for this very processor. */
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { compile, readSources } from "../../setup/compiler.ts";
import type { Library } from "./library.ts";
import { processorIdentity } from "../../setup/machine.ts";
import type { Reporter } from "../../setup/reporter.ts";
import { buildOnce, keyOf } from "../../setup/store.ts";

const FLAGS = [
  "-std=c++17",
  "-O3",
  Deno.build.arch === "aarch64" ? "-mcpu=native" : "-march=native",
  "-fno-math-errno",
  "-ffp-contract=fast",
  "-fPIC",
  "-shared",
  "-pthread",
];
const OUTPUT = "kernels.so";

/**
 * The path of the kernels' library, compiled on first use. It is built again when a source changes, and
 * for each kind of processor, because a cluster's unlike nodes share one cache.
 */
export async function buildKernels(
  library: Library,
  reporter: Reporter = {},
  sourceFolder: string = fileURLToPath(new URL("./kernels/", import.meta.url)),
): Promise<string> {
  const sources = await readSources(sourceFolder);
  const flags = [...FLAGS, ...Deno.env.get("SCR_KERNEL_FLAGS")?.match(/\S+/g) ?? []];
  const key = keyOf("kernels", sources, flags, library, await processorIdentity());
  const folder = await buildOnce(key, async (folder) => {
    reporter.onStatus?.("Compiling the fused CPU kernels (once)");
    await compile({ sources, flags, library, folder, output: OUTPUT }, reporter);
  }, reporter);
  return join(folder, OUTPUT);
}
