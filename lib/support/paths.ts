/** Paths as others may see them. A folder's name tells of the machine and its user, so only the file's is shown. */
import { basename, win32 } from "node:path";

/** A path's last part, whichever system the path is from. */
export function fileName(path: string): string {
  return /^([a-z]:|\.{0,2})\\/i.test(path) ? win32.basename(path) : basename(path);
}

/** Whether the text is surely a path. `owner/model` may be a name on a hub. */
function isPath(text: string): boolean {
  return win32.isAbsolute(text) || /^[.~]|\/.*\/|\.[a-z]+$/.test(text.replace(/@.*/, ""));
}

/** A setting's value as a table shows it. */
export function shown(value: unknown): string {
  if (Array.isArray(value)) return value.map(shown).join(" + ");
  if (typeof value === "string") return isPath(value) ? fileName(value) : value;
  return JSON.stringify(value);
}
