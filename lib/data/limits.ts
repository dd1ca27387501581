/** What the readers accept. Each limit is well above what the named datasets hold. */
import { InputError } from "../support/errors.ts";
import type { Statement } from "./problem.ts";

export const MAX_FILE_BYTES = 256 * 2 ** 20;
export const MAX_RECORDS = 1_000_000;
/** The most arrays, objects or elements that may enclose one another. */
export const MAX_FILE_NESTING = 64;
/** In one sheet, counting the empty ones between those that are filled. */
export const MAX_CELLS = 20_000_000;
export const MAX_TEXT_LENGTH = 2000;
export const MAX_QUANTITIES = 100;

/** Throws unless `count` is within `limit`. `subject` and `unit` word the message. */
export function checkLimit(
  subject: string,
  count: number,
  unit: string,
  limit: number,
  remedy: string,
): void {
  if (count <= limit) return;
  const [found, most] = [count, limit].map((n) => n.toLocaleString("en-US"));
  throw new InputError(`${subject} has ${found} ${unit}, and the limit is ${most}. ${remedy}`);
}

export function checkRecordCount(file: string, count: number): void {
  checkLimit(file, count, "records or more", MAX_RECORDS, "Split it into smaller files.");
}

/** Throws if a compressed file would be past the limit once unpacked. */
export function checkUnpackedSize(file: string, bytes: number): void {
  checkLimit(file, bytes, "bytes when unpacked", MAX_FILE_BYTES, "Split it into smaller files.");
}

export function checkNesting(file: string, depth: number): void {
  checkLimit(file, depth, "levels of nesting or more", MAX_FILE_NESTING, "Keep records flat.");
}

/** Throws if one problem is too long or has too many quantities. */
export function checkStatement({ text, quantities }: Statement): void {
  const remedy = "Give one problem at a time, or shorten it.";
  checkLimit("The text", text.length, "characters", MAX_TEXT_LENGTH, remedy);
  checkLimit("The text", quantities.length, "quantities", MAX_QUANTITIES, remedy);
  const huge = quantities.find(({ value }) => !Number.isFinite(value));
  if (huge) {
    throw new InputError(
      `The number "${huge.text.slice(0, 20)}…" is too large to compute with. Use a larger unit.`,
    );
  }
}
