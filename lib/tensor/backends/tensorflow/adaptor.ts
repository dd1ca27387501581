/** Makes TensorFlow a host of the fused CPU kernels: `adaptor/` registers each kernel as one of its ops. */
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { SetupError } from "../../../support/errors.ts";
import { readSources } from "../../setup/compiler.ts";
import type { Reporter } from "../../setup/reporter.ts";
import { buildOnce, keyOf } from "../../setup/store.ts";
import { SOURCE_FOLDER } from "../cpu/build.ts";
import type { KernelLibrary } from "../cpu/library.ts";
import { compile } from "./compile.ts";
import type { Library } from "./library.ts";

const FLAGS = ["-std=c++17", "-O2", "-fPIC", "-shared", "-pthread"];
const OUTPUT = "adaptor.so";

/** The path of the adaptor for `library`, compiled on first use. */
export async function buildAdaptor(library: Library, reporter: Reporter): Promise<string> {
  const sources = {
    ...await readSources(fileURLToPath(new URL("./adaptor/", import.meta.url))),
    "host.h": await Deno.readTextFile(join(SOURCE_FOLDER, "host.h")),
  };
  const folder = await buildOnce(
    keyOf("adaptor", sources, FLAGS, library),
    (folder) => compile({ sources, flags: FLAGS, library, folder, output: OUTPUT }, reporter),
    reporter,
  );
  return join(folder, OUTPUT);
}

export function registerKernels(adaptor: string, { symbols: kernels }: KernelLibrary): void {
  const { symbols } = Deno.dlopen(adaptor, {
    scr_register: { parameters: ["pointer", "pointer"], result: "pointer" },
  });
  const failure = symbols.scr_register(kernels.addressOfKernel, kernels.addressOfRun);
  if (failure) {
    throw new SetupError(`TensorFlow refused a kernel: ${Deno.UnsafePointerView.getCString(failure)}`);
  }
}
