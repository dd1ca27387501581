/** The ways of getting native TensorFlow, in the order in which they are tried. */
import { KitError, messageOf, SetupError } from "../../support/errors.ts";
import { buildBinding } from "./binding.ts";
import { condaEnvironment, type CondaRequest } from "./conda.ts";
import { type Library, openLibrary } from "./library.ts";
import { wantsCuda } from "./machine.ts";
import type { Progress } from "./progress.ts";

/** Native TensorFlow, ready to load. */
export interface Installation {
  origin: "SCR_LIBTENSORFLOW" | "conda-forge (CUDA)" | "conda-forge" | "tfjs-node-gpu's installer";
  /** Null where the binding came prebuilt and nothing can be compiled against the library. */
  library: Library | null;
  binding: string;
  /** Whether the binding's tensor counter wraps safely. A prebuilt binding's does not. */
  wraps: boolean;
}

type Route = [origin: Installation["origin"], install: () => Promise<Omit<Installation, "origin">>];

function fromCondaForge(build: "cpu" | "cuda"): CondaRequest {
  return {
    name: `libtensorflow-${build}`,
    title: build === "cpu" ? "libtensorflow" : "libtensorflow with CUDA",
    packages: [`libtensorflow[version='>=2.8,<2.20',build='${build}*']`],
  };
}

async function compileFor(folder: string, progress: Progress): Promise<Omit<Installation, "origin">> {
  const library = await openLibrary(folder);
  return { library, binding: await buildBinding(library, progress), wraps: true };
}

/** The library in the folder that the user names. It is never replaced by another in silence. */
export async function useNamedFolder(folder: string, progress: Progress): Promise<Installation> {
  try {
    return { origin: "SCR_LIBTENSORFLOW", ...await compileFor(folder, progress) };
  } catch (error) {
    throw new SetupError(
      `SCR_LIBTENSORFLOW cannot be used. ${messageOf(error)}\n` +
        `Name a folder with TensorFlow's C library in lib/ and include/, or unset it and the kit installs one.`,
      { cause: error },
    );
  }
}

/** Takes the first route that works. If none does, the `SetupError` says what stopped each. */
export async function install(progress: Progress): Promise<Installation> {
  const viaConda = (build: "cpu" | "cuda"): Route[1] => async () =>
    compileFor(await condaEnvironment(fromCondaForge(build), progress), progress);
  const routes: Route[] = [["conda-forge", viaConda("cpu")]];
  if (await wantsCuda()) routes.unshift(["conda-forge (CUDA)", viaConda("cuda")]);

  const failures: string[] = [];
  for (const [origin, attempt] of routes) {
    try {
      return { origin, ...await attempt() };
    } catch (error) {
      if (!(error instanceof KitError)) throw error;
      failures.push(`  ${origin}: ${error.message}`);
    }
  }
  throw new SetupError(failures.join("\n"));
}
