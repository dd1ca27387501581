/**
 * The last native route: tfjs-node-gpu's own installer, which downloads libtensorflow 2.9.1 and a prebuilt
 * binding. It writes beside itself, so it runs on a copy in the cache. Deno stands in for Node.
 */
import { cp } from "node:fs/promises";
import { createRequire } from "node:module";
import { delimiter, dirname, join } from "node:path";
import { SetupError } from "../../../support/errors.ts";
import { exists } from "../../../support/files.ts";
import { PACKAGE_VERSION, packageFolder } from "./package.ts";
import type { Reporter } from "../../setup/reporter.ts";
import { buildOnce, findBuilt, keyOf } from "../../setup/store.ts";
import { runTool } from "../../setup/tools.ts";

export type Build = "cpu" | "gpu";

/** What the installer leaves. */
export interface Installed {
  /** The folder with libtensorflow's `lib/` and `include/`. */
  deps: string;
  /** The prebuilt binding, or null if the package's host has none for this system. */
  prebuilt: string | null;
}

/** The systems for which the installer has a libtensorflow that the kit can use. */
export const INSTALLER_TARGETS: readonly string[] = ["x86_64-unknown-linux-gnu", "x86_64-apple-darwin"];

const NEEDED = ["@mapbox/node-pre-gyp", "adm-zip", "https-proxy-agent", "progress", "rimraf", "tar"];
const RUN = [
  "run",
  "--allow-all",
  "--no-config",
  "--no-lock",
  "--node-modules-dir=manual",
  "--unstable-detect-cjs",
];

/** The installer calls node-pre-gyp only after a whole download, and exits 0 after a broken one. */
const UNPACKED = "unpacked";

async function copyPackage(folder: string): Promise<void> {
  const source = packageFolder();
  await cp(join(source, "scripts"), join(folder, "scripts"), { recursive: true });
  // Written afresh: the installer edits it, and a copy would keep a read-only installation's mode.
  await Deno.writeFile(join(folder, "package.json"), await Deno.readFile(join(source, "package.json")));
  const require = createRequire(join(source, "package.json"));
  for (const name of NEEDED) {
    const link = join(folder, "node_modules", name);
    await Deno.mkdir(dirname(link), { recursive: true });
    await Deno.symlink(dirname(require.resolve(`${name}/package.json`)), link);
  }
}

/**
 * The two programs that the installer calls by name. Our node-pre-gyp only looks for a prebuilt binding, and
 * may find none: the kit compiles the binding itself, without Python or Node's headers.
 */
async function writeShims(bin: string): Promise<void> {
  const deno = `"$SCR_DENO" ${RUN.join(" ")}`;
  const shims = {
    "node": [`${deno} "$@"`],
    "node-pre-gyp": [`echo yes> ${UNPACKED}`, `${deno} pre-gyp.cjs install`, "exit 0"],
  };
  await Deno.mkdir(bin);
  for (const [name, lines] of Object.entries(shims)) {
    const text = ["#!/bin/sh", ...lines, ""].join("\n");
    await Deno.writeTextFile(join(bin, name), text, { mode: 0o755 });
  }
  await Deno.writeTextFile(join(bin, "..", "pre-gyp.cjs"), 'require("@mapbox/node-pre-gyp/lib/main.js");\n');
}

const keyFor = (build: Build): string => keyOf(`installer-${build}`, PACKAGE_VERSION);

/** Whether `runInstaller` would return at once. */
export async function hasRunInstaller(build: Build): Promise<boolean> {
  return await findBuilt(keyFor(build)) !== null;
}

export async function runInstaller(build: Build, reporter: Reporter): Promise<Installed> {
  const folder = await buildOnce(keyFor(build), async (folder) => {
    if (Deno.env.get("SCR_INSTALLER") === "off") throw new SetupError("SCR_INSTALLER is off.");
    reporter.onStatus?.("Downloading libtensorflow with tfjs-node-gpu's installer (once)");
    await copyPackage(folder);
    await writeShims(join(folder, "bin"));
    const PATH = [join(folder, "bin"), Deno.env.get("PATH")].filter(Boolean).join(delimiter);
    await runTool(Deno.execPath(), [...RUN, join("scripts", "install.js"), build, "download"], {
      cwd: folder,
      env: { PATH, SCR_DENO: Deno.execPath(), NO_COLOR: "1" },
      minutes: 120,
    });
    if (!await exists(join(folder, UNPACKED))) throw new SetupError("The download broke off.");
  }, reporter);

  const prebuilt = join(folder, "lib", "napi-v8", "tfjs_binding.node");
  return { deps: join(folder, "deps"), prebuilt: await exists(prebuilt) ? prebuilt : null };
}
