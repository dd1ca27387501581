/** What this machine has, found without starting any program. */
import { cpus } from "node:os";
import { exists } from "../../support/files.ts";

/** The processor's model and features: what decides whether code built with `-march=native` runs here. */
export async function processorIdentity(): Promise<string[]> {
  const first = (await Deno.readTextFile("/proc/cpuinfo").catch(() => "")).split("\n\n")[0];
  const lines = first.match(/^(vendor_id|cpu family|model|model name|flags|Features|CPU part)\s*:.*$/gm);
  return lines ?? [cpus()[0]?.model ?? ""];
}

/**
 * Whether to take the CUDA build: where an NVIDIA GPU is visible, or as conda's own `CONDA_OVERRIDE_CUDA`
 * says. That lets a cluster's login node install for its GPU nodes.
 */
export async function wantsCuda(): Promise<boolean> {
  const override = Deno.env.get("CONDA_OVERRIDE_CUDA");
  if (override !== undefined) return override !== "";
  if (["", "-1", "NoDevFiles"].includes(Deno.env.get("CUDA_VISIBLE_DEVICES") ?? "all")) return false;
  return await exists("/dev/nvidiactl") || await exists("/usr/lib/wsl/lib/libcuda.so.1");
}
