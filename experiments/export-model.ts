import { type Command, Option } from "commander";
import type { NetworkName } from "../lib/method/networks.ts";
import { asPath, defineCommand, jsonFlag } from "./cli/command.ts";
import { printResult, REPORT } from "./cli/output.ts";
import { shortPath } from "./cli/paths.ts";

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
    ]),
  )
  .option("--float16", "store the weights as 16-bit floats, in half the space")
  .addOption(jsonFlag())
  .action(
    async (flags: { run: string; out: string; network?: NetworkName; float16?: boolean; json?: boolean }) => {
      const { exportModel } = await import("../lib/solving/export_model.ts");
      const files = await exportModel(flags.run, flags.out, {
        network: flags.network,
        float16: flags.float16,
        ...REPORT,
      });
      printResult(flags, { files }, () => files.map(shortPath));
    },
  );
