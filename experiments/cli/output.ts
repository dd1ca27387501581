/** Results go to standard output. All else goes to standard error. */
export { counted } from "../../lib/support/plural.ts";

/** Users' text can hold control characters, which a terminal would obey. */
function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");
}

export function note(message: string): void {
  console.error("%s", printable(message));
}

export function warn(message: string): void {
  note(`warning: ${message}`);
}

/** The callbacks that the library's functions take. */
export const REPORT = { onStatus: note, onWarning: warn } as const;

export function print(text: string): void {
  console.log("%s", printable(text));
}

/** Prints `value` if the user asked for JSON, else the lines that `describe` gives. */
export function printResult<T>(
  { json }: { json?: boolean },
  value: T,
  describe: (value: T) => readonly string[],
): void {
  if (json) console.log("%s", JSON.stringify(value, null, 2));
  else print(describe(value).join("\n"));
}

/** Rows as lines whose columns align. */
export function aligned(rows: readonly (readonly string[])[]): string[] {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) => row.map((cell, column) => cell.padEnd(width(column))).join("  ").trimEnd());
}

/** Such as `45 s`, `3 min 20 s` and `2 h 5 min`. */
export function duration(seconds: number): string {
  if (!Number.isFinite(seconds)) return "?";
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole} s`;
  if (whole < 3600) return `${Math.floor(whole / 60)} min ${whole % 60} s`;
  return `${Math.floor(whole / 3600)} h ${Math.floor(whole % 3600 / 60)} min`;
}
