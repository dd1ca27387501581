/** C++ sources, and the machine's compiler. */
import { join } from "node:path";
import { findTool } from "./tools.ts";

/** Source files: their texts by name. */
export type Sources = Readonly<Record<string, string>>;

/** The C++ and CUDA files in `folder`, in order of name. */
export async function readSources(folder: string): Promise<Sources> {
  const names = (await Array.fromAsync(Deno.readDir(folder), ({ name }) => name))
    .filter((name) => /^[^.].*\.(cc|h|cu|cuh)$/.test(name)).sort();
  const texts = await Promise.all(names.map((name) => Deno.readTextFile(join(folder, name))));
  return Object.fromEntries(names.map((name, i) => [name, texts[i]]));
}

/** Copies the sources into `folder`, so that what is built is what was hashed, and names those to compile. */
export async function writeSources(sources: Sources, folder: string): Promise<string[]> {
  for (const [name, text] of Object.entries(sources)) await Deno.writeTextFile(join(folder, name), text);
  return Object.keys(sources).filter((name) => name.endsWith(".cc"));
}

/** The C++ compiler that `CXX` names, else the usual one on the `PATH`, or null. */
export function findCompiler(): string | null {
  return findTool(Deno.env.get("CXX") || "c++", "c++", "g++", "clang++");
}

/** The one command that installs a C++ compiler on this system. */
export function compilerCommand(os: typeof Deno.build.os = Deno.build.os): string {
  if (os === "darwin") return "xcode-select --install";
  if (os === "windows") return "winget install BrechtSanders.WinLibs.POSIX.UCRT";
  const installs = { dnf: "install gcc-c++", zypper: "install gcc-c++", pacman: "-S gcc" };
  const [manager, words] = Object.entries(installs).find(([name]) => findTool(name)) ??
    ["apt", "install g++"];
  return `sudo ${manager} ${words}`;
}
