/** JSON as datasets store it: one array, one record a line, or one pretty-printed record after another. */
import { InputError, messageOf } from "../../support/errors.ts";
import { MAX_FILE_NESTING } from "../limits.ts";

function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < offset; at = text.indexOf("\n", at + 1)) line++;
  return line;
}

/** The place after the string that opens at `start`. A line break ends a string that was left open. */
function endOfString(text: string, start: number): number {
  let at = start + 1;
  for (; at < text.length && text[at] !== '"' && text[at] !== "\n"; at++) if (text[at] === "\\") at++;
  return at + 1;
}

/** The place after the array, object or string that opens at `start`. */
function endOfValue(text: string, start: number, file: string): number {
  let depth = 0;
  let at = start;
  do {
    const sign = text[at];
    at = sign === '"' ? endOfString(text, at) : at + 1;
    if (sign === "}" || sign === "]") depth--;
    else if ((sign === "{" || sign === "[") && ++depth > MAX_FILE_NESTING) {
      throw new InputError(
        `${file}, line ${
          lineAt(text, start)
        }: the JSON is nested more than ${MAX_FILE_NESTING} deep. Close each record's brackets, and keep records flat.`,
      );
    }
  } while (depth > 0 && at < text.length);
  return at;
}

/** Python writes a missing number as `NaN`, which JSON lacks. */
function withoutNaN(json: string): string {
  if (!json.includes("NaN")) return json;
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|NaN/g, (found) => found === "NaN" ? "null" : found);
}

function hasStrayToken(json: string): boolean {
  try {
    JSON.parse(json);
    return false;
  } catch (error) {
    return messageOf(error).startsWith("Unexpected token");
  }
}

/** Where parsing failed. V8 gives no position for a stray token, so we bisect for the longest start without it. */
function faultIn(json: string, message: string): { cause: string; offset: number } {
  const [, cause, position] = message.match(/^(.*?)(?: in JSON at position (\d+).*)?$/s)!;
  let [sound, faulty] = [0, json.trimEnd().length];
  if (position) return { cause, offset: Math.min(Number(position), faulty) };
  while (faulty - sound > 1) {
    const middle = Math.floor((sound + faulty) / 2);
    if (hasStrayToken(json.slice(0, middle))) faulty = middle;
    else sound = middle;
  }
  return { cause, offset: sound };
}

/** Each value at the top level of `text`, in order. `file` names it in errors. */
export function* jsonValues(text: string, file: string): Generator<unknown> {
  const next = /[^\s,]/g; // \s takes in the byte-order marks of files that were joined
  for (let match; (match = next.exec(text));) {
    const start = match.index;
    next.lastIndex = endOfValue(text, start, file);
    const json = withoutNaN(text.slice(start, next.lastIndex));
    let value: unknown;
    try {
      if (!'{["'.includes(match[0])) throw new SyntaxError(`expected a record, but found "${match[0]}"`);
      value = JSON.parse(json);
    } catch (error) {
      const { cause, offset } = faultIn(json, messageOf(error));
      const line = lineAt(text, start) + lineAt(json, offset) - 1;
      throw new InputError(
        `${file}, line ${line}: this is not valid JSON (${cause.replace(/\s+/g, " ")}). ` +
          `Mend the record, or fetch the file again if it was cut short.`,
      );
    }
    yield value;
  }
}
