/** Jupyter and the Deno kernel, in the kit's cache. The user's own Python and kernels are left alone. */
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { SetupError } from "../../lib/support/errors.ts";
import { cachePath, writeAtomically } from "../../lib/support/files.ts";
import { condaEnvironment, type CondaRequest, findConda, isInstalled } from "../../lib/tensor/setup/conda.ts";
import { buildOnce, keyOf } from "../../lib/tensor/setup/store.ts";
import { findTool, runTool } from "../../lib/tensor/setup/tools.ts";
import { note, REPORT } from "../cli/output.ts";

/** Python's `plotly` is here for the extension that lets JupyterLab draw Plotly's figures. */
export const LAB: CondaRequest = {
  name: "jupyterlab",
  title: "JupyterLab",
  packages: ["jupyterlab>=4,<5", "plotly>=6"],
};

/** Enough to execute a notebook. `LAB` holds it too. */
export const RUNNER: CondaRequest = { name: "nbclient", title: "nbclient", packages: ["nbclient>=0.10"] };

const RELAY = fileURLToPath(new URL("kernel.py", import.meta.url));

const IS_WINDOWS = Deno.build.os === "windows";

async function pipEnvironment({ name, title, packages }: CondaRequest): Promise<string> {
  const pythonIn = (folder: string): string => join(folder, IS_WINDOWS ? "Scripts" : "bin", "python");
  const built = await buildOnce(keyOf(`${name}-pip`, packages), async (folder) => {
    const python = findTool("python3", "python");
    if (!python) {
      throw new SetupError(
        `${title} needs micromamba, mamba, conda or python3, and none is on the PATH. Install one of them.`,
      );
    }
    note(`Installing ${title} with pip (once)`);
    await runTool(python, ["-m", "venv", folder], { minutes: 10 });
    await runTool(pythonIn(folder), ["-m", "pip", "install", "--quiet", ...packages], { minutes: 60 });
  }, REPORT);
  return pythonIn(built);
}

/** A Python that has these packages: from conda-forge if there is a conda tool, else from pip. */
export async function pythonWith(request: CondaRequest): Promise<string> {
  const chosen = await isInstalled(LAB) ? LAB : request;
  if (!findConda() && !await isInstalled(chosen)) return await pipEnvironment(request);
  return join(await condaEnvironment(chosen, REPORT), IS_WINDOWS ? "." : "bin", "python");
}

/** The variables under which Jupyter takes this very Deno for the kernel `deno`. */
export async function jupyterVariables(python: string): Promise<Record<string, string>> {
  const home = cachePath("jupyter", keyOf("kernel", Deno.execPath(), python, RELAY));
  const kernel = {
    argv: [python, "-I", RELAY, Deno.execPath(), "{connection_file}"],
    interrupt_mode: "message",
    display_name: "Deno",
    language: "typescript",
  };
  await writeAtomically(join(home, "kernels", "deno", "kernel.json"), JSON.stringify(kernel));
  const inFront = (folder: string, name: string): string =>
    [folder, Deno.env.get(name)].filter(Boolean).join(delimiter);
  return {
    JUPYTER_PATH: inFront(home, "JUPYTER_PATH"),
    PATH: `${Deno.env.get("PATH")}${delimiter}${dirname(python)}`,
  };
}
