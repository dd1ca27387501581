/** Remembers that no route to native TensorFlow worked, so that each start does not wait for them again. */
import { cachePath, writeAtomically } from "../../../support/files.ts";
import { findCompiler } from "../../setup/compiler.ts";
import { findConda } from "../../setup/conda.ts";
import { keyOf } from "../../setup/store.ts";

const file = (): string => cachePath("native", "tensorflow-failed");

/** What the routes depend on. A change in any of it is a reason to try again. */
function circumstances(): string {
  const variables = ["SCR_INSTALLER", "TFJS_NODE_CDN_STORAGE"].map((name) => Deno.env.get(name));
  return keyOf("failed", findConda(), findCompiler(), variables);
}

export async function hasFailedBefore(): Promise<boolean> {
  const remembered = await Deno.readTextFile(file()).catch(() => null);
  return remembered !== null && remembered === circumstances();
}

/** A cache that cannot be written to is no reason to stop. */
export async function rememberFailure(): Promise<void> {
  await writeAtomically(file(), circumstances()).catch(() => {});
}

export async function forgetFailure(): Promise<void> {
  await Deno.remove(file()).catch(() => {});
}
