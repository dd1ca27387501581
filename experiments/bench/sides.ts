/** The programs that the benchmark times: ours, and each build of PyTorch that it may choose from. */
import { join } from "node:path";
import { SetupError } from "../../lib/support/errors.ts";
import { condaEnvironment, findConda } from "../../lib/tensor/setup/conda.ts";
import { findTool, runTool } from "../../lib/tensor/setup/tools.ts";
import { REPORT, warn } from "../cli/output.ts";
import { INSTALLATION } from "../cli/paths.ts";

/** A worker's command line, up to the path of its job. */
export interface Side {
  name: string;
  command: readonly string[];
}

/** The command line that runs one of the kit's scripts in a new process. */
export function denoCommand(...path: string[]): string[] {
  return [Deno.execPath(), "run", "-A", join(INSTALLATION, "experiments", ...path)];
}

export const OURS: Side = { name: "SCR Kit", command: denoCommand("bench", "ours.ts") };

/** `-B` keeps Python from writing beside the script. */
function pythonSide(name: string, python: string): Side {
  return { name, command: [python, "-B", join(INSTALLATION, "experiments", "bench", "peer", "worker.py")] };
}

/** Which library multiplies matrices faster depends on the processor. PyPI's build uses MKL too. */
const BUILDS = { mkl: "MKL", generic: "OpenBLAS" };

async function condaPeer([build, library]: [string, string]): Promise<Side> {
  const packages = [`pytorch=2.*=cpu_${build}*`, "transformers>=4.45"];
  const prefix = await condaEnvironment({
    name: `pytorch-${build}`,
    title: `PyTorch with ${library}`,
    packages,
  }, REPORT);
  return pythonSide(
    `conda-forge, ${library}`,
    join(prefix, Deno.build.os === "windows" ? "python.exe" : "bin/python"),
  );
}

async function ownPeer(python: string): Promise<Side> {
  const path = findTool(python);
  if (!path) throw new SetupError(`--python is ${python}, but there is no such program.`);
  await runTool(path, ["-c", "import torch, transformers"], { minutes: 10 });
  return pythonSide(python, path);
}

/** The user's Python, if one is named. Otherwise conda-forge's CPU builds, installed into the cache. */
export async function setUpPeers(python?: string): Promise<Side[]> {
  if (python) return [await ownPeer(python)];
  const peers: Side[] = [];
  for (const build of Object.entries(BUILDS)) {
    try {
      peers.push(await condaPeer(build));
    } catch (error) {
      if (!(error instanceof SetupError)) throw error;
      if (findConda()) warn(`PyTorch with ${build[1]} could not be installed. ${error.message}`);
    }
  }
  if (peers.length > 0) return peers;
  throw new SetupError(
    "PyTorch could not be set up. Put micromamba, mamba or conda on the PATH, " +
      "or give --python a Python that has torch and transformers.",
  );
}
