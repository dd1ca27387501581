/** The ways of getting native TensorFlow, in the order in which they are tried. */
import { KitError, messageOf, SetupError } from "../../../support/errors.ts";
import { buildBinding, checkLoads } from "./binding.ts";
import { findCompiler } from "../../setup/compiler.ts";
import { condaEnvironment, type CondaRequest, isInstalled } from "../../setup/conda.ts";
import { type Build, hasRunInstaller, INSTALLER_TARGETS, runInstaller } from "./installer.ts";
import { type Library, openLibrary } from "./library.ts";
import type { Reporter } from "../../setup/reporter.ts";
import { buildOnce, keyOf } from "../../setup/store.ts";

/** Native TensorFlow, ready to load. */
export interface Installation {
  origin: "SCR_LIBTENSORFLOW" | "conda-forge (CUDA)" | "conda-forge" | "tfjs-node-gpu's installer";
  /** Null where the binding came prebuilt and nothing can be compiled against the library. */
  library: Library | null;
  binding: string;
  /** Whether the binding's tensor counter wraps safely. A prebuilt binding's does not. */
  wraps: boolean;
}

type Files = Omit<Installation, "origin">;
type Route = [origin: Installation["origin"], install: () => Promise<Files>];

/** What the CUDA build opens as it runs but does not depend on, and the tools with which it compiles kernels. */
// deno-fmt-ignore
const CUDA_PACKAGES = [
  "cuda-cudart", "cuda-cupti", "cuda-nvtx", "cuda-nvrtc", "libcublas", "libcufft", "libcurand", "libcusolver",
  "libcusparse", "libnvjitlink", "cudnn", "nccl", "cuda-nvcc-tools",
];

function fromCondaForge(build: "cpu" | "cuda"): CondaRequest {
  return {
    name: `libtensorflow-${build}`,
    title: build === "cpu" ? "libtensorflow" : "libtensorflow with CUDA",
    packages: [
      `libtensorflow[version='>=2.8,<2.20',build='${build}*']`,
      ...build === "cuda" ? CUDA_PACKAGES : [],
    ],
  };
}

async function compileFor(folder: string, reporter: Reporter): Promise<Files> {
  const library = await openLibrary(folder);
  return { library, binding: await buildBinding(library, reporter), wraps: true };
}

async function viaInstaller(build: Build, reporter: Reporter): Promise<Files> {
  const { deps, prebuilt } = await runInstaller(build, reporter);
  // Our own binding is the better one: its counter wraps, and the fused kernels can be built beside it.
  if (findCompiler() || !prebuilt) return compileFor(deps, reporter);
  await buildOnce(keyOf("prebuilt-loads", prebuilt), () => checkLoads(prebuilt), reporter);
  return { library: null, binding: prebuilt, wraps: false };
}

async function routesFor(cuda: boolean, reporter: Reporter): Promise<Route[]> {
  const viaConda = (build: "cpu" | "cuda"): Route[1] => async () =>
    compileFor(await condaEnvironment(fromCondaForge(build), reporter), reporter);
  const build = cuda ? "gpu" : "cpu";
  const installer: Route = ["tfjs-node-gpu's installer", () => viaInstaller(build, reporter)];
  const conda: Route[] = [["conda-forge", viaConda("cpu")]];
  if (cuda) conda.unshift(["conda-forge (CUDA)", viaConda("cuda")]);
  if (!INSTALLER_TARGETS.includes(Deno.build.target)) return conda;
  // Once the installer has had to step in, a conda that fails must not be waited for at every start.
  const isSettled = await hasRunInstaller(build) && !await isInstalled(fromCondaForge(cuda ? "cuda" : "cpu"));
  return isSettled ? [installer, ...conda] : [...conda, installer];
}

/** The library in the folder that the user names. It is never replaced by another in silence. */
export async function useNamedFolder(folder: string, reporter: Reporter): Promise<Installation> {
  try {
    return { origin: "SCR_LIBTENSORFLOW", ...await compileFor(folder, reporter) };
  } catch (error) {
    throw new SetupError(
      `SCR_LIBTENSORFLOW cannot be used. ${messageOf(error)}\n` +
        `Name a folder with TensorFlow's C library in lib/ and include/, or unset it and the kit installs one.`,
      { cause: error },
    );
  }
}

/** Takes the first route that works. If none does, the `SetupError` says what stopped each. */
export async function install(reporter: Reporter, cuda = false): Promise<Installation> {
  const failures: string[] = [];
  for (const [origin, attempt] of await routesFor(cuda, reporter)) {
    try {
      const files = await attempt();
      if (cuda && origin === "conda-forge") {
        reporter.onWarning?.(
          `The CUDA build could not be set up, so the kit runs on the CPU.\n${failures.join("\n")}\n` +
            `Mend that and run the command again, or set CUDA_VISIBLE_DEVICES=-1 to stop trying.`,
        );
      }
      return { origin, ...files };
    } catch (error) {
      if (!(error instanceof KitError)) throw error;
      failures.push(`  ${origin}: ${error.message}`);
    }
  }
  throw new SetupError(failures.join("\n"));
}
