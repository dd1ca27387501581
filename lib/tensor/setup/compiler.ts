/** Compiling C++ against libtensorflow, with the machine's compiler or else conda-forge's. */
import { join } from "node:path";
import { messageOf, SetupError } from "../../support/errors.ts";
import { condaEnvironment } from "./conda.ts";
import type { Library } from "../backends/tensorflow/library.ts";
import type { Reporter } from "./reporter.ts";
import { findTool, runTool } from "./tools.ts";

/** Source files: their texts by name. */
export type Sources = Readonly<Record<string, string>>;

/** The C++ and CUDA files in `folder`, in order of name. */
export async function readSources(folder: string): Promise<Sources> {
  const names = (await Array.fromAsync(Deno.readDir(folder), ({ name }) => name))
    .filter((name) => /^[^.].*\.(cc|h|cu|cuh)$/.test(name)).sort();
  const texts = await Promise.all(names.map((name) => Deno.readTextFile(join(folder, name))));
  return Object.fromEntries(names.map((name, i) => [name, texts[i]]));
}

/** The C++ compiler that `CXX` names, else the usual one on the `PATH`, or null. */
export function findCompiler(): string | null {
  return findTool(Deno.env.get("CXX") || "c++", "c++", "g++", "clang++");
}

async function installCompiler(reporter: Reporter): Promise<string> {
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
  /** Receives a copy of the sources, so that what is built is what was hashed, and the output. */
  folder: string;
  output: string;
}

/** Builds one shared library, which finds libtensorflow by itself when it is loaded. */
export async function compile(
  { sources, flags, library, folder, output }: Compilation,
  reporter: Reporter,
): Promise<void> {
  const compiler = findCompiler() ?? await installCompiler(reporter);
  for (const [name, text] of Object.entries(sources)) await Deno.writeTextFile(join(folder, name), text);
  const units = Object.keys(sources).filter((name) => name.endsWith(".cc"));
  // An old-style rpath, unlike a runpath, also serves the libraries that libtensorflow itself needs.
  const linking = Deno.build.os === "darwin" ? "-Wl,-undefined,dynamic_lookup" : "-Wl,--disable-new-dtags";
  const rpath = ["-Xlinker", "-rpath", "-Xlinker", join(library.folder, "lib")];
  await runTool(compiler, [...flags, ...units, "-o", output, ...library.files, linking, ...rpath], {
    cwd: folder,
    minutes: 20,
  });
}
