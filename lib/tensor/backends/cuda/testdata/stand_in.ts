// A machine with a make-believe card: our stand-in for NVIDIA's driver and cuBLAS, and the real NVRTC.
import { delimiter, join } from "node:path";
import { findCompiler, readSources } from "../../../setup/compiler.ts";
import { condaEnvironment, findConda } from "../../../setup/conda.ts";
import { buildOnce, keyOf } from "../../../setup/store.ts";
import { runTool } from "../../../setup/tools.ts";
import { kernelSources } from "../program.ts";

export const canStandIn = Deno.build.os === "linux" && findConda() !== null && findCompiler() !== null;

/** A conda prefix with the real NVRTC and cuBLAS, and NVIDIA's headers. */
export function realCuda(): Promise<string> {
  const packages = ["cuda-version=13", "cuda-nvrtc", "libcublas-dev", "cuda-cudart-dev", "cuda-crt"];
  return condaEnvironment({ name: "cuda-for-tests", title: "NVIDIA's libraries and headers", packages });
}

/** Two folders: one with the driver, and one with the two libraries. */
export async function standIn(): Promise<{ driver: string; libraries: string }> {
  const prefix = await realCuda();
  const kernels = await kernelSources();
  const includes = Object.keys(kernels).map((name) => `#include "${name}"\n`).join("");
  const sources = { ...kernels, ...await readSources(import.meta.dirname!), "all_kernels.h": includes };
  const folder = await buildOnce(keyOf("cuda-stand-in", sources, prefix), async (folder) => {
    for (const [name, text] of Object.entries(sources)) await Deno.writeTextFile(join(folder, name), text);
    const headers = join(prefix, "targets", Deno.build.arch === "x86_64" ? "x86_64-linux" : "sbsa-linux", "include");
    const flags = ["-std=c++17", "-O3", "-fno-strict-aliasing", "-shared", "-fPIC", "-I", headers];
    await runTool(findCompiler()!, [...flags, "stand_in.cc", "threads.cc", "-o", "stand_in.so"], { cwd: folder, minutes: 10 });
    for (const name of ["driver", "libraries"]) await Deno.mkdir(join(folder, name));
    for (const name of ["driver/libcuda.so.1", "libraries/libcublas.so.13", "libraries/libcublasLt.so.13"]) {
      await Deno.symlink(join(folder, "stand_in.so"), join(folder, name));
    }
    await Deno.symlink(join(prefix, "lib", "libnvrtc.so.13"), join(folder, "libraries", "libnvrtc.so.13"));
  });
  return { driver: join(folder, "driver"), libraries: join(folder, "libraries") };
}

/** The variables under which a new process runs on the stand-in. stand_in.cc lists those that shape it. */
export async function onStandIn(more: Record<string, string> = {}): Promise<Record<string, string>> {
  const { driver, libraries } = await standIn();
  return {
    LD_LIBRARY_PATH: [driver, libraries, join(await realCuda(), "lib")].join(delimiter),
    CUDA_VISIBLE_DEVICES: "0",
    SCR_BACKEND: "cuda",
    SCR_CUDA_LIBRARIES: "",
    SCR_PRECISION: "",
    NO_COLOR: "1",
    ...more,
  };
}
