/**
 * HTML for notebooks. Styles are inline, because viewers strip style sheets from notebooks that they do not
 * trust. Tints are translucent and text keeps the page's colour, so dark themes work.
 */
import type { Bundle } from "./output.ts";

/** The same content as markup and as plain text. */
export interface Rich {
  html: string;
  text: string;
}

export const QUIET = "opacity:0.75";

/** In a narrow window the type shrinks, and names and expressions give way, so that no figure is cut. */
const SHRINKS = "font-size:min(13px,2.8vw)";
const WRAPS = ";overflow-wrap:anywhere;min-width:3.5em";
const HAS_LONG_WORD = /(?!-?[\d.,e+-]+(?:\s|$))(?<!\S)\S{9}/;

export const blue = (strength: number): string => `background-color:rgba(0,140,220,${strength.toFixed(2)})`;
export const amber = (strength: number): string => `background-color:rgba(230,159,0,${strength.toFixed(2)})`;

/** Text that stays text. A dollar sign gets an element of its own, so that no two of them enclose a formula. */
export function escaped(text: string): Rich {
  const html = text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`)
    .replace(/[$\\]/g, "<span>$&</span>");
  return { html, text };
}

export function styled(tag: string, style: string, content: string | Rich): Rich {
  const { html, text } = typeof content === "string" ? escaped(content) : content;
  return { html: `<${tag} style="${style}">${html}</${tag}>`, text };
}

/** `separator` stands between the parts of the plain text only. */
export function joined(parts: readonly (string | Rich)[], separator = ""): Rich {
  const all = parts.map((part) => typeof part === "string" ? escaped(part) : part);
  return { html: all.map(({ html }) => html).join(""), text: all.map(({ text }) => text).join(separator) };
}

/** A link to a file, by its path from the notebook's folder. */
export function link(path: string): Rich {
  const address = path.split(/[\\/]/).map(encodeURIComponent).join("/");
  return { html: `<a href="${address}">${escaped(path).html}</a>`, text: path };
}

export function smallPrint(text: string | Rich): Rich {
  return styled("div", `${QUIET};font-size:12px;margin:4px 0`, text);
}

/** A table. The columns for which `isNumeric` holds stand to the right. */
export function grid(
  header: readonly (string | Rich)[],
  rows: readonly (readonly (string | Rich)[])[],
  isNumeric: (column: number) => boolean = () => false,
): Rich {
  const line = (tag: string, cells: readonly (string | Rich)[]): Rich => {
    const wraps = (i: number): boolean =>
      i === 0 || tag === "td" && HAS_LONG_WORD.test(joined([cells[i]]).text);
    const style = (i: number): string =>
      `text-align:${isNumeric(i) ? "right" : "left"};padding:0.3em${wraps(i) ? WRAPS : ""}`;
    const { html, text } = joined(cells.map((cell, i) => styled(tag, style(i), cell)), " | ");
    return { html: `<tr>${html}</tr>`, text };
  };
  const head = line("th", header), body = joined(rows.map((row) => line("td", row)), "\n");
  const table = styled("table", `${SHRINKS};margin:6px 0 10px 0;table-layout:auto`, {
    html: `<thead>${head.html}</thead><tbody>${body.html}</tbody>`,
    text: `${head.text}\n${body.text}`,
  });
  // A table with more columns than the window can hold scrolls by itself.
  return styled("div", "overflow-x:auto;max-width:100%", table);
}

/** The parts, one below another. */
export function htmlBundle(...parts: readonly Rich[]): Bundle {
  const { html, text } = joined(parts, "\n");
  return { "text/html": `<div style="min-width:0;max-width:100%">${html}</div>`, "text/plain": text };
}
