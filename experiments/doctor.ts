import type { Command } from "commander";
import { defineCommand, jsonFlag, threadsFlag } from "./cli/command.ts";
import type { Checkup } from "./cli/checkup.ts";
import { aligned, printResult } from "./cli/output.ts";

function describeKernels({ kernels, backend }: Checkup): string {
  if (!kernels) return "no";
  return backend === "wasm" ? "yes, as native code on WebAssembly's memory" : "yes";
}

function describe(report: Checkup): string[] {
  const { card, libtensorflow: library, tools, missing } = report;
  return [
    ...aligned([
      ["backend", report.backend],
      ["device", report.device],
      ...card ? [["card", card.name], ["driver", card.driver]] : [],
      ["precision", report.precision],
      ["threads", String(report.threads)],
      ["fused kernels", describeKernels(report)],
      report.cudaLibraries
        ? ["libraries", report.cudaLibraries]
        : ["libtensorflow", library ? `${library.version ?? "prebuilt"}, from ${library.origin}` : "none"],
      ["training step", report.step],
      ...Object.entries(report.versions),
      ...Object.entries(tools).map(([name, path]) => [name, path ?? "none on the PATH"]),
      ["cache", report.cache],
      ["datasets here", report.datasets.join(", ")],
    ]),
    ...missing.length > 0 ? ["\nMissing:", ...missing.map((line) => `- ${line}`)] : ["\nNothing is missing."],
  ];
}

export const doctor: Command = defineCommand(
  "doctor",
  "Set up, take a training step, then show what works and what is missing.",
  [
    "",
  ],
)
  .addOption(threadsFlag())
  .addOption(jsonFlag())
  .action(async (flags: { json?: boolean }) => {
    const { checkUp } = await import("./cli/checkup.ts");
    printResult(flags, await checkUp(), describe);
  });
