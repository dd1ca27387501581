/** A notebook's cells are not type-checked, so the public functions say what they take when given something else. */
import { InputError } from "./errors.ts";

function kindOf(value: unknown): string {
  if (value instanceof Promise) return "a promise: put await before it";
  if (Array.isArray(value)) {
    return value.length > 0 ? `a list that starts with ${kindOf(value[0])}` : "an empty list";
  }
  if (typeof value === "string") return `the text ${JSON.stringify(value.slice(0, 40))}`;
  if (typeof value !== "object" || value === null) {
    return typeof value === "function" ? "a function" : String(value);
  }
  return `an object with ${Object.keys(value).slice(0, 5).join(", ") || "no keys"}`;
}

export function wrongArgument(call: string, takes: string, found: unknown): InputError {
  return new InputError(`${call} takes ${takes}, but was given ${kindOf(found)}.`);
}

export function hasKeys(value: unknown, ...keys: readonly string[]): boolean {
  return typeof value === "object" && value !== null && !(value instanceof Promise) &&
    keys.every((key) => key in value);
}

/** Throws unless `value` is an object with these keys. */
export function checkObject(call: string, value: unknown, takes: string, ...keys: readonly string[]): void {
  if (Array.isArray(value) || !hasKeys(value, ...keys)) throw wrongArgument(call, takes, value);
}

/** Throws unless `value` is a list, of objects with these keys if any are named. */
export function checkList(call: string, value: unknown, items: string, ...keys: readonly string[]): void {
  if (Array.isArray(value) && (keys.length === 0 || value.every((item) => hasKeys(item, ...keys)))) return;
  throw wrongArgument(call, `a list of ${items}`, value);
}
