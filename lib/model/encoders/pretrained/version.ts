/** What tells one version of a pretrained encoder from another under the same name. */
import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { statOrNull } from "../../../support/files.ts";
import { type HubOptions, isHubName, Repository } from "./hub.ts";
import { type Source, sourceOf } from "./source.ts";

/** The files that a run reads. Of each group it reads the first that the encoder has. */
const FILES = [
  ["config.json"],
  ["tokenizer.json", "vocab.txt"],
  ["tokenizer_config.json"],
  ["model.safetensors", "pytorch_model.bin"],
];

async function filesIn(source: Source): Promise<string[]> {
  const paths: string[] = [];
  for (const group of FILES) {
    let path = null;
    for (const file of group) path ??= await source.pathOf(file);
    if (path) paths.push(path);
  }
  return paths;
}

const isFolder = async (name: string): Promise<boolean> => (await statOrNull(name))?.isDirectory ?? false;

/** The files that a run would read of an encoder's folder. One on a hub has none. */
export async function filesOfFolder(name: string): Promise<string[]> {
  return await isFolder(name) ? filesIn(await sourceOf(name, {})) : [];
}

/** The encoder's commit on the hub, or else a hash of its files. `isDry` gives null where that takes a download. */
export async function versionOf(name: string, options: HubOptions, isDry = false): Promise<string | null> {
  if (isDry && isHubName(name) && !await isFolder(name)) return await new Repository(name, options).commit();
  const source = await sourceOf(name, options);
  await source.pathOf("config.json");
  const commit = await source.commit?.();
  if (commit) return commit;
  const hash = createHash("sha256");
  for (const path of await filesIn(source)) {
    for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) hash.update(chunk);
  }
  return hash.digest("hex").slice(0, 16);
}
