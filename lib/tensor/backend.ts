/** Chooses, sets up and starts the backend that all tensors live on. docs/setup.md describes the routes. */
import { InputError, KitError, messageOf, SetupError } from "../support/errors.ts";
import { didYouMean } from "../support/suggest.ts";
import { buildKernels } from "./backends/tensorflow/build_kernels.ts";
import { wantsCuda } from "./setup/machine.ts";
import type { Reporter } from "./setup/reporter.ts";
import { install, type Installation, useNamedFolder } from "./backends/tensorflow/routes.ts";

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
  threads: number;
  /** Where libtensorflow came from and its version, if known. Null on the other backends. */
  libtensorflow: { origin: string; version: string | null } | null;
  /** What set-up had to do without, and how to get it. */
  warnings: string[];
}

export interface BackendOptions extends Reporter {
  /** CPU threads: by default `SCR_THREADS`, else one for each core. */
  threads?: number;
}

const HOW_TO_MEND = "Put micromamba, mamba or conda on the PATH, or set SCR_LIBTENSORFLOW to a folder with " +
  "TensorFlow's C library, and run the command again.";

function choiceOf<T extends string>(variable: string, choices: readonly T[]): T | null {
  const value = Deno.env.get(variable);
  if (!value) return null;
  if (choices.includes(value as T)) return value as T;
  throw new InputError(
    `${variable} is "${value}", but must be ${choices.join(" or ")}.${didYouMean(value, choices)}`,
  );
}

function threadCount(given: number | undefined): number {
  const value = given ?? (Deno.env.get("SCR_THREADS") || navigator.hardwareConcurrency);
  const threads = Number(value);
  if (Number.isInteger(threads) && threads >= 1 && threads <= 1024) return threads;
  const name = given === undefined ? "SCR_THREADS" : "The number of threads";
  throw new InputError(`${name} is "${value}", but must be a whole number from 1 to 1024.`);
}

/** The kernels only save time, so the kit goes on without them. */
async function kernelsFor({ library, origin }: Installation, reporter: Reporter): Promise<string | null> {
  const isWanted = choiceOf("SCR_KERNELS", ["on", "off"]) !== "off" && origin !== "conda-forge (CUDA)";
  if (!isWanted || !library) return null;
  try {
    return await buildKernels(library, reporter);
  } catch (error) {
    reporter.onWarning?.(
      `The fused CPU kernels could not be built, so training is slower. ${messageOf(error)}\n` +
        `Set CXX to a C++17 compiler, or SCR_KERNELS=off to stop trying.`,
    );
    return null;
  }
}

/** Native TensorFlow, or null where the kit is to run on WASM. */
async function findNative(reporter: Reporter): Promise<Installation | null> {
  const wanted = choiceOf("SCR_BACKEND", ["tensorflow", "wasm"]);
  if (wanted === "wasm") return null;
  choiceOf("SCR_INSTALLER", ["on", "off"]);
  const named = Deno.env.get("SCR_LIBTENSORFLOW");
  if (named) return useNamedFolder(named, reporter);
  try {
    return await install(reporter);
  } catch (error) {
    if (!(error instanceof KitError)) throw error;
    const why = `Native TensorFlow could not be set up.\n${error.message}\n`;
    if (wanted === "tensorflow") throw new SetupError(why + HOW_TO_MEND, { cause: error });
    reporter.onWarning?.(
      `${why}The kit runs on WebAssembly instead, which trains over ten times more slowly. ${HOW_TO_MEND} ` +
        `SCR_BACKEND=wasm stays on WebAssembly without this message.`,
    );
    return null;
  }
}

async function start(options: BackendOptions): Promise<Backend> {
  const threads = threadCount(options.threads);
  const warnings: string[] = [];
  const reporter: Reporter = {
    onStatus: options.onStatus,
    onWarning(message: string): void {
      warnings.push(message);
      options.onWarning?.(message);
    },
  };

  const native = await findNative(reporter);
  if (!native) {
    await (await import("./backends/wasm.ts")).loadWasm();
    return {
      backend: "wasm",
      device: "cpu",
      card: null,
      kernels: false,
      threads: 1,
      libtensorflow: null,
      warnings,
    };
  }
  const { binding, wraps, origin, library } = native;
  const files = { binding, wraps, threads, kernels: await kernelsFor(native, reporter) };
  const { gpu, kernels } = await (await import("./backends/tensorflow/native.ts")).loadNative(files);
  if (kernels) await import("./backends/tensorflow/fused.ts");
  if (!gpu && origin !== "conda-forge" && await wantsCuda()) {
    reporter.onWarning?.(
      `The libtensorflow from ${origin} sees no GPU, so the kit runs on the CPU. It needs a CUDA build that ` +
        `suits the card and its driver: TF_CPP_MIN_LOG_LEVEL=0 shows what it lacks. ` +
        `CUDA_VISIBLE_DEVICES=-1 chooses the CPU.`,
    );
  }
  const libtensorflow = { origin, version: library?.version ?? null };
  return {
    backend: "tensorflow",
    device: gpu ? "gpu" : "cpu",
    card: null,
    kernels,
    threads,
    libtensorflow,
    warnings,
  };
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
