import type { Command } from "commander";
import { asPath, defineCommand, jsonFlag } from "../cli/command.ts";
import { note, printResult } from "../cli/output.ts";
import { checkOutput, quoted, shortPath } from "../cli/paths.ts";

export const pack: Command = defineCommand(
  "pack",
  "Pack the kit and Deno into one archive, for a machine with no network.",
  [
    "--out ~/scr-kit.tar.xz",
  ],
)
  .option("--out <file>", "the archive to write", asPath, "scr-kit.tar.xz")
  .addOption(jsonFlag())
  .action(async (flags: { out: string; json?: boolean }) => {
    const { writeArchive } = await import("./archive.ts");
    await checkOutput(flags.out);
    note("Compressing, which takes a minute or two");
    printResult(flags, await writeArchive(flags.out), ({ file, bytes }) => [
      `${shortPath(file)}: ${(bytes / 1e6).toFixed(1)} MB. On the other machine:`,
      `  tar -xf ${quoted(shortPath(file))}`,
      `  scr-kit/scr doctor`,
    ]);
  });
