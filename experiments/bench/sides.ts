/** The programs that the benchmark times: ours, and the two peers on each build of PyTorch. */
import { join } from "node:path";
import { SetupError } from "../../lib/support/errors.ts";
import { condaEnvironment, findConda } from "../../lib/tensor/setup/conda.ts";
import { findTool, runTool } from "../../lib/tensor/setup/tools.ts";
import { REPORT, warn } from "../cli/output.ts";
import { INSTALLATION } from "../cli/paths.ts";
import type { Workload } from "./workload.ts";

/** A worker's command line, up to the path of its workload. */
export interface Side {
  name: string;
  command: readonly string[];
  /** Environment variables that it does not inherit. */
  unset?: readonly string[];
  /** What it does in place of the race's workload. */
  workload?: Workload;
}

/** A Python that has PyTorch. */
export interface Build {
  name: string;
  python: string;
  /** The field peer's BERT needs `transformers`. */
  hasTransformers: boolean;
}

/** The command line that runs one of the kit's scripts in a new process. */
export function denoCommand(...path: string[]): string[] {
  return [Deno.execPath(), "run", "-A", join(INSTALLATION, "experiments", ...path)];
}

export const OURS: Side = { name: "SCR Kit", command: denoCommand("bench", "ours.ts") };

/** How the tuned peer multiplies matrices. peer/tuned/products.py describes each way. */
export type Products = "BLAS" | "oneDNN" | "bfloat16";

/** `-B` keeps Python from writing beside the script. */
export function peerSide(peer: "tuned" | "field", python: string, products: Products = "BLAS"): Side {
  const worker = join(INSTALLATION, "experiments", "bench", "peer", "worker.py");
  return { name: `the ${peer} peer`, command: [python, "-B", worker, peer, products] };
}

/** conda-forge's builds. Which library multiplies faster depends on the processor. PyPI's build uses MKL too. */
const CONDA_BUILDS = {
  MKL: { name: "pytorch-mkl", pattern: "cpu_mkl*" },
  OpenBLAS: { name: "pytorch-generic", pattern: "cpu_generic*" },
  CUDA: { name: "pytorch-cuda", pattern: "cuda*" },
};

/** One of conda-forge's builds, with `transformers`. It is installed into the cache on first use. */
export async function condaBuild(library: keyof typeof CONDA_BUILDS): Promise<Build> {
  const { name, pattern } = CONDA_BUILDS[library];
  const packages = [`pytorch=2.*=${pattern}`, "transformers>=4.45"];
  const prefix = await condaEnvironment({ name, title: `PyTorch with ${library}`, packages }, REPORT);
  const python = join(prefix, Deno.build.os === "windows" ? "python.exe" : "bin/python");
  return { name: `conda-forge, ${library}`, python, hasTransformers: true };
}

async function ownBuild(name: string, onCard: boolean): Promise<Build> {
  const python = findTool(name);
  if (!python) throw new SetupError(`--python is ${name}, but there is no such program.`);
  const run = (program: string): Promise<string> => runTool(python, ["-c", program], { minutes: 10 });
  await run("import numpy, torch");
  if (onCard) {
    await run("import sys, torch; torch.cuda.is_available() or sys.exit('Its PyTorch sees no GPU.')");
  }
  const hasTransformers = await run("import transformers").then(() => true, () => false);
  return { name, python, hasTransformers };
}

/** The user's Python, if one is named. Otherwise conda-forge's builds for the card or the processor. */
export async function setUpBuilds(python: string | undefined, onCard: boolean): Promise<Build[]> {
  if (python) return [await ownBuild(python, onCard)];
  const builds: Build[] = [];
  for (const library of onCard ? ["CUDA"] as const : ["MKL", "OpenBLAS"] as const) {
    try {
      builds.push(await condaBuild(library));
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      if (findConda()) warn(`PyTorch with ${library} could not be installed. ${error.message}`);
    }
  }
  if (builds.length > 0) return builds;
  throw new SetupError(
    "PyTorch could not be set up. Put micromamba, mamba or conda on the PATH, " +
      "or give --python a Python that has torch and numpy.",
  );
}
