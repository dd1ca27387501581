/** Chooses, sets up and starts the backend that all tensors live on. docs/setup.md describes the routes. */
import { InputError, KitError, SetupError } from "../support/errors.ts";
import { didYouMean } from "../support/suggest.ts";
import { KernelMismatch, NoCard, openDriver } from "./backends/cuda/driver.ts";
import { forgetFailure, hasFailedBefore, rememberFailure } from "./backends/tensorflow/failure.ts";
import { install, type Installation, useNamedFolder } from "./backends/tensorflow/routes.ts";
import { startTensorFlow } from "./backends/tensorflow/start.ts";
import { findCompiler } from "./setup/compiler.ts";
import { findConda } from "./setup/conda.ts";
import { cudaOverride, wantsCuda } from "./setup/machine.ts";
import type { Reporter } from "./setup/reporter.ts";

/** How large matrix products are taken: exactly, in a card's TF32, or in a processor's 16-bit integers. */
export const PRECISIONS = ["float32", "tf32", "int16"] as const;
export type Precision = typeof PRECISIONS[number];

/** An NVIDIA card, as the `cuda` backend uses it. */
export interface Card {
  name: string;
  /** The newest CUDA version that its driver supports, after the driver's own version if that is known. */
  driver: string;
  /** That of the matrix products. All else is float32. */
  precision: "tf32" | "float32";
}

/** The backend in use. */
export interface Backend {
  backend: "cuda" | "tensorflow" | "wasm";
  device: "cpu" | "gpu";
  /** Null unless the backend is `cuda`. */
  card: Card | null;
  /** Whether the kit's fused kernels are loaded. */
  kernels: boolean;
  precision: Precision;
  threads: number;
  /** Where libtensorflow came from and its version, if known. Null on the other backends. */
  libtensorflow: { origin: string; version: string | null } | null;
  /** Which NVRTC and cuBLAS the `cuda` backend uses. Null on the others. */
  cudaLibraries: string | null;
  /** What set-up had to do without, and how to get it. */
  warnings: string[];
}

export interface BackendOptions extends Reporter {
  /** CPU threads: by default `SCR_THREADS`, else one for each core. */
  threads?: number;
}

const HOW_TO_MEND = "Put micromamba, mamba or conda on the PATH, or set SCR_LIBTENSORFLOW to a folder with " +
  "TensorFlow's C library";

/** conda-forge has no libtensorflow for Windows, and the installer's could not run the fused kernels. */
export const CAN_HAVE_TENSORFLOW: boolean = Deno.build.os !== "windows";

function choiceOf<T extends string>(variable: string, choices: readonly T[]): T | null {
  const value = Deno.env.get(variable);
  if (!value) return null;
  if (choices.includes(value as T)) return value as T;
  throw new InputError(
    `${variable} is "${value}", but must be ${
      new Intl.ListFormat("en-GB", { type: "disjunction" }).format(choices)
    }.${didYouMean(value, choices)}`,
  );
}

function threadCount(given: number | undefined): number {
  const value = given ?? (Deno.env.get("SCR_THREADS") || navigator.hardwareConcurrency);
  const threads = Number(value);
  if (Number.isInteger(threads) && threads >= 1 && threads <= 1024) return threads;
  const name = given === undefined ? "SCR_THREADS" : "The number of threads";
  throw new InputError(`${name} is "${value}", but must be a whole number from 1 to 1024.`);
}

/** The backend that `SCR_BACKEND` insists on, if it does. */
export function backendAskedFor(): Backend["backend"] | null {
  return choiceOf("SCR_BACKEND", ["cuda", "tensorflow", "wasm"]);
}

/** Each device has one faster precision, which it uses wherever it can unless float32 is asked for. */
function isExactAskedFor(): boolean {
  return choiceOf("SCR_PRECISION", PRECISIONS) === "float32";
}

/** The card, or null where the kit is to run on the processor. Unless `isRequired`, having no card is no fault. */
async function findCard(
  isRequired: boolean,
  hasKernels: boolean,
  reporter: Reporter,
): Promise<{ card: Card; cudaLibraries: string } | null> {
  const precision = isExactAskedFor() ? "float32" : null;
  const override = cudaOverride();
  try {
    const driver = openDriver();
    return await (await import("./backends/cuda/start.ts")).startCuda(driver, {
      ...reporter,
      precision,
      hasKernels,
    });
  } catch (error) {
    if (isRequired || !(error instanceof SetupError) || error instanceof KernelMismatch) throw error;
    if (!(error instanceof NoCard)) {
      reporter.onWarning?.(
        `The GPU cannot be used, so the kit runs on the CPU. ${error.message}\n` +
          `Mend that and run the command again, or set CUDA_VISIBLE_DEVICES=-1 to stop trying.`,
      );
    } else if (override) {
      await (await import("./backends/cuda/libraries.ts")).installForOtherNodes(override, reporter);
    }
    return null;
  }
}

/** Native TensorFlow, or null where the kit is to run on WASM. */
async function findNative(
  isRequired: boolean,
  wantsGpu: boolean,
  reporter: Reporter,
): Promise<Installation | null> {
  choiceOf("SCR_INSTALLER", ["on", "off"]);
  const named = Deno.env.get("SCR_LIBTENSORFLOW");
  if (!CAN_HAVE_TENSORFLOW) {
    if (!isRequired && !named) return null;
    const variable = named ? "SCR_LIBTENSORFLOW" : "SCR_BACKEND";
    throw new SetupError(`The kit has no native TensorFlow on Windows. Unset ${variable}, or use WSL 2.`);
  }
  if (named) return useNamedFolder(named, reporter);
  if (!isRequired && await hasFailedBefore()) return null;
  try {
    const installation = await install(reporter, wantsGpu);
    await forgetFailure();
    return installation;
  } catch (error) {
    if (!(error instanceof KitError)) throw error;
    const why = `Native TensorFlow could not be set up.\n${error.message}\n`;
    if (isRequired) {
      throw new SetupError(`${why}${HOW_TO_MEND}, and run the command again.`, { cause: error });
    }
    await rememberFailure();
    reporter.onWarning?.(
      `${why}The kit uses its WebAssembly backend instead, which holds at most 4 GB of tensors. ` +
        `A larger model needs TensorFlow. ${HOW_TO_MEND}. The command doctor tries these routes again.`,
    );
    return null;
  }
}

function wantsKernels(): boolean {
  return choiceOf("SCR_KERNELS", ["on", "off"]) !== "off";
}

/** Whether a start on the processor is likely to have the fused kernels. It builds nothing. */
export function expectsKernels(): boolean {
  const canInstallCompiler = CAN_HAVE_TENSORFLOW && backendAskedFor() !== "wasm" && findConda() !== null;
  return wantsKernels() && (findCompiler() !== null || canInstallCompiler);
}

/** Whether a card, if there is one, is to be used by the `cuda` backend. */
export function prefersCuda(): boolean {
  const asked = backendAskedFor();
  if (asked) return asked === "cuda";
  return !Deno.env.get("SCR_LIBTENSORFLOW") && Deno.env.get("CONDA_OVERRIDE_CUDA") !== "";
}

async function start(options: BackendOptions): Promise<Backend> {
  const threads = threadCount(options.threads);
  const asked = backendAskedFor();
  const hasKernels = wantsKernels();
  const warnings: string[] = [];
  const reporter: Reporter = {
    onStatus: options.onStatus,
    onWarning(message: string): void {
      warnings.push(message);
      options.onWarning?.(message);
    },
  };
  const common = { card: null, threads, libtensorflow: null, cudaLibraries: null, warnings };

  const cuda = prefersCuda() && await findCard(asked === "cuda", hasKernels, reporter);
  if (cuda) {
    const { precision } = cuda.card;
    return { backend: "cuda", device: "gpu", kernels: hasKernels, precision, ...common, ...cuda };
  }

  const wantsGpu = !prefersCuda() && await wantsCuda();
  const native = asked !== "wasm" && await findNative(asked === "tensorflow", wantsGpu, reporter);
  const wanted = { ...reporter, threads, hasKernels, wantsRounding: !isExactAskedFor() };
  if (native) {
    return { backend: "tensorflow", ...common, ...await startTensorFlow(native, { ...wanted, wantsGpu }) };
  }
  const { startWasm } = await import("./backends/wasm/start.ts");
  return { backend: "wasm", device: "cpu", ...common, ...await startWasm(wanted) };
}

let started: Promise<Backend> | undefined;

/**
 * Starts the fastest backend that works here, installing it into the cache on first use. A process has one
 * backend: later calls return the first call's, whatever their options.
 *
 * ```ts
 * const { backend, device } = await startBackend({ onStatus: console.error });
 * ```
 */
export function startBackend(options: BackendOptions = {}): Promise<Backend> {
  return started ??= start(options).catch((error) => {
    started = undefined;
    throw error;
  });
}
