/** Finds a named dataset's file: in `SCR_DATA`, in the cache, or at its pinned URL. */
import { resolve } from "node:path";
import manifest from "../../../data/manifest.json" with { type: "json" };
import { download, type Expected, faultOf } from "../../support/download.ts";
import { DownloadError, InputError } from "../../support/errors.ts";
import { cachePath, exists } from "../../support/files.ts";
import type { Callbacks } from "../problem.ts";

export interface Source extends Expected {
  readonly url: string;
}

/** Each file's source, by its path within a data folder. */
export const SOURCES: Readonly<Record<string, Source>> = manifest.files;

/** Which of the manifest's files each dataset reads. */
const DATASET_FILES: Readonly<Record<string, RegExp>> = {
  "math23k": /^math23k\//,
  "ape210k": /^ape210k\//,
  "ape210k-valid": /^ape210k\/(valid|test)/,
  "svamp": /^mawps-asdiv-a_svamp\//,
  "mawps": /^cv_mawps\//,
  "asdiv-a": /^cv_asdiv-a\//,
};

/** Where `SCR_DATA` would have the file. `deno task` leaves the caller's folder in INIT_CWD. */
function mirrorOf(file: string): string | null {
  const folder = Deno.env.get("SCR_DATA");
  return folder ? resolve(Deno.env.get("INIT_CWD") ?? ".", folder, file) : null;
}

/** Whether each file of the named dataset is in `SCR_DATA` or in the cache. */
export async function hasFilesOf(dataset: string): Promise<boolean> {
  for (const file of Object.keys(SOURCES).filter((file) => DATASET_FILES[dataset]?.test(file))) {
    const mirrored = mirrorOf(file);
    if (!(mirrored && await exists(mirrored)) && !await exists(cachePath("data", file))) return false;
  }
  return true;
}

/** The path of a copy of `file` that has passed its checksum. `advice` ends the message if there is none to be had. */
export async function locate(
  file: string,
  source: Source,
  options: Callbacks & { advice?: string } = {},
): Promise<string> {
  const mirrored = mirrorOf(file);
  if (mirrored && await exists(mirrored)) {
    const fault = await faultOf(mirrored, source);
    if (fault === null) return mirrored;
    throw new InputError(
      `${mirrored} is not the published file: ${fault}. Replace it with ${source.url}, or give its path as the dataset to use it as it is.`,
    );
  }
  const cached = cachePath("data", file);
  if (await exists(cached) && await faultOf(cached, source) === null) return cached;
  const { url, ...expected } = source;
  try {
    await download(url, cached, { ...expected, onStatus: options.onStatus });
  } catch (error) {
    if (!(error instanceof DownloadError)) throw error;
    const places = mirrored
      ? `${mirrored} or at ${cached}`
      : `${cached}, or at ${file} in a folder that SCR_DATA names`;
    throw new DownloadError(
      [
        `${file} is not on this machine. ${error.message}`,
        `Fetch ${url} some other way and put it at ${places}.`,
        options.advice,
      ]
        .filter(Boolean).join("\n"),
      { cause: error },
    );
  }
  return cached;
}
