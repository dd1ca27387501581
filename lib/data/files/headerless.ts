/** Names the columns of a table that has no header, by what they hold. */
import { HEADER_SEARCH_LINES, isProblem, type Line } from "./table.ts";

const KINDS: readonly (readonly [name: string, pattern: RegExp])[] = [
  ["number", /^-?[\d.]+e[-+]?\d+$/i],
  ["split", /^(?:train|test|val|valid|validation|dev)$/i],
  [
    "equation",
    /^(?!.*\p{L}{3}\s+\p{L}{3}|.*\p{sc=Han}{4}|\d+-\p{L}+$|\p{L}{2,}-\d+$).*(?:[\w)%] ?(?:[-+*×÷=^]|\/.*\/) ?[\w(.]|^[a-z_]+\(.*\)\|?$)/iu,
  ],
  ["fraction", /^\(?[\d.,]+ ?\/ ?[\d.,]+\)?$/],
  ["number", /^[-(\p{Sc} ]*\d[\d.,]*\)? ?(?:[%\p{Sc}]|\(?\p{L}{1,12}\)?)?$/u],
  ["text", /\p{sc=Han}.*\p{sc=Han}.*\p{sc=Han}.*\p{sc=Han}.*\p{sc=Han}|\p{L}{2}\S* \S+ \S+ \S/u],
];

/** What most of the cells are. Fractions go with the equations or numbers among them. */
function kindOf(cells: readonly string[]): string {
  const kinds = cells.filter((cell) => cell !== "").map((cell) =>
    isProblem(cell, false) ? "text" : KINDS.find(([, pattern]) => pattern.test(cell.slice(0, 200)))?.[0] ?? ""
  );
  const telling = kinds.some((kind) => kind !== "fraction")
    ? kinds.filter((kind) => kind !== "fraction")
    : kinds;
  const groups = [...Map.groupBy(telling, (kind) => kind)].sort(([, a], [, b]) => b.length - a.length);
  return groups[0]?.[0] ?? "";
}

/** A header for the lines, or null unless the first is a record and each role has one column at most. */
export function inferHeader(lines: readonly Line[]): Line | null {
  const sample = lines.slice(0, HEADER_SEARCH_LINES);
  if (sample.length === 0) return null;
  const kinds = sample[0].cells.slice(0, 100).map((_, i) =>
    kindOf(sample.map(({ cells }) => cells[i] ?? ""))
  );
  const text = kinds.indexOf("text");
  const counts = (i: number): boolean =>
    sample.every(({ cells }, row) => Number(cells[i]) === Number(sample[0].cells[i]) + row);
  const hasLaterNumber = kinds.lastIndexOf("number") > text;
  const names = kinds.map((kind, i) => {
    if (i === 0 && i < text && (kind === "" || (kind === "number" && (hasLaterNumber || counts(i))))) {
      return "id";
    }
    if (kind === "fraction") {
      return kinds.includes("equation") || kinds.lastIndexOf("number") < text ? "answer" : "equation";
    }
    return kind === "number"
      ? "answer"
      : kind || (sample.some(({ cells }) => cells[i]) ? `column ${i + 1}` : "");
  });
  const named = names.filter((name) => name !== "");
  const isSolved = names.includes("equation") || names.includes("answer");
  if (
    text < 0 || new Set(named).size < named.length || (named.length > 1 && !isSolved && !names.includes("id"))
  ) return null;
  const [{ cells }] = sample;
  const hasSolution = names.some((name, i) =>
    ["equation", "answer"].includes(name) && /^\W*\d/.test(cells[i])
  );
  return hasSolution || isProblem(cells[text], true) ? { number: 0, cells: names } : null;
}

/** Tells the user how the columns were taken. */
export function guessNotice({ cells }: Line, file: string): string {
  return `${file} has no header, so its columns were taken as ${cells.filter(Boolean).join(", ")}.`;
}
