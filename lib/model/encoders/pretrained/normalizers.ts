/** The two normalisers that `@xenova/transformers` only approximates, as Python's tokenizers have them. */
import { Buffer } from "node:buffer";
import type { Stage } from "./recipe.ts";

export type Normalizer = (text: string) => string;

/** The ideographs that BERT makes words of their own. */
const IDEOGRAPH =
  /[\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\u{20000}-\u{2a6df}\u{2a700}-\u{2b81f}\u{2b920}-\u{2ceaf}\u{2f800}-\u{2fa1f}]/gu;

export function bertNormalizer(settings: Omit<Stage, "type">): Normalizer {
  return (text) => {
    if (settings.clean_text) {
      text = text.replace(/(?![\t\n\r])[\p{Cc}\p{Cf}\p{Co}\ufffd]/gu, "").replace(/\p{White_Space}/gu, " ");
    }
    if (settings.handle_chinese_chars) text = text.replace(IDEOGRAPH, " $& ");
    if (settings.strip_accents ?? settings.lowercase) text = text.normalize("NFD").replace(/\p{Mn}/gu, "");
    // Python lowers one character at a time, so a final Σ is not special.
    return settings.lowercase ? text.replaceAll("Σ", "σ").toLowerCase() : text;
  };
}

/** SentencePiece's table of replacements: its size, a double-array trie over UTF-8, then the replacing strings. */
function replacerOf(base64: string): (text: string) => string | null {
  const table = Buffer.from(base64, "base64");
  const strings = 4 + table.readUInt32LE(0);
  const unitAt = (node: number): number => table.readUInt32LE(4 + 4 * node);
  const offsetOf = (unit: number): number => (unit >>> 10) << ((unit & 0x200) >>> 6);
  return (text) => {
    let node = offsetOf(unitAt(0));
    for (const byte of Buffer.from(text)) {
      const unit = unitAt(node ^= byte);
      if (byte === 0 || (unit & 0x800000ff) !== byte) return null;
      node ^= offsetOf(unit);
      if ((unit & 0x100) === 0) continue;
      const start = strings + (unitAt(node) & 0x7fffffff);
      return table.toString("utf8", start, table.indexOf(0, start));
    }
    return null;
  };
}

/** Finding graphemes is slow, and in a text with none of these characters each is a single character. */
const MAY_JOIN = /[^ -~\u00a1-\u00ac\u00ae-\u00ff\u2010-\u2027\u3000-\u3020\u4e00-\u9fff\uff01-\uff5e]/;

/** Replaces a short grapheme whole if the table has it, and otherwise its characters one by one. */
export function sentencePieceNormalizer({ precompiled_charsmap: table }: Stage): Normalizer {
  if (!table) return (text) => text;
  const replace = replacerOf(String(table));
  const known = new Map<string, string>();
  const replaceOne = (character: string): string =>
    known.getOrInsertComputed(character, () => replace(character) ?? character);
  const graphemes = new Intl.Segmenter("en", { granularity: "grapheme" });
  const normalize = ({ segment }: Intl.SegmentData): string =>
    (Buffer.byteLength(segment) < 6 ? replace(segment) : null) ?? Array.from(segment, replaceOne).join("");
  return (text) =>
    MAY_JOIN.test(text)
      ? Array.from(graphemes.segment(text), normalize).join("")
      : Array.from(text, replaceOne).join("");
}
