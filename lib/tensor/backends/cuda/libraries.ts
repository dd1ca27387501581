/** Finds NVRTC and cuBLAS on the machine, or else installs them from conda-forge. docs/gpu.md lists the places. */
import { existsSync, globSync } from "node:fs";
import { delimiter, join } from "node:path";
import { messageOf, SetupError } from "../../../support/errors.ts";
import { condaEnvironment, type CondaRequest, isInstalled } from "../../setup/conda.ts";
import type { Reporter } from "../../setup/reporter.ts";
import { findTool } from "../../setup/tools.ts";
import { type BlasLibraries, openBlas } from "./blas.ts";
import { type CudaVersion, OLDEST_MAJOR } from "./driver.ts";
import { Nvrtc } from "./nvrtc.ts";

export interface Libraries {
  readonly nvrtc: Nvrtc;
  readonly blas: BlasLibraries;
  /** Where they were found. */
  readonly origin: string;
}

/** Folders to look in. With none, the system's loader looks: in `LD_LIBRARY_PATH` and its own list. */
type Place = readonly [origin: string, folders: readonly string[]];

const NEWEST_MAJOR = 13;
/** CUDA 13 dropped the cards before this architecture, such as the V100. */
const OLDEST_IN_13 = 75;
const LAST_MINOR = 9;

/** The versions that suit both the driver and the card, newest first. */
function versionsFor([major, minor]: CudaVersion, architecture: number): CudaVersion[] {
  const versions: CudaVersion[] = [];
  const newest = Math.min(major, architecture < OLDEST_IN_13 ? OLDEST_MAJOR : NEWEST_MAJOR);
  for (let first = newest; first >= OLDEST_MAJOR; first--) {
    for (let second = first === major ? minor : LAST_MINOR; second >= 0; second--) {
      versions.push([first, second]);
    }
  }
  return versions;
}

function requestFor([major, minor]: CudaVersion): CondaRequest {
  const packages = ["cuda-nvrtc", "libcublas", `cuda-version>=${major},<${major}.${minor + 1}`];
  return { name: "cuda", title: "NVRTC and cuBLAS", packages };
}

/** Installs the newest libraries that a driver of this version supports, and gives their folder. */
async function installLibraries(
  driver: CudaVersion,
  architecture: number,
  reporter: Reporter,
): Promise<string> {
  const [newest] = versionsFor(driver, architecture);
  return join(await condaEnvironment(requestFor(newest), reporter), "lib");
}

/** On a machine with no card, installs the libraries for those that share its cache and have such a driver. */
export async function installForOtherNodes(driver: CudaVersion, reporter: Reporter): Promise<void> {
  try {
    if (driver[0] < OLDEST_MAJOR) {
      throw new SetupError(`The cuda backend needs CUDA ${OLDEST_MAJOR} or later.`);
    }
    await installLibraries(driver, OLDEST_IN_13, reporter);
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    reporter.onWarning?.(`NVRTC and cuBLAS could not be installed for CONDA_OVERRIDE_CUDA. ${error.message}`);
  }
}

/** PyTorch brings both libraries, in packages under `nvidia/`. */
async function pythonFolders(): Promise<string[]> {
  const python = findTool("python3", "python");
  if (!python) return [];
  const args = ["-c", "import sys; print(*sys.path[1:], sep='\\n')"];
  const { stdout } = await new Deno.Command(python, { args, stdin: "null" }).output();
  return new TextDecoder().decode(stdout).split("\n").filter(Boolean)
    .flatMap((folder) => globSync("nvidia/*/lib", { cwd: folder }).map((inner) => join(folder, inner)));
}

/** A toolkit of the machine's own comes before the kit's copy, which may have been installed for other nodes. */
async function* placesFor(versions: readonly CudaVersion[]): AsyncGenerator<Place> {
  yield ["the system's library path", []];
  const prefixes = [
    ...["CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"].map((name) => Deno.env.get(name)),
    "/usr/local/cuda",
  ];
  for (const prefix of prefixes) if (prefix) yield [prefix, [join(prefix, "lib64"), join(prefix, "lib")]];
  for (const request of versions.map(requestFor)) {
    if (await isInstalled(request)) yield ["conda-forge", [join(await condaEnvironment(request), "lib")]];
  }
  const python = await pythonFolders();
  if (python.length > 0) yield ["Python's nvidia packages", python];
}

/** Throws the reason if the place lacks libraries of this major version that suit the card. */
function openAt([origin, folders]: Place, major: number, architecture: number): Libraries {
  const [nvrtcPath, ltPath, blasPath] = ["libnvrtc", "libcublasLt", "libcublas"].map((library) => {
    const name = `${library}.so.${major}`;
    const path = folders.length === 0 ? name : folders.map((folder) => join(folder, name)).find(existsSync);
    if (!path) throw new SetupError(`There is no ${name}.`);
    return path;
  });
  const nvrtc = new Nvrtc(nvrtcPath);
  if (!nvrtc.supports(architecture)) {
    throw new SetupError(`NVRTC ${nvrtc.version} cannot compile for this card, sm_${architecture}.`);
  }
  return { nvrtc, blas: openBlas(ltPath, blasPath), origin };
}

/** The libraries for a driver of this version and a card of this architecture. */
export async function findLibraries(
  driver: CudaVersion,
  architecture: number,
  reporter: Reporter,
): Promise<Libraries> {
  const versions = versionsFor(driver, architecture);
  const majors = [...new Set(versions.map(([major]) => major))];
  let reasons: string[] = [];
  function open(place: Place): Libraries | null {
    reasons = [];
    for (const major of majors) {
      try {
        return openAt(place, major, architecture);
      } catch (error) {
        reasons.push(messageOf(error));
      }
    }
    return null;
  }
  function refuse(what: string): never {
    throw new SetupError(
      `${what} ${reasons.join(" ")}\nNVIDIA's driver supports CUDA ${
        driver.join(".")
      }. Set SCR_CUDA_LIBRARIES to ` +
        `a folder with NVRTC and cuBLAS ${
          majors.join(" or ")
        }, or leave it unset and put micromamba, mamba or ` +
        `conda on the PATH.`,
    );
  }

  const named = Deno.env.get("SCR_CUDA_LIBRARIES");
  if (named) {
    return open(["SCR_CUDA_LIBRARIES", named.split(delimiter)]) ??
      refuse("SCR_CUDA_LIBRARIES cannot be used.");
  }
  for await (const place of placesFor(versions)) {
    const libraries = open(place);
    if (libraries) return libraries;
  }
  const installed = await installLibraries(driver, architecture, reporter).catch((error) => {
    reasons = [messageOf(error)];
    return refuse("NVRTC and cuBLAS are not on this machine, and could not be installed.");
  });
  return open(["conda-forge", [installed]]) ?? refuse("conda-forge's NVRTC and cuBLAS cannot be used.");
}
