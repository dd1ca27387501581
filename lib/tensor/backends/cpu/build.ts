/** Compiles the fused CPU kernels for this very processor. */
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { messageOf } from "../../../support/errors.ts";
import { compilerCommand, readSources, type Sources, writeSources } from "../../setup/compiler.ts";
import { processorIdentity } from "../../setup/machine.ts";
import type { Reporter } from "../../setup/reporter.ts";
import { buildOnce, keyOf } from "../../setup/store.ts";
import { runTool } from "../../setup/tools.ts";

export const SOURCE_FOLDER: string = fileURLToPath(new URL("./kernels/", import.meta.url));

type Platform = Pick<typeof Deno.build, "os" | "arch">;

export const COMMON_FLAGS: readonly string[] = ["-std=c++17", "-O3", "-fno-math-errno", "-ffp-contract=fast"];

function processorFlags({ os, arch }: Platform): string[] {
  if (arch !== "aarch64") return ["-march=native"];
  // Apple's Clang compiles for Apple silicon by default, and its older versions refuse `native`.
  return os === "darwin" ? [] : ["-mcpu=native"];
}

export interface Recipe {
  compile: string[];
  link: string[];
  output: string;
}

/** How the library is built on `platform`, by the compiler whose `--version` says `banner`. */
export function recipeFor(platform: Platform, banner: string): Recipe {
  const compile = [...COMMON_FLAGS, ...processorFlags(platform)];
  if (platform.os !== "windows") {
    const output = platform.os === "darwin" ? "kernels.dylib" : "kernels.so";
    return { compile: [...compile, "-fPIC", "-pthread"], link: ["-shared", "-pthread"], output };
  }
  // On Windows, GCC puts wide vectors on a stack that it does not align for them.
  if (!/clang/i.test(banner)) compile.push("-Wa,-muse-unaligned-vector-move");
  // Deno would not find the compiler's own DLLs, so their code goes into ours.
  return { compile, link: ["-shared", "-static"], output: "kernels.dll" };
}

/** Compiles the files side by side, one on each core, and links them. */
export async function compileAndLink(
  compiler: string,
  sources: Sources,
  { compile, link, output }: Recipe,
  folder: string,
): Promise<void> {
  const units = await writeSources(sources, folder), waiting = units.values();
  const options = { cwd: folder, minutes: 20 };
  const outcomes = await Promise.allSettled(
    Array.from({ length: navigator.hardwareConcurrency }, async () => {
      for (const unit of waiting) {
        await runTool(compiler, [...compile, "-c", unit, "-o", `${unit}.o`], options);
      }
    }),
  );
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  await runTool(compiler, [...units.map((unit) => `${unit}.o`), ...link, "-o", output], options);
}

/**
 * The path of the kernels' library, compiled on first use by the compiler that `findCompiler` gives. It is built
 * again when a source changes, and for each kind of processor, because a cluster's unlike nodes share one cache.
 */
export async function buildKernels(
  findCompiler: () => string | Promise<string>,
  reporter: Reporter = {},
  sourceFolder: string = SOURCE_FOLDER,
): Promise<string> {
  const sources = await readSources(sourceFolder), usual = recipeFor(Deno.build, "");
  const added = Deno.env.get("SCR_KERNEL_FLAGS")?.match(/\S+/g) ?? [];
  const key = keyOf("kernels", sources, usual, added, await processorIdentity());
  const folder = await buildOnce(key, async (folder) => {
    const compiler = await findCompiler();
    reporter.onStatus?.("Compiling the fused CPU kernels (once)");
    const { compile, link, output } = recipeFor(
      Deno.build,
      await runTool(compiler, ["--version"], { minutes: 5 }),
    );
    const recipe = { compile: [...compile, ...added], link: [...link, ...added], output };
    await compileAndLink(compiler, sources, recipe, folder);
  }, reporter);
  return join(folder, usual.output);
}

/** The warning for kernels that could not be built or loaded. They only save time, so the kit goes on. */
export function withoutKernelsWarning(error: unknown, slower: string): string {
  return `The fused CPU kernels could not be built, so training is ${slower}. ${messageOf(error)}\n` +
    `To install a C++17 compiler, run \`${compilerCommand()}\`, then open a new terminal. ` +
    `CXX names another compiler, and SCR_KERNELS=off stops trying.`;
}
