import { fileURLToPath } from "node:url";
import manifest from "../../deno.json" with { type: "json" };
import { exists } from "./files.ts";

/** The kit's version, and in a clone its commit: `0.1.0+3f9a1c0`, with `-dirty` if files have changed. */
export async function codeVersion(): Promise<string> {
  try {
    const root = fileURLToPath(new URL("../../", import.meta.url));
    if (!await exists(`${root}.git`)) return manifest.version;
    const git = async (...args: string[]): Promise<string> => {
      const { stdout } = await new Deno.Command("git", { args: ["--no-optional-locks", ...args], cwd: root })
        .output();
      return new TextDecoder().decode(stdout).trim();
    };
    const commit = await git("rev-parse", "--short", "HEAD");
    const changes = await git("status", "--porcelain", "--untracked-files=no", "--", "lib", "data");
    return commit ? `${manifest.version}+${commit}${changes && "-dirty"}` : manifest.version;
  } catch {
    return manifest.version; // There is no git, or the kit was imported from a URL.
  }
}
