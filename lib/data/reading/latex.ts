/** LaTeX as plain text: `$2\frac{1}{2} \times 9{,}500$` is `2(1/2) × 9,500`. A command that is not known stays as it is. */
import type { Found } from "./typed.ts";

/** Plain text, and the stretch of the LaTeX that it stands for. */
interface Piece {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

const HAS_LATEX = /\\[a-z%$,!([]|\{,\}|\^\{/i;
/** A file that was escaped twice has two backslashes before a command. */
const TOKEN = /\^\s*(?:\\circ|\{\\circ\})|\\\\?[a-z]+|\\[^]|[^]/iy;
const MAX_DEPTH = 50;

const FRACTION = /^\\(?:[dtcs]|nice)?frac$/;
/** Commands that only set their argument in another style. */
const STYLE =
  /^\\(?:text(?:bf|it|rm|normal)?|math(?:bf|rm|it|sf)|boxed|[fm]box|bm|boldsymbol|u(?:nder)?line|num)$/;
const SIGNS: ReadonlyMap<string, string> = new Map([
  ...["$", "\\(", "\\)", "\\[", "\\]", "\\!", "\\left", "\\right", "\\displaystyle", "\\rm"]
    .map((nothing) => [nothing, ""] as const),
  ...["~", "\\ ", "\\;", "\\:", "\\\\", "\\quad", "\\qquad", "\\textasciitilde"]
    .map((space) => [space, " "] as const),
  ...Object.entries({
    "\\,": "\u2009",
    "\\%": "%",
    "\\$": "$",
    "\\#": "#",
    "\\{": "{",
    "\\}": "}",
    "\\times": "×",
    "\\cdot": "×",
    "\\div": "÷",
    "\\over": "/",
    "\\pi": "π",
    "\\approx": "≈",
    "\\degree": "°",
    "\\pounds": "£",
    "\\euro": "€",
    "\\square": "□",
    "\\Box": "□",
  }),
]);

const textOf = (pieces: readonly Piece[]): string => pieces.map(({ text }) => text).join("");

class Reader {
  /** Where each fraction of more than two whole numbers stands. */
  readonly divisions: Piece[] = [];
  #at = 0;
  #depth = 0;

  constructor(private readonly latex: string) {}

  /** All up to `closer`, or to the end. */
  until(closer?: string): Piece[] {
    const pieces: Piece[] = [];
    while (this.#at < this.latex.length && this.latex[this.#at] !== closer) {
      const next = this.#next();
      // A space does not part a mixed number, nor a sign from its number.
      if (/^\(\d+\/\d+\)$/.test(next[0]?.text) && /[\d-]\s$/.test(textOf(pieces.slice(-2)))) {
        if (pieces.at(-1)!.text !== "") pieces.pop();
      }
      pieces.push(...next);
    }
    this.#at = Math.min(this.#at + 1, this.latex.length);
    return pieces;
  }

  /** One character, group, or command with its arguments. */
  #next(): Piece[] {
    const start = TOKEN.lastIndex = this.#at;
    const [written = ""] = TOKEN.exec(this.latex) ?? [];
    this.#at += written.length;
    const token = written.replace(/^\\(?=\\\w)/, "");
    const pieces = ++this.#depth > MAX_DEPTH ? null : this.#command(token, start);
    this.#depth--;
    return pieces ??
      [this.#piece(
        token.endsWith("circ") || token.endsWith("circ}") ? "°" : SIGNS.get(token) ?? token,
        start,
      )];
  }

  #command(token: string, start: number): Piece[] | null {
    if (token === "{") return this.until("}");
    if (FRACTION.test(token)) return this.#fraction(start);
    if (STYLE.test(token)) return this.#argument();
    if (token === "^" && this.latex[this.#at] === "{") {
      const power = this.#argument();
      return /^\d+$/.test(textOf(power))
        ? this.#around(start, "^", power)
        : this.#around(start, "^(", power, ")");
    }
    if (token === "\\sqrt") {
      if (this.latex[this.#at] !== "[") return this.#around(start, "√(", this.#argument(), ")");
      this.#at++;
      const degree = textOf(this.until("]"));
      return this.#around(start, "(", this.#argument(), `)^(1/${degree})`);
    }
    const isRecurring = token === "\\overline" &&
      /\.\d*$/.test(this.latex.slice(Math.max(0, start - 20), start));
    return isRecurring ? [this.#piece(textOf(this.#argument()).repeat(16).slice(0, 16), start)] : null;
  }

  #argument(): Piece[] {
    while (this.latex[this.#at] === " ") this.#at++;
    return this.#next();
  }

  #fraction(start: number): Piece[] {
    const [top, bottom] = [this.#argument(), this.#argument()];
    const [, sign, whole] = `${textOf(top)}/${textOf(bottom)}`.replace(/\s|,(?=\d{3})/g, "")
      .match(/^(-?)(\d+\/0*[1-9]\d*)$/) ?? [];
    if (whole) return [this.#piece(`${sign}(${whole})`, start)];
    this.divisions.push(this.#piece(this.latex.slice(start, this.#at), start));
    return this.#around(start, "((", top, ")/(", bottom, "))");
  }

  #piece(text: string, start: number): Piece {
    return { text, start, end: this.#at };
  }

  #around(start: number, ...parts: (string | Piece[])[]): Piece[] {
    return parts.flatMap((part) => typeof part === "string" ? this.#piece(part, start) : part);
  }
}

/** The text without its LaTeX, if it has any. */
export function plainLatex(text: string): string {
  return HAS_LATEX.test(text) ? textOf(new Reader(text).until()) : text;
}

/** The quantities that `read` finds in the plain text, each in its place in the LaTeX. */
export function throughLatex(text: string, read: (plain: string) => Found): Found {
  if (!HAS_LATEX.test(text)) return read(text);
  const reader = new Reader(text);
  const pieces = reader.until();
  const origins = pieces.flatMap((piece) => Array<Piece>(piece.text.length).fill(piece));
  const found = read(textOf(pieces));
  const quantities = found.quantities.map(({ value, start: first, end: last }) => {
    const [{ start }, { end }] = [origins[first], origins[last - 1]];
    return { text: text.slice(start, end), value, start, end };
  }).filter(({ start }, i, all) => i === 0 || start >= all[i - 1].end); // a root's degree stands for the whole root
  const warnings = reader.divisions.map(({ text }) =>
    `"${text}" was read as a division of its parts. If it is one number, write it as a decimal.`
  );
  return { quantities, warnings: [...found.warnings, ...warnings] };
}
