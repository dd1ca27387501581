/** The kernels in `kernels/`: what each declares, and their machine code, which is compiled once for each card. */
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readSources, type Sources } from "../../setup/compiler.ts";
import type { Reporter } from "../../setup/reporter.ts";
import { buildOnce, keyOf } from "../../setup/store.ts";
import type { Driver } from "./driver.ts";
import { cString, written } from "./ffi.ts";
import type { Nvrtc } from "./nvrtc.ts";

/** As in `kernels/common.cuh`. */
export const BLOCK = 256, LANES = 32;
const JOBS_PER_BLOCK: Readonly<Record<string, number>> = { thread: BLOCK, warp: BLOCK / LANES, block: 1 };

export interface Kernel {
  readonly handle: number;
  readonly jobsPerBlock: number;
  /** For each parameter after the count of jobs, whether it is a float, and not an integer or an address. */
  readonly isFloat: readonly boolean[];
}

export interface Program {
  /** Changes with the sources, the compiler and the architecture. */
  readonly key: string;
  readonly kernels: ReadonlyMap<string, Kernel>;
  /** The value of each member of an enum, by a name such as `Map.Exp`. */
  readonly codes: ReadonlyMap<string, number>;
}

export function kernelSources(): Promise<Sources> {
  return readSources(fileURLToPath(new URL("./kernels/", import.meta.url)));
}

/** Loads the kernels onto the present card. */
export async function loadProgram(
  driver: Driver,
  nvrtc: Nvrtc,
  architecture: number,
  reporter: Reporter,
): Promise<Program> {
  const sources = await kernelSources();
  const key = keyOf("cuda-kernels", sources, nvrtc.version, architecture);
  const folder = await buildOnce(key, async (folder) => {
    reporter.onStatus?.("Compiling the kernels for this card (once)");
    await Deno.writeFile(join(folder, "kernels.cubin"), nvrtc.compile(sources, architecture));
  }, reporter);
  const cubin = await Deno.readFile(join(folder, "kernels.cubin"));
  const module = written((out) => driver.cuModuleLoadData(out, cubin));

  const text = Object.values(sources).join("\n");
  const kernels = new Map<string, Kernel>();
  for (const [, job, name, parameters] of text.matchAll(/^KERNEL\((\w+), (\w+), ([^)]*)\)/gm)) {
    kernels.set(name, {
      handle: written((out) => driver.cuModuleGetFunction(out, module, cString(name))),
      jobsPerBlock: JOBS_PER_BLOCK[job],
      isFloat: parameters.split(",").map((parameter) => /^\s*float \w+$/.test(parameter)),
    });
  }
  const codes = new Map<string, number>();
  for (const [, name, members] of text.matchAll(/^enum class (\w+) \{([^}]*)\}/gm)) {
    members.split(",").forEach((member, code) => codes.set(`${name}.${member.trim()}`, code));
  }
  return { key, kernels, codes };
}
