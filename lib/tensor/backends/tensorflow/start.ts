/** Sets up and starts the `tensorflow` backend. docs/setup.md describes the routes. */
import type { Backend } from "../../backend.ts";
import type { Reporter } from "../../setup/reporter.ts";
import { buildKernels, withoutKernelsWarning } from "../cpu/build.ts";
import { type KernelOptions, openKernels } from "../cpu/library.ts";
import { buildAdaptor, registerKernels } from "./adaptor.ts";
import { findOrInstallCompiler } from "./compile.ts";
import type { Installation } from "./routes.ts";

export interface TensorFlowOptions extends Reporter, KernelOptions {
  hasKernels: boolean;
  /** Whether TensorFlow itself is meant to use a GPU. */
  wantsGpu: boolean;
}

/** The paths of the two libraries that the fused kernels need, or null to do without them. */
async function kernelsFor(
  { library, origin }: Installation,
  options: TensorFlowOptions,
): Promise<{ kernels: string; adaptor: string } | null> {
  if (!options.hasKernels || !library || origin === "conda-forge (CUDA)") return null;
  try {
    const kernels = await buildKernels(() => findOrInstallCompiler(options), options);
    return { kernels, adaptor: await buildAdaptor(library, options) };
  } catch (error) {
    options.onWarning?.(withoutKernelsWarning(error, "slower"));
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
  const built = await kernelsFor(installation, options);
  const { loadNative, runKernel } = await import("./native.ts");
  // With our kernels TensorFlow's own ops are all small, and waking a pool costs more than they do.
  const { gpu } = await loadNative({ binding, wraps, threads: built ? 1 : options.threads });
  const kernels = built && !gpu ? openKernels(built.kernels, options) : null;
  if (kernels) {
    registerKernels(built!.adaptor, kernels);
    (await import("../cpu/fused.ts")).provideFusedKernels(runKernel);
  }
  if (options.wantsGpu && !gpu && origin !== "conda-forge") {
    options.onWarning?.(
      `The libtensorflow from ${origin} sees no GPU, so the kit runs on the CPU. It needs a CUDA build that ` +
        `suits the card and its driver: TF_CPP_MIN_LOG_LEVEL=0 shows what it lacks. ` +
        `CUDA_VISIBLE_DEVICES=-1 chooses the CPU.`,
    );
  }
  return {
    device: gpu ? "gpu" : "cpu",
    kernels: kernels !== null,
    precision: kernels?.precision ?? "float32",
    libtensorflow: { origin, version: library?.version ?? null },
  };
}
