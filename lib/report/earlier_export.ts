/** The first release kept no list of the files that it exported. They are known by how they start, and by their age. */
import { join } from "node:path";
import { statOrNull } from "../support/files.ts";
import { TITLE } from "./render/common.ts";

/** Text that only the kit's own file of such a name has near its start. */
const MARKS: readonly (readonly [name: RegExp, mark: string])[] = [
  [
    /^(table[2-5]|embeddings|probes)\.csv$/,
    "table,model,dataset,split,metric,subset,preset,settings,origin,",
  ],
  [/^table6\.csv$/, "run,id,gold,source,source_match,"],
  [/^comparisons\.csv$/, "table,comparison,dataset,preset,settings,first,second,"],
  [/^runs\.csv$/, "run,preset,dataset,variation,seed,status,"],
  [/^(tables\.(md|tex)|report\.html)$/, TITLE],
  [/^plots\//, "PNG"],
];

/** An export wrote its tables within this time of one another, and then drew its plots. A later change is an edit. */
const [TABLES_MILLISECONDS, PLOTS_MILLISECONDS] = [2000, 600_000];

/** Gives a function that tells whether a file in `folder` is still as such an export left it. */
export async function earlierExportIn(folder: string): Promise<(name: string) => Promise<boolean>> {
  const writtenAt = async (name: string): Promise<number> =>
    (await statOrNull(join(folder, name)))?.mtime?.getTime() ?? NaN;
  const exported = Math.min(await writtenAt("comparisons.csv"), await writtenAt("runs.csv"));
  return async (name) => {
    const mark = MARKS.find(([pattern]) => pattern.test(name))?.[1];
    const allowed = name.startsWith("plots/") ? PLOTS_MILLISECONDS : TABLES_MILLISECONDS;
    if (!mark || !(await writtenAt(name) - exported <= allowed)) return false;
    return (await Deno.readTextFile(join(folder, name))).slice(0, 2000).includes(mark);
  };
}
