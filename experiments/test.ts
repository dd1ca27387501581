import type { Command } from "commander";
import { resolve } from "node:path";
import { InputError } from "../lib/support/errors.ts";
import type { Backend } from "../lib/tensor/backend.ts";
import { asCount, defineCommand } from "./cli/command.ts";
import { print, REPORT } from "./cli/output.ts";
import { INSTALLATION } from "./cli/paths.ts";

/** The tests run in the installation's folder. They choose their own presets, and install nothing. */
function prepareEnvironment({ backend, kernels }: Backend): void {
  for (const name of ["SCR_DATA", "SCR_CACHE", "SCR_LIBTENSORFLOW"]) {
    const path = Deno.env.get(name);
    if (path) Deno.env.set(name, resolve(path));
  }
  Deno.env.delete("SCR_PRESET");
  Deno.env.set("SCR_INSTALLER", "off");
  if (backend === "wasm") Deno.env.set("SCR_BACKEND", backend);
  if (!kernels) Deno.env.set("SCR_KERNELS", "off");
}

export const test: Command = defineCommand("test", "Set up, then run the tests.", [
  "",
  "lib/data --filter CSV",
])
  .argument("[paths...]", "test files or folders (default: all)")
  .option("--filter <text>", "run only the tests whose names hold this text")
  .option("--jobs <n>", "test files to run at a time", asCount, Math.min(navigator.hardwareConcurrency, 4))
  .action(async (paths: string[], { filter, jobs }: { filter?: string; jobs: number }) => {
    const { describeSkips, describeTally, findTests, runTests } = await import("./cli/suite.ts");
    const { startBackend } = await import("../lib/tensor/backend.ts");
    const files = findTests(paths.length > 0 ? paths : [INSTALLATION]);
    if (files.length === 0) {
      throw new InputError(
        "There are no test files here. They come with a clone of the kit, beside the source.",
      );
    }
    // Most tests compare exact results on the processor. SCR_BACKEND=cuda runs them on the card, in float32.
    if (Deno.env.get("SCR_BACKEND") !== "cuda") Deno.env.set("CUDA_VISIBLE_DEVICES", "-1");
    Deno.env.set("SCR_PRECISION", "float32");
    prepareEnvironment(await startBackend(REPORT));
    // Files that run side by side share the cores, since a thread that waits for a busy core spins.
    const { localHardware } = await import("../lib/study/running/hardware.ts");
    Deno.env.set("SCR_THREADS", String(localHardware(Math.min(jobs, files.length)).threads));
    const { total, skips } = await runTests(files, jobs, filter);
    print([...describeSkips(skips), describeTally(total)].join("\n"));
    if (total.failed > 0) Deno.exitCode = 1;
  });
