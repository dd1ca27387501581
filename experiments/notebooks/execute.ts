/** Runs notebooks from top to bottom, each in a fresh kernel. */
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { loadProblems } from "../../lib/data/datasets.ts";
import { writeMiniatureEncoder } from "../../lib/model/encoders/pretrained/miniature.ts";
import { SHIPPED_MODELS } from "../cli/paths.ts";
import { jupyterVariables } from "./jupyter.ts";
import { readNotebook, withSettings } from "./notebook.ts";

/** From standard input to standard output. A cell that throws ends it, with the cell and its error. */
const EXECUTE = `
import sys, nbclient, nbformat
notebook = nbformat.reads(sys.stdin.read(), as_version=4)
try:
    nbclient.execute(notebook, kernel_name="deno", record_timing=False, timeout=None, startup_timeout=300)
except nbclient.exceptions.CellExecutionError as error:
    sys.exit(str(error))
nbformat.write(notebook, sys.stdout)
`;

export type Outcome = { executed: string } | { error: string };

/** Executes the notebook at `path` in its own folder, with `settings` in place of its own. The file stays as it is. */
export async function execute(
  python: string,
  path: string,
  settings: Readonly<Record<string, string>> = {},
): Promise<Outcome> {
  const notebook = withSettings(await readNotebook(path), settings);
  const child = new Deno.Command(python, {
    args: ["-I", "-X", "utf8", "-c", EXECUTE],
    cwd: dirname(path),
    env: await jupyterVariables(python),
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  // If Python ends before it has read all, its own complaint is the one to show.
  const sent = new Blob([JSON.stringify(notebook)]).stream().pipeTo(child.stdin).catch(() => {});
  const [{ success, stdout, stderr }] = await Promise.all([child.output(), sent]);
  const text = new TextDecoder().decode(success ? stdout : stderr);
  return success ? { executed: text } : { error: stripVTControlCharacters(text).trim() };
}

/** Settings for a check that downloads nothing and keeps its runs in `folder`, away from the user's. */
export async function smokeSettings(folder: string): Promise<Record<string, string>> {
  const encoder = join(folder, "encoder");
  await writeMiniatureEncoder(encoder, (await loadProblems("bundled")).map(({ text }) => text));
  return { encoder, shipped: SHIPPED_MODELS.en.small, results: join(folder, "results") };
}
