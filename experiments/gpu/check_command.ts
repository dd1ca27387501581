import type { Command } from "commander";
import { asPath, defineCommand, jsonFlag } from "../cli/command.ts";
import { printResult } from "../cli/output.ts";

interface Flags {
  python?: string;
  bench: boolean;
  json?: boolean;
}

export const checkGpu: Command = defineCommand(
  "check-gpu",
  "Check an NVIDIA card: its ops, short runs, resuming and speed.",
  [
    "",
    "--python python3",
  ],
)
  .option("--python <program>", "a Python with CUDA PyTorch, to time beside the kit", asPath)
  .option("--no-bench", "leave the benchmark out")
  .addOption(jsonFlag())
  .action(async (flags: Flags) => {
    const { checkCard, describeCheck } = await import("./check.ts");
    const report = await checkCard(flags);
    printResult(flags, report, describeCheck);
    if (!report.passed) Deno.exitCode = 1;
  });
