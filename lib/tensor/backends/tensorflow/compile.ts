/** Compiling C++ against libtensorflow, with the machine's compiler or else conda-forge's. */
import { join } from "node:path";
import { messageOf, SetupError } from "../../../support/errors.ts";
import { findCompiler, type Sources, writeSources } from "../../setup/compiler.ts";
import { condaEnvironment } from "../../setup/conda.ts";
import type { Reporter } from "../../setup/reporter.ts";
import { runTool } from "../../setup/tools.ts";
import type { Library } from "./library.ts";

export async function findOrInstallCompiler(reporter: Reporter): Promise<string> {
  const found = findCompiler();
  if (found) return found;
  const [tool, name] = Deno.build.os === "darwin" ? ["clang++", "clangxx"] : ["g++", "gxx"];
  try {
    const request = { name: "compiler", title: "a C++ compiler", packages: [name] };
    return join(await condaEnvironment(request, reporter), "bin", tool);
  } catch (error) {
    throw new SetupError(`There is no C++ compiler, and none could be installed. ${messageOf(error)}`, {
      cause: error,
    });
  }
}

export interface Compilation {
  sources: Sources;
  flags: readonly string[];
  library: Library;
  /** Receives a copy of the sources, and the output. */
  folder: string;
  output: string;
}

/** Builds one shared library, which finds libtensorflow by itself when it is loaded. */
export async function compile(
  { sources, flags, library, folder, output }: Compilation,
  reporter: Reporter,
): Promise<void> {
  const compiler = await findOrInstallCompiler(reporter);
  const units = await writeSources(sources, folder);
  // An old-style rpath, unlike a runpath, also serves the libraries that libtensorflow itself needs.
  const linking = Deno.build.os === "darwin" ? "-Wl,-undefined,dynamic_lookup" : "-Wl,--disable-new-dtags";
  const rpath = ["-Xlinker", "-rpath", "-Xlinker", join(library.folder, "lib")];
  await runTool(compiler, [...flags, ...units, "-o", output, ...library.files, linking, ...rpath], {
    cwd: folder,
    minutes: 20,
  });
}
