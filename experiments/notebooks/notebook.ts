/** Notebook files, and the settings in their first cell. */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { InputError, messageOf } from "../../lib/support/errors.ts";
import { exists } from "../../lib/support/files.ts";
import { INSTALLATION } from "../cli/paths.ts";

/** The parts of Jupyter's format that the kit reads. */
export interface Notebook {
  cells: {
    cell_type: string;
    source: string | string[];
    outputs?: { output_type: string; data?: Record<string, unknown> }[];
  }[];
}

/** The folder of the kit's notebooks. */
export async function notebooksFolder(): Promise<string> {
  const folder = join(INSTALLATION, "notebooks");
  if (await exists(folder)) return folder;
  throw new InputError("This installation has no notebooks. They come with a clone of the kit.");
}

export async function kitNotebooks(): Promise<string[]> {
  const folder = await notebooksFolder();
  return readdirSync(folder).filter((name) => name.endsWith(".ipynb")).sort().map((name) =>
    join(folder, name)
  );
}

export async function readNotebook(path: string): Promise<Notebook> {
  try {
    const notebook = JSON.parse(await Deno.readTextFile(path));
    if (!Array.isArray(notebook?.cells)) throw new Error("it has no cells");
    return notebook;
  } catch (cause) {
    throw new InputError(`Could not read the notebook ${path}: ${messageOf(cause)}. Name an .ipynb file.`, {
      cause,
    });
  }
}

export const sourceOf = ({ source }: Notebook["cells"][number]): string => [source].flat().join("");

/** The notebook with other values for those lines of its first code cell that read `const NAME = "…";`. */
export function withSettings(notebook: Notebook, values: Readonly<Record<string, string>>): Notebook {
  const first = notebook.cells.find(({ cell_type }) => cell_type === "code");
  const replace = (line: string, name: string): string =>
    Object.hasOwn(values, name) ? `const ${name} = ${JSON.stringify(values[name])};` : line;
  const cells = notebook.cells.map((cell) =>
    cell === first
      ? { ...cell, source: sourceOf(cell).replace(/^const (\w+) = "[^"\n]*";/gm, replace) }
      : cell
  );
  return { ...notebook, cells };
}
