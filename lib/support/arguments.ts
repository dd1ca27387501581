/** A notebook's cells are not type-checked, so the public functions say what they take when given something else. */
import { InputError } from "./errors.ts";
import { didYouMean } from "./suggest.ts";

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

const KINDS = {
  text: (value: unknown): boolean => typeof value === "string",
  "a number": (value: unknown): boolean => typeof value === "number",
  "true or false": (value: unknown): boolean => typeof value === "boolean",
  "a function": (value: unknown): boolean => typeof value === "function",
  "a list": Array.isArray,
  "an object": (value: unknown): boolean => hasKeys(value) && !Array.isArray(value),
  anything: (): boolean => true,
};

/** What each option takes. The type checker requires an entry for every one, so the two cannot drift apart. */
export type OptionKinds<Options> = Readonly<Record<keyof Options, keyof typeof KINDS>>;

/** The options by which a function reports its waits and warnings. */
export const CALLBACK_OPTIONS = { onStatus: "a function", onWarning: "a function" } as const;

/** Throws unless each of `options` is among `kinds`, and is of its kind or left empty. */
export function checkOptions<Options extends object>(
  call: string,
  options: Options | undefined,
  kinds: OptionKinds<NoInfer<Options>>,
): void {
  if (options === undefined) return;
  const names = Object.keys(kinds);
  const choices = names.length > 0 ? `Its options are ${names.join(", ")}.` : "It has no options.";
  checkObject(call, options, names.length > 0 ? `an object of options (${names.join(", ")})` : "no options");
  for (const [name, value] of Object.entries(options)) {
    if (!names.includes(name)) {
      throw new InputError(`${call} has no option "${name}".${didYouMean(name, names)} ${choices}`);
    }
    const kind = kinds[name as keyof Options];
    if (value === undefined || value === null || KINDS[kind](value)) continue;
    throw wrongArgument(`The option ${name} of ${call}`, kind, value);
  }
}

/** Throws if `call`, which has no options, was given some after its last argument. */
export function checkNoOptions(call: string, extra: readonly unknown[]): void {
  for (const options of extra.filter(KINDS["an object"])) checkOptions(call, options as object, {});
}
