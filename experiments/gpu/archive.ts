/** The kit, its packages and Deno in one archive that runs where it is unpacked, with no network. */
import { cpSync, existsSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { InputError, SetupError } from "../../lib/support/errors.ts";
import { codeVersion } from "../../lib/support/version.ts";
import { findTool, runTool } from "../../lib/tensor/setup/tools.ts";
import { INSTALLATION } from "../cli/paths.ts";

const CONTENTS = [
  "lib",
  "experiments",
  "data",
  "docs",
  "node_modules",
  "package.json",
  "README.md",
  "LICENSE",
];

/** What no command loads. */
const LEFT_OUT = [
  /_test\.ts$|\/(testdata|__pycache__)$/,
  /^node_modules\/.*\.(map|[cm]?ts|md|flow)$/,
  // Of transformers.js, the kit loads one bundle, which needs no other package.
  /^node_modules\/\.deno\/(onnx|sharp|protobufjs|@protobufjs|bare-|@types|fast-check|playwright|core-js)/,
  /@xenova\/transformers\/(src|types|dist\/(?!transformers\.js$))/,
  // Builds for browsers.
  /\/(jieba-wasm\/pkg\/(bundler|deno|web)|compromise\/(builds|docs|skills))$/,
  /@tensorflow\/tfjs[^/]*\/(src|tools|dist\/miniprogram|dist\/tf[^/]*(?<!\.node)\.js(\.html)?)$/,
  /\/(jschardet\/(dist|build\/index\.cjs)|mathjs\/lib\/(browser|esm)|xlsx\/(xlsx.*\.mjs|dist\/xlsx.*))$/,
];

const LAUNCHER = `#!/bin/sh
here=$(dirname "$(readlink -f "$0")")
DENO_NO_UPDATE_CHECK=1 exec "$here/bin/deno" run --allow-all "$here/experiments/scr.ts" "$@"
`;

async function gather(folder: string): Promise<void> {
  const filter = (path: string): boolean =>
    !LEFT_OUT.some((pattern) => pattern.test(relative(INSTALLATION, path)));
  for (const name of CONTENTS) {
    cpSync(join(INSTALLATION, name), join(folder, name), { recursive: true, verbatimSymlinks: true, filter });
  }
  cpSync(Deno.execPath(), join(folder, "bin", "deno"), { dereference: true });
  await Deno.writeTextFile(join(folder, "scr"), LAUNCHER, { mode: 0o755 });
  // Deno must take the packages as they are. The version keeps the commit, for the records of runs.
  const manifest = JSON.parse(await Deno.readTextFile(join(INSTALLATION, "deno.json")));
  const packed = { ...manifest, version: await codeVersion(), nodeModulesDir: "manual", lock: false };
  await Deno.writeTextFile(join(folder, "deno.json"), JSON.stringify(packed, null, 2));
}

export async function writeArchive(path: string): Promise<{ file: string; bytes: number }> {
  if (!existsSync(join(INSTALLATION, "deno.lock"))) {
    throw new InputError("Only a clone of the kit can be packed.");
  }
  if (Deno.build.os !== "linux" || !findTool("tar") || !findTool("xz")) {
    throw new SetupError(
      "Packing needs Linux, with tar and xz, since the archive holds this machine's Deno.",
    );
  }
  const file = resolve(path);
  await Deno.mkdir(dirname(file), { recursive: true });
  const scratch = await Deno.makeTempDir({ dir: dirname(file), prefix: ".scr-pack-" });
  try {
    await gather(join(scratch, "scr-kit"));
    // xz's filter for machine code saves over a megabyte of Deno.
    const XZ_OPT = `--threads=1 ${Deno.build.arch === "x86_64" ? "--x86 " : ""}--lzma2=preset=6,dict=64MiB`;
    const options = [
      "--create",
      "--xz",
      "--sort=name",
      "--owner=0",
      "--group=0",
      "--file=archive",
      "scr-kit",
    ];
    await runTool("tar", options, { cwd: scratch, env: { XZ_OPT }, minutes: 30 });
    await Deno.rename(join(scratch, "archive"), file);
  } finally {
    await Deno.remove(scratch, { recursive: true });
  }
  return { file, bytes: (await Deno.stat(file)).size };
}
