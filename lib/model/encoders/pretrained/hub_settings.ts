/** What Hugging Face's own tools keep on a machine: their variables, their token and their cache. */
import { homedir } from "node:os";
import { join } from "node:path";
import { DownloadError } from "../../../support/errors.ts";
import { exists } from "../../../support/files.ts";

/** The first of these variables that is set. */
function variable(...names: string[]): string | undefined {
  return names.map((name) => Deno.env.get(name)?.trim()).find(Boolean)?.replace(/^~(?=\/)/, homedir());
}

export function isOn(...names: string[]): boolean {
  return /^(1|on|yes|true)$/i.test(variable(...names) ?? "");
}

function home(): string {
  return variable("HF_HOME") ?? join(variable("XDG_CACHE_HOME") ?? join(homedir(), ".cache"), "huggingface");
}

export async function textOrNull(path: string): Promise<string | null> {
  return await exists(path) ? (await Deno.readTextFile(path)).trim() : null;
}

/** `HF_TOKEN`, or the file that `hf auth login` writes. */
export async function hubToken(): Promise<string | null> {
  if (isOn("HF_HUB_DISABLE_IMPLICIT_TOKEN")) return null;
  const path = variable("HF_TOKEN_PATH") ?? join(home(), "token");
  const given = variable("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN");
  const token = given ?? await textOrNull(path);
  if (token && /[^!-~]/.test(token)) {
    throw new DownloadError(`${given ? "HF_TOKEN" : path} has a character that no token has.`);
  }
  return token || null;
}

/** Where Python's cache has this repository, with its `refs`, `snapshots` and `.no_exist`. The kit only reads it. */
export function pythonFolder(name: string): string {
  const cache = variable("HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE") ?? join(home(), "hub");
  return join(cache, `models--${name.replace("/", "--")}`);
}
