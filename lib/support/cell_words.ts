/** Messages name the command line's flags. In a notebook's cell, they name the options that stand for those. */

const OPTION_FLAGS =
  /(?<![^\s`(])--(dataset|split|choose|encoder|decoder|idea|init-from|(?:prediction|id)-column)\b/g;

/** Each is tried in turn, and before the flags that only change their spelling. */
const PHRASES: readonly (readonly [RegExp, string])[] = [
  [/--(text|equation|answer)-column\b/g, '`columns: { $1: "…" }`'],
  [/(?<=choose one with )--id-column\b/g, '`columns: { id: "…" }`'],
  [/--encoder ([\w-]+\/[\w-]+)/g, '`encoder: "$1"`'],
  [/with --part\b(?:, or in a program as parts)?/g, "in `parts`"],
  [/as --seeds, or as the option seeds/g, "as `seeds`"],
  [/with --run\b/g, "with `solver.evaluate`"],
  [/`eval --system`/g, "`scoreSystem`"],
  [/--json lists them all/g, "The result lists them all as `unread`"],
  [/The data command lists them all with --json/g, "Each problem has its own as `warnings`"],
  [/The data command lists what/g, "`audit` lists what"],
  [/The data command fetches/g, "`loadDataset` fetches"],
];

export function isInCell(): boolean {
  try {
    return Deno.jupyter !== undefined;
  } catch {
    return false; // Deno throws unless it is a kernel.
  }
}

/** The message as its reader needs it. Outside a notebook it stays as it is. */
export function forReader(message: string): string {
  if (!isInCell()) return message;
  return PHRASES.reduce((text, [phrase, words]) => text.replace(phrase, words), message)
    .replace(
      OPTION_FLAGS,
      (_, flag: string) => `\`${flag.replace(/-(.)/, (_, letter) => letter.toUpperCase())}\``,
    );
}
