/** Sets up and starts the `tensorflow` backend. docs/setup.md describes the routes. */
import { messageOf } from "../../../support/errors.ts";
import type { Backend } from "../../backend.ts";
import type { Reporter } from "../../setup/reporter.ts";
import { buildKernels } from "./build_kernels.ts";
import type { Installation } from "./routes.ts";

export interface TensorFlowOptions extends Reporter {
  threads: number;
  hasKernels: boolean;
  wantsRounding: boolean;
  /** Whether TensorFlow itself is meant to use a GPU. */
  wantsGpu: boolean;
}

/** The kernels only save time, so the kit goes on without them. */
async function kernelsFor(
  { library, origin }: Installation,
  options: TensorFlowOptions,
): Promise<string | null> {
  if (!options.hasKernels || !library || origin === "conda-forge (CUDA)") return null;
  try {
    return await buildKernels(library, options);
  } catch (error) {
    options.onWarning?.(
      `The fused CPU kernels could not be built, so training is slower. ${messageOf(error)}\n` +
        `Set CXX to a C++17 compiler, or SCR_KERNELS=off to stop trying.`,
    );
    return null;
  }
}

/** TensorFlow compiles some GPU kernels as it runs, with the `bin/ptxas` and `nvvm/libdevice` in this folder. */
function nameCudaFolder(folder: string): void {
  const flags = Deno.env.get("XLA_FLAGS") ?? "";
  if (flags.includes("--xla_gpu_cuda_data_dir")) return;
  Deno.env.set("XLA_FLAGS", `${flags} --xla_gpu_cuda_data_dir="${folder}"`.trim());
}

export async function startTensorFlow(
  installation: Installation,
  options: TensorFlowOptions,
): Promise<Pick<Backend, "device" | "kernels" | "precision" | "libtensorflow">> {
  const { binding, wraps, origin, library } = installation;
  if (origin === "conda-forge (CUDA)") nameCudaFolder(library!.folder);
  const files = {
    binding,
    wraps,
    threads: options.threads,
    wantsRounding: options.wantsRounding,
    kernels: await kernelsFor(installation, options),
  };
  const { gpu, kernels, isRounded } = await (await import("./native.ts")).loadNative(files);
  if (kernels) await import("./fused.ts");
  if (options.wantsGpu && !gpu && origin !== "conda-forge") {
    options.onWarning?.(
      `The libtensorflow from ${origin} sees no GPU, so the kit runs on the CPU. It needs a CUDA build that ` +
        `suits the card and its driver: TF_CPP_MIN_LOG_LEVEL=0 shows what it lacks. ` +
        `CUDA_VISIBLE_DEVICES=-1 chooses the CPU.`,
    );
  }
  return {
    device: gpu ? "gpu" : "cpu",
    kernels,
    precision: isRounded ? "int16" : "float32",
    libtensorflow: { origin, version: library?.version ?? null },
  };
}
