import type { Command } from "commander";
import { basename, join } from "node:path";
import { InputError } from "../../lib/support/errors.ts";
import { writeAtomically } from "../../lib/support/files.ts";
import type { PresetName } from "../../lib/config/config.ts";
import { asPath, defineCommand } from "../cli/command.ts";
import { duration, note, print } from "../cli/output.ts";
import { shortPath } from "../cli/paths.ts";

export const notebooks: Command = defineCommand(
  "notebooks",
  "Execute the notebooks, and write them with their new outputs.",
  ["", "--preset smoke", "notebooks/3-self-consistent-training.ipynb --out notebooks"],
)
  .argument("[files...]", "notebooks (default: all of the kit's)")
  .option("--preset <name>", "as SCR_PRESET; smoke also takes a small random encoder, and keeps no run")
  .option("--out <dir>", "where the executed notebooks go", asPath, join("results", "notebooks"))
  .action(async (files: string[], flags: { preset?: PresetName; out: string }) => {
    const { resolveConfig, defaultPreset } = await import("../../lib/config/settings.ts");
    const { findBrowser } = await import("../../lib/report/render/picture.ts");
    const { execute, smokeSettings } = await import("./execute.ts");
    const { pythonWith, RUNNER } = await import("./jupyter.ts");
    const { kitNotebooks, readNotebook } = await import("./notebook.ts");
    const { preset } = resolveConfig({ preset: flags.preset ?? defaultPreset("tiny") });
    Deno.env.set("SCR_PRESET", preset);
    if (preset === "smoke") Deno.env.set("SCR_BROWSER", "off"); // It is a check, and pictures are slow.
    const paths = files.length > 0 ? files : await kitNotebooks();
    for (const path of paths) await readNotebook(path);
    if (new Set(paths.map((path) => basename(path))).size < paths.length) {
      throw new InputError(
        "Two of these notebooks have one name. Execute them apart, each with its own --out.",
      );
    }
    if (preset !== "smoke" && findBrowser() === null) {
      note(
        "No browser will draw the figures, so static viewers such as GitHub will not show them. " +
          "For their pictures, install Chromium or Chrome, or name one in SCR_BROWSER.",
      );
    }
    const python = await pythonWith(RUNNER);

    using scratch = new DisposableStack();
    const temporary = (): string =>
      scratch.adopt(Deno.makeTempDirSync({ prefix: "scr-notebooks-" }), (folder) => {
        Deno.removeSync(folder, { recursive: true });
      });
    const settings = preset === "smoke" ? await smokeSettings(temporary()) : {};
    for (const path of paths) {
      note(`Executing ${shortPath(path)} with the preset ${preset}`);
      const start = performance.now(), outcome = await execute(python, path, settings);
      const time = duration((performance.now() - start) / 1000), target = join(flags.out, basename(path));
      if ("error" in outcome) {
        note(outcome.error);
        Deno.exitCode = 1;
      } else await writeAtomically(target, outcome.executed);
      print(
        "error" in outcome
          ? `FAILED  ${shortPath(path)}  (${time})`
          : `ok      ${shortPath(target)}  (${time})`,
      );
    }
  });
