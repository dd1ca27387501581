/** A copy of TensorFlow's C library on disk. */
import { join, resolve } from "node:path";
import { SetupError } from "../../../support/errors.ts";
import { exists } from "../../../support/files.ts";

export interface Library {
  /** The folder that holds `lib/` and `include/`. */
  folder: string;
  /** libtensorflow and libtensorflow_framework, with links followed, so that an upgrade changes them. */
  files: string[];
  /** As the file's name gives it, or null. */
  version: string | null;
}

const ENDING = Deno.build.os === "darwin" ? "dylib" : "so";

/** The libtensorflow in `path`: a conda prefix, or an unpacked archive of TensorFlow's C library. */
export async function openLibrary(path: string): Promise<Library> {
  const folder = resolve(path);
  const names = ["libtensorflow", "libtensorflow_framework"].map((name) => join("lib", `${name}.${ENDING}`));
  for (const name of [...names, join("include", "tensorflow", "c", "eager", "c_api.h")]) {
    if (!await exists(join(folder, name))) throw new SetupError(`${folder} has no ${name}.`);
  }
  const files = await Promise.all(names.map((name) => Deno.realPath(join(folder, name))));
  return { folder, files, version: files[0].match(/(\d+\.\d+\.\d+)(\.dylib)?$/)?.[1] ?? null };
}
