import { type Command, Option } from "commander";
import type { NetworkName } from "../lib/method/networks.ts";
import { asPath, defineCommand, jsonFlag, partFlag } from "./cli/command.ts";
import { printResult, REPORT } from "./cli/output.ts";
import { shortPath } from "./cli/paths.ts";

interface Flags {
  run: string;
  out: string;
  network?: NetworkName | "both";
  float16?: boolean;
  part?: string[];
  json?: boolean;
}

export const exportModel: Command = defineCommand(
  "export-model",
  "Write one network with its mask applied, and a transformer for Python's transformers too.",
  ["--run my-run --out pruned"],
)
  .requiredOption("--run <dir>", "the run's folder", asPath)
  .requiredOption("--out <dir>", "a new folder, which solve and eval then take as a run", asPath)
  .addOption(
    new Option("--network <name>", "default: the sub-network, if the run has one").choices([
      "source",
      "subnetwork",
      "both",
    ]),
  )
  .option("--float16", "store the weights as 16-bit floats, in half the space")
  .addOption(partFlag())
  .addOption(jsonFlag())
  .action(async (flags: Flags) => {
    const { exportModel } = await import("../lib/solving/export_model.ts");
    const { network, float16, part: parts } = flags;
    const files = await exportModel(flags.run, flags.out, { network, float16, parts, ...REPORT });
    printResult(flags, { files }, () => files.map(shortPath));
  });
