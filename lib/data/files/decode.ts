/** Text files in the encodings that editors and spreadsheets save. */
import { isUtf8 } from "node:buffer";
import { InputError } from "../../support/errors.ts";
import type { Callbacks } from "../problem.ts";

const ENCODINGS = ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs", "cp1252"];
export const SAVE_AS_TEXT = "Save it as CSV or JSON, in UTF-8.";

/** The detector's name for the encoding, as `TextDecoder` spells it. */
async function encodingOf(bytes: Uint8Array): Promise<string | undefined> {
  const { chardet } = await import("jschardet");
  const { encoding } = chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes: 8_000_000 });
  return encoding === "UTF-16" && bytes[0] === 0xfe ? "utf-16be" : encoding?.replace(/-SIG|-(?=[lb]e)/, "");
}

/** The text in `bytes`, with `\n` ending each line. `file` names it in messages. */
export async function decodeText(
  bytes: Uint8Array,
  file: string,
  callbacks: Callbacks = {},
): Promise<string> {
  const encoding = isUtf8(bytes) && !bytes.includes(0) ? "UTF-8" : await encodingOf(bytes);
  const text = encoding === undefined ? "\0" : new TextDecoder(encoding).decode(bytes);
  const damage = text.search(encoding === "UTF-8" && isUtf8(bytes) ? /\0/ : /[\0\ufffd]/);
  if (damage >= 0) {
    const place = encoding === undefined
      ? file
      : `${file}, line ${text.slice(0, damage).split("\n").length},`;
    throw new InputError(`${place} is not text, or is damaged. ${SAVE_AS_TEXT}`);
  }
  if (!/^utf/i.test(encoding!)) {
    callbacks.onWarning?.(
      `${file} is not in UTF-8, so it was read as ${encoding}. If its characters look wrong, save it in UTF-8.`,
    );
  }
  // The first is GB18030's byte-order mark, and the second DOS's end-of-file mark.
  const whole = text.slice(Number(text.startsWith("\ufeff")), text.endsWith("\x1a") ? -1 : undefined);
  return whole.includes("\r") ? whole.replace(/\r\r\n|\r\n?/g, "\n") : whole;
}
