import { FormatError } from "../support/errors.ts";

/** Throws unless this kit can read a file of format version `found`, given the `newest` that it knows. */
export function checkVersion(path: string, found: unknown, newest: number): void {
  if (typeof found !== "number" || !Number.isInteger(found) || found < 1) {
    throw new FormatError(`${path} is damaged, or not from this kit: it has no format version.`);
  }
  if (found > newest) {
    throw new FormatError(
      `${path} is from a newer version of the kit (format ${found}; this one reads up to ${newest}). Update the kit.`,
    );
  }
}
