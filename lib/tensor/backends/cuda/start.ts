/** Starts the `cuda` backend: the card, NVIDIA's libraries, our kernels, and their check. See docs/gpu.md. */
import * as tf from "@tensorflow/tfjs";
import { kitVersion } from "../../../support/version.ts";
import type { Card } from "../../backend.ts";
import { provideKernels } from "../../kernels.ts";
import type { Reporter } from "../../setup/reporter.ts";
import { buildOnce, keyOf } from "../../setup/store.ts";
import { Blas } from "./blas.ts";
import { chooseCard, describeDriver, KernelMismatch, type OpenDriver } from "./driver.ts";
import { fusedKernels } from "./fused.ts";
import { Gpu } from "./gpu.ts";
import { findLibraries } from "./libraries.ts";
import { loadProgram } from "./program.ts";
import { Queue } from "./queue.ts";
import { registerOps } from "./register.ts";

/** The first architecture with TF32. */
const AMPERE = 80;

export interface CudaOptions extends Reporter {
  /** By default TF32, where the card has it. */
  precision: Card["precision"] | null;
  hasKernels: boolean;
}

/** Once for each card, driver, set of libraries and version of the kernels. */
async function checkOnce(gpu: Gpu, card: Card, libraries: string, reporter: Reporter): Promise<void> {
  await buildOnce(keyOf("cuda-checked", card, libraries, gpu.program.key, kitVersion()), async () => {
    reporter.onStatus?.(`Checking each kernel on the ${card.name} (once)`);
    const { compareKernels } = await import("./check/compare.ts");
    const wrong = (await compareKernels(gpu, card.precision)).filter(({ agrees }) => !agrees);
    if (wrong.length === 0) return;
    throw new KernelMismatch(
      `On the ${card.name} (driver ${card.driver}; ${libraries}), these kernels do not match their portable ` +
        `definitions: ${
          wrong.map(({ name, error }) => `"${name}" by ${error.toPrecision(2)}`).join(", ")
        }. ` +
        `Please report this. CUDA_VISIBLE_DEVICES=-1 chooses the processor.`,
    );
  }, reporter);
}

/** Gives the card, and where its libraries came from. */
export async function startCuda(
  { driver, version, cards }: OpenDriver,
  options: CudaOptions,
): Promise<{ card: Card; cudaLibraries: string }> {
  const { name, architecture } = chooseCard(driver, cards);
  const precision = architecture >= AMPERE ? options.precision ?? "tf32" : "float32";
  const card = { name, driver: await describeDriver(version), precision };
  const { nvrtc, blas, origin } = await findLibraries(version, architecture, options);
  const libraries = `NVRTC ${nvrtc.version} and cuBLAS, from ${origin}`;
  const program = await loadProgram(driver, nvrtc, architecture, options);

  const queue = new Queue(driver);
  const gpu = new Gpu(queue, new Blas(blas, queue), program);
  tf.registerBackend("cuda", () => gpu, 4);
  registerOps(gpu);
  provideKernels("cuda", fusedKernels(gpu));
  await tf.setBackend("cuda");
  await checkOnce(gpu, card, libraries, options);
  gpu.blas.setPrecision(precision);
  if (!options.hasKernels) provideKernels("cuda", {});
  return { card, cudaLibraries: libraries };
}
