import type { Command } from "commander";
import { defineCommand, jsonFlag, threadsFlag } from "./cli/command.ts";
import { aligned, printResult, REPORT } from "./cli/output.ts";

export const doctor: Command = defineCommand("doctor", "Set up, then show what works and what is missing.", [
  "",
])
  .addOption(threadsFlag())
  .addOption(jsonFlag())
  .action(async (flags: { json?: boolean }) => {
    const { startBackend } = await import("../lib/tensor/backend.ts");
    const backend = await startBackend(REPORT);
    printResult(flags, backend, () => aligned([["backend", backend.backend], ["device", backend.device]]));
  });
