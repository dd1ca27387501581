/** Divides the machine's cores and GPUs among the jobs. */
import { InputError } from "../../support/errors.ts";
import { backendAskedFor } from "../../tensor/backend.ts";
import { countCards } from "../../tensor/backends/cuda/driver.ts";

export interface Hardware {
  /** Runs at a time. */
  jobs: number;
  /** CPU threads for each. */
  threads: number;
  /** The GPUs, as `CUDA_VISIBLE_DEVICES` names them. */
  gpus: readonly string[];
}

function findGpus(): string[] {
  const count = backendAskedFor() === "wasm" ? 0 : countCards();
  const visible = Deno.env.get("CUDA_VISIBLE_DEVICES")?.split(",");
  return Array.from({ length: count }, (_, i) => visible?.[i].trim() ?? String(i));
}

/** The threads that `SCR_THREADS` asks for, if it does. */
export function threadsAskedFor(): number | undefined {
  const text = Deno.env.get("SCR_THREADS");
  if (!text) return undefined;
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InputError(`SCR_THREADS is "${text}", but must be a whole number, 1 or more.`);
}

/** Each job gets `SCR_THREADS` threads, else an equal share of the cores. */
export function localHardware(jobs: number): Hardware {
  if (!Number.isInteger(jobs) || jobs < 1) {
    throw new InputError(`jobs is ${jobs}, but must be a whole number, 1 or more.`);
  }
  const threads = threadsAskedFor() ?? Math.max(1, Math.floor(navigator.hardwareConcurrency / jobs));
  return { jobs, threads, gpus: findGpus() };
}

/** The environment that confines one job to its share. Jobs that share a GPU take its memory as they need it, and a
 * job that is alone takes the card with the most to spare. */
export function shareOf({ jobs, threads, gpus }: Hardware, job: number): Record<string, string> {
  return {
    SCR_THREADS: String(threads),
    ...gpus.length > 0 && jobs > 1 && { CUDA_VISIBLE_DEVICES: gpus[job % gpus.length] },
    ...gpus.length > 0 && jobs > gpus.length && { TF_FORCE_GPU_ALLOW_GROWTH: "true" },
  };
}
