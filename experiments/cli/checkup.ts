/** What `doctor` looks at. It sets up the backend, and downloads nothing else. */
import { version } from "@tensorflow/tfjs";
import { join } from "node:path";
import { SOURCES } from "../../lib/data/named/sources.ts";
import { cachePath, exists } from "../../lib/support/files.ts";
import { kitVersion } from "../../lib/support/version.ts";
import { type Backend, startBackend } from "../../lib/tensor/backend.ts";
import { findCompiler } from "../../lib/tensor/setup/compiler.ts";
import { findConda } from "../../lib/tensor/setup/conda.ts";
import { note } from "./output.ts";
import { commandLine } from "./paths.ts";

export interface Checkup extends Omit<Backend, "warnings"> {
  versions: Record<string, string>;
  tools: Record<string, string | null>;
  cache: string;
  /** The datasets that need no download. */
  datasets: string[];
  /** Each thing that the kit does without, and how to get it. */
  missing: string[];
}

/** Which of the manifest's files each dataset reads. */
const DATASET_FILES: Readonly<Record<string, RegExp>> = {
  "math23k": /^math23k\//,
  "ape210k": /^ape210k\//,
  "ape210k-valid": /^ape210k\/(valid|test)/,
  "svamp": /^mawps-asdiv-a_svamp\//,
  "mawps": /^cv_mawps\//,
  "asdiv-a": /^cv_asdiv-a\//,
};

async function isHere(file: string): Promise<boolean> {
  const mirror = Deno.env.get("SCR_DATA");
  return !!mirror && await exists(join(mirror, file)) || await exists(cachePath("data", file));
}

export async function checkUp(): Promise<Checkup> {
  const { warnings: missing, ...backend } = await startBackend({ onStatus: note });
  const tools = { conda: findConda(), compiler: findCompiler() };
  if (backend.backend === "wasm" && missing.length === 0) {
    missing.push("Native TensorFlow, because SCR_BACKEND is wasm. Unset it to train faster.");
  } else if (backend.device === "cpu" && !backend.kernels && missing.length === 0) {
    missing.push("The fused CPU kernels. They need a C++17 compiler, and SCR_KERNELS not set to off.");
  }

  const [datasets, absent] = [["bundled"], [] as string[]];
  for (const [name, pattern] of Object.entries(DATASET_FILES)) {
    const files = Object.keys(SOURCES).filter((file) => pattern.test(file));
    ((await Promise.all(files.map(isHere))).every(Boolean) ? datasets : absent).push(name);
  }
  const mirror = Deno.env.get("SCR_DATA");
  if (mirror && !await exists(mirror)) {
    missing.push(`${mirror}, which SCR_DATA names. Correct it, or unset it.`);
  }
  if (absent.length > 0) {
    missing.push(
      `The datasets ${absent.join(", ")}. Each is fetched on first use, or now by \`${
        commandLine("data", "NAME")
      }\`.`,
    );
  }

  const versions = { "SCR Kit": kitVersion(), "Deno": Deno.version.deno, "TensorFlow.js": version.tfjs };
  return { ...backend, versions, tools, cache: cachePath(), datasets, missing };
}
