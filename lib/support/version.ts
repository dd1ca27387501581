import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

const ROOT = new URL("../../", import.meta.url);

/** The kit's version. A clone has it in deno.json, which `deno pack` leaves out of a package. */
export function kitVersion(): string {
  const manifest = ["deno.json", "package.json"].map((name) => new URL(name, ROOT)).find(existsSync);
  return manifest ? JSON.parse(Deno.readTextFileSync(manifest)).version : "unknown";
}

/** The kit's version, and in a clone its commit: `0.1.0+3f9a1c0`, with `-dirty` if files have changed. */
export async function codeVersion(): Promise<string> {
  const version = kitVersion();
  if (!existsSync(new URL(".git", ROOT))) return version;
  try {
    const git = async (...args: string[]): Promise<string> => {
      const options = { args: ["--no-optional-locks", ...args], cwd: fileURLToPath(ROOT) };
      return new TextDecoder().decode((await new Deno.Command("git", options).output()).stdout).trim();
    };
    const commit = await git("rev-parse", "--short", "HEAD");
    const changes = await git("status", "--porcelain", "--untracked-files=no", "--", "lib", "data");
    return commit ? `${version}+${commit}${changes && "-dirty"}` : version;
  } catch {
    return version; // There is no git.
  }
}
