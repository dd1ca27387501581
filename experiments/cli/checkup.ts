/** What `doctor` looks at. It sets up the backend, and downloads nothing else. */
import { version } from "@tensorflow/tfjs";
import { DATASET_NAMES, isAtHand } from "../../lib/data/datasets.ts";
import { messageOf, SetupError } from "../../lib/support/errors.ts";
import { cachePath, exists } from "../../lib/support/files.ts";
import { kitVersion } from "../../lib/support/version.ts";
import {
  type Backend,
  backendAskedFor,
  CAN_HAVE_TENSORFLOW,
  startBackend,
} from "../../lib/tensor/backend.ts";
import { forgetFailure } from "../../lib/tensor/backends/tensorflow/failure.ts";
import { compilerCommand, findCompiler } from "../../lib/tensor/setup/compiler.ts";
import { findConda } from "../../lib/tensor/setup/conda.ts";
import { train } from "../../lib/training/train.ts";
import { note } from "./output.ts";
import { commandLine } from "./paths.ts";

export interface Checkup extends Omit<Backend, "warnings"> {
  /** A step that fails is an error. */
  step: "ok";
  versions: Record<string, string>;
  tools: Record<string, string | null>;
  cache: string;
  /** The datasets that need no download. */
  datasets: string[];
  /** Each thing that the kit does without, and how to get it. */
  missing: string[];
}

/** A backend can load and still lack a library that its ops need, so only real work shows that it is sound. */
async function takeStep({ backend, device }: Pick<Backend, "backend" | "device">): Promise<"ok"> {
  const out = await Deno.makeTempDir({ prefix: "scr-doctor-" });
  try {
    const { history } = await train({ preset: "smoke", epochs: 1, limit: 8, batchSize: 8, evalLimit: 1 }, {
      out,
    });
    if (history.length === 0) throw new Error("Its loss was not finite.");
    return "ok";
  } catch (error) {
    const remedy = device === "gpu" ? " CUDA_VISIBLE_DEVICES=-1 chooses the processor." : "";
    throw new SetupError(`A training step failed on the ${backend} backend. ${messageOf(error)}${remedy}`, {
      cause: error,
    });
  } finally {
    await Deno.remove(out, { recursive: true });
  }
}

export function versions(): Record<string, string> {
  return { "SCR Kit": kitVersion(), "Deno": Deno.version.deno, "TensorFlow.js": version.tfjs };
}

export async function checkUp(): Promise<Checkup> {
  if (backendAskedFor() !== "wasm") await forgetFailure();
  const { warnings: missing, ...backend } = await startBackend({ onStatus: note });
  const step = await takeStep(backend);
  const tools = { conda: findConda(), compiler: findCompiler() };
  if (backend.device === "cpu" && !backend.kernels && missing.length === 0) {
    missing.push(
      Deno.env.get("SCR_KERNELS") === "off"
        ? "The fused CPU kernels, because SCR_KERNELS is off. Unset it to train faster."
        : `The fused CPU kernels. They need a C++17 compiler: run \`${compilerCommand()}\`.`,
    );
  }
  if (CAN_HAVE_TENSORFLOW && backendAskedFor() === "wasm") {
    missing.push(
      "Native TensorFlow, because SCR_BACKEND is wasm. Unset it for a model that needs over 4 GB.",
    );
  }

  const datasets: string[] = [];
  const absent: string[] = [];
  for (const dataset of DATASET_NAMES) (await isAtHand({ dataset }) ? datasets : absent).push(dataset);
  const mirror = Deno.env.get("SCR_DATA");
  if (mirror && !await exists(mirror)) {
    missing.push(`${mirror}, which SCR_DATA names. Correct it, or unset it.`);
  }
  if (absent.length > 0) {
    missing.push(
      `The datasets ${absent.join(", ")}. Each is fetched on first use, or now by \`${
        commandLine("data", "NAME")
      }\`.`,
    );
  }

  return { ...backend, step, versions: versions(), tools, cache: cachePath(), datasets, missing };
}
