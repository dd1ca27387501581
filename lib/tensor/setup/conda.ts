/** Packages from conda-forge, in environments of the kit's own. The user's environments are left alone. */
import { join } from "node:path";
import { SetupError } from "../../support/errors.ts";
import type { Reporter } from "./reporter.ts";
import { buildOnce, findBuilt, keyOf } from "./store.ts";
import { findTool, runTool } from "./tools.ts";

/** What to install. */
export interface CondaRequest {
  /** Names the cache folder. */
  name: string;
  /** What to call it while the user waits. */
  title: string;
  /** Match specs, such as `libtensorflow=2.19.*=cpu*`. */
  packages: readonly string[];
}

/** The micromamba, mamba or conda on the `PATH`, or null. */
export function findConda(): string | null {
  return findTool("micromamba", "mamba", "conda");
}

/** Whether `condaEnvironment` would return at once. */
export async function isInstalled({ name, packages }: CondaRequest): Promise<boolean> {
  return await findBuilt(keyOf(name, packages)) !== null;
}

/** The prefix of an environment that holds these packages. It is installed on first use. */
export async function condaEnvironment(
  { name, title, packages }: CondaRequest,
  reporter: Reporter = {},
): Promise<string> {
  const folder = await buildOnce(keyOf(name, packages), async (folder) => {
    const conda = findConda();
    if (!conda) throw new SetupError("There is no micromamba, mamba or conda on the PATH.");
    reporter.onStatus?.(`Installing ${title} from conda-forge (once)`);
    const options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"];
    await runTool(conda, ["create", ...options, "--prefix", join(folder, "env"), ...packages], {
      minutes: 120,
    });
  }, reporter);
  return join(folder, "env");
}
