/** What this machine has, found without starting any program. */
import { cpus } from "node:os";
import { InputError } from "../../support/errors.ts";
import { exists } from "../../support/files.ts";

/** The processor's model and features: what decides whether code built with `-march=native` runs here. */
export async function processorIdentity(): Promise<string[]> {
  const first = (await Deno.readTextFile("/proc/cpuinfo").catch(() => "")).split("\n\n")[0];
  const lines = first.match(/^(vendor_id|cpu family|model|model name|flags|Features|CPU part)\s*:.*$/gm);
  return lines ?? [cpus()[0]?.model ?? ""];
}

/** The version in conda's own `CONDA_OVERRIDE_CUDA`, by which a cluster's login node installs for its GPU nodes. */
export function cudaOverride(): [major: number, minor: number] | null {
  const text = Deno.env.get("CONDA_OVERRIDE_CUDA");
  if (!text) return null;
  const [, major, minor = 0] = /^(\d+)(?:\.(\d+))?/.exec(text) ?? [];
  if (major) return [Number(major), Number(minor)];
  throw new InputError(`CONDA_OVERRIDE_CUDA is "${text}", but must be a CUDA version, such as 12.6.`);
}

/** Whether to take TensorFlow's CUDA build: where an NVIDIA GPU is visible, or as `CONDA_OVERRIDE_CUDA` says. */
export async function wantsCuda(): Promise<boolean> {
  const override = Deno.env.get("CONDA_OVERRIDE_CUDA");
  if (override !== undefined) return override !== "";
  if (["", "-1", "NoDevFiles"].includes(Deno.env.get("CUDA_VISIBLE_DEVICES") ?? "all")) return false;
  return await exists("/dev/nvidiactl") || await exists("/usr/lib/wsl/lib/libcuda.so.1");
}
