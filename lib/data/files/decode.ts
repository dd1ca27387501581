/** Text files in the encodings that editors and spreadsheets save. */
import { isUtf8 } from "node:buffer";
import { InputError } from "../../support/errors.ts";
import type { Callbacks } from "../problem.ts";

const ENCODINGS = ["utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5hkscs", "cp1252"];
export const SAVE_AS_TEXT = "Save it as CSV or JSON, in UTF-8.";

/** The encoding's name, as `TextDecoder` spells it. UTF-16 can pass for UTF-8, but for its zeros. */
async function encodingOf(bytes: Uint8Array): Promise<string> {
  if (isUtf8(bytes) && !bytes.includes(0)) return "utf-8";
  const { chardet } = await import("jschardet");
  const { encoding } = chardet.detect(bytes, { includeEncodings: ENCODINGS, maxBytes: 8_000_000 });
  return encoding === "UTF-16" && bytes[0] === 0xfe ? "utf-16be" : `${encoding}`.replace("-16-", "-16");
}

/** The text in `bytes`, with `\n` ending each line. `file` names it in messages. */
export async function decodeText(bytes: Uint8Array, file: string, { onWarning }: Callbacks): Promise<string> {
  const encoding = await encodingOf(bytes);
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!/^utf/i.test(encoding)) {
      onWarning?.(`${file} was read as ${encoding}. If its characters look wrong, save it in UTF-8.`);
    }
    return text.replace(/\r\r\n|\r\n?/g, "\n");
  } catch (cause) {
    throw new InputError(`${file} is not text, or is damaged. ${SAVE_AS_TEXT}`, { cause });
  }
}
