/** Which of the supported formats a file is in, by its content. */
import { InputError } from "../../support/errors.ts";
import type { Callbacks } from "../problem.ts";
import { decodeText, SAVE_AS_TEXT } from "./decode.ts";

/** `lines` is a delimited table or plain lines. A workbook and Parquet have no `text`. */
export interface Content {
  readonly format: "workbook" | "parquet" | "json" | "xml" | "lines";
  readonly text: string;
}

const UNREADABLE: readonly (readonly [signature: string, kind: string])[] = [
  ["\xd0\xcf\x11\xe0", "an Excel workbook in the old format, or one with a password"],
  ["\x1f\x8b", "compressed with gzip"],
  ["%PDF", "a PDF"],
  ["{\\rtf", "rich text"],
  ["ARROW1", "an Arrow file"],
  ["version https://git-lfs", "a Git LFS pointer to a file that has not been fetched"],
];

/** Without the code fence that it was copied with, and the marks at a file's ends. Lines keep their numbers. */
function unwrapped(decoded: string): string {
  const text = decoded.slice(Number(decoded.startsWith("\ufeff")), decoded.endsWith("\x1a") ? -1 : undefined);
  return text.startsWith("```") ? text.replace(/^```\w*$/gm, "") : text;
}

export async function contentOf(bytes: Uint8Array, file: string, callbacks: Callbacks): Promise<Content> {
  const head = String.fromCharCode(...bytes.subarray(0, 32));
  if (head.startsWith("PK\x03\x04")) return { format: "workbook", text: "" };
  if (head.startsWith("PAR1")) return { format: "parquet", text: "" };
  const [, kind] = UNREADABLE.find(([signature]) => head.startsWith(signature)) ?? [];
  if (kind) throw new InputError(`${file} is ${kind}, not plain text. ${SAVE_AS_TEXT}`);

  const text = unwrapped(await decodeText(bytes, file, callbacks));
  if (text.includes("\0")) throw new InputError(`${file} is not text, or is damaged. ${SAVE_AS_TEXT}`);
  if (/^\s*(\[\s*[{"\]]|\{\s*["}])/.test(text)) return { format: "json", text };
  const isXml = /^\s*<[?!\p{L}_]/u.test(text) &&
    (/\.xml$/i.test(file) || /^\s*<[?!]/.test(text) || text.trimEnd().endsWith(">"));
  return { format: isXml ? "xml" : "lines", text };
}
