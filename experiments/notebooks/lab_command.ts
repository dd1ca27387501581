import { type Command, InvalidArgumentError } from "commander";
import { dirname, join } from "node:path";
import { cachePath, writeAtomically } from "../../lib/support/files.ts";
import { asCount, defineCommand } from "../cli/command.ts";
import { note, REPORT } from "../cli/output.ts";

function asPort(text: string): number {
  if (asCount(text) < 2 ** 16) return Number(text);
  throw new InvalidArgumentError("It must be 65535 or less.");
}

export const lab: Command = defineCommand("lab", "Set up Jupyter and the kernel, and open the notebooks.", [
  "",
  "--no-browser --port 8900",
])
  .option("--port <n>", "the port on 127.0.0.1, or the next free one", asPort, 8888)
  .option("--no-browser", "only print the address")
  .action(async ({ port, browser }: { port: number; browser: boolean }) => {
    const { startBackend } = await import("../../lib/tensor/backend.ts");
    const { jupyterVariables, LAB, pythonWith } = await import("./jupyter.ts");
    const { notebooksFolder } = await import("./notebook.ts");
    const root = dirname(await notebooksFolder());
    const python = await pythonWith(LAB);
    await startBackend(REPORT); // Here its set-up can tell of its progress. In a cell it would be a long wait.

    const settings = cachePath("jupyter", "settings");
    const page = { disabledExtensions: { "@jupyterlab/apputils-extension:announcements": true } };
    await writeAtomically(join(settings, "labconfig", "page_config.json"), JSON.stringify(page));
    const options = [
      `--ServerApp.root_dir=${root}`,
      "--ServerApp.ip=127.0.0.1",
      `--ServerApp.port=${port}`,
      "--ServerApp.allow_remote_access=False",
      "--ServerApp.allow_root=True",
      "--ServerApp.answer_yes=True",
      `--LabApp.open_browser=${browser ? "True" : "False"}`,
      "--LabApp.default_url=/lab/tree/notebooks/1-data.ipynb",
      // These would otherwise call out to the network.
      "--LabApp.extension_manager=readonly",
      "--LabApp.news_url=",
      "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ];
    note("Starting JupyterLab. Ctrl-C stops it.");
    const server = new Deno.Command(python, {
      args: ["-I", "-m", "jupyterlab", ...options],
      env: {
        ...await jupyterVariables(python),
        // Settings of its own and a fresh token, even if the user's other Jupyter has its token turned off.
        JUPYTER_CONFIG_DIR: settings,
        JUPYTER_CONFIG_PATH: "",
        JUPYTER_TOKEN: "",
        JUPYTER_TOKEN_FILE: "",
      },
      stdin: "null",
    }).spawn();
    for (const signal of Deno.build.os === "windows" ? [] : ["SIGINT", "SIGTERM"] as const) {
      Deno.addSignalListener(signal, () => server.kill("SIGTERM"));
    }
    Deno.exit((await server.status).code);
  });
