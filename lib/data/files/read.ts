/** Reads a file of problems. Every record comes back, or the whole file is refused. */
import { InputError } from "../../support/errors.ts";
import { checkRecordCount, checkStatement } from "../limits.ts";
import type { Problem } from "../problem.ts";
import { usesDecimalCommas } from "../reading/commas.ts";
import { cellText } from "../records/cells.ts";
import { type Conventions, problemOf } from "../records/record.ts";
import { readBytes } from "./bytes.ts";
import type { FileOptions, Row } from "./columns.ts";
import { warningsAbout } from "./notices.ts";
import { rowsOf } from "./rows.ts";

/** A file's conventions are judged by this many of its first rows. */
const SAMPLE = 1000;

export interface ProblemFile {
  readonly problems: Problem[];
  /** The name of the rules that read its first record. */
  readonly reading: string;
}

export interface ReadOptions extends FileOptions {
  /** Goes before the number of a record that has no id. */
  readonly idPrefix?: string;
  /** Set for a file that has passed its checksum: the limit on quantities does not apply. */
  readonly pinned?: boolean;
}

function conventionsOf(sample: readonly Row[], { version }: FileOptions): Conventions {
  const start = (cell: unknown): string => cellText(cell).slice(0, 500);
  const arithmetic = sample.flatMap(({ equation, answer }) => [start(equation), start(answer)]);
  return { version, decimalCommas: usesDecimalCommas(sample.map(({ text }) => start(text)), arithmetic) };
}

/** The problems in a file's `bytes`. `file` names it in messages, and its extension settles a doubtful format. */
export async function parseProblems(
  bytes: Uint8Array,
  file: string,
  options: ReadOptions = {},
): Promise<ProblemFile> {
  const { onWarning, idPrefix = "", pinned } = options;
  const rows = Iterator.from(await rowsOf(bytes, file, options));
  const sample: Row[] = [];
  for (let next; sample.length < SAMPLE && !(next = rows.next()).done;) sample.push(next.value);
  if (sample.length === 0) {
    throw new InputError(`${file} holds no problems. Give it one record or line for each.`);
  }
  const conventions = conventionsOf(sample, options);
  const problems: Problem[] = [];
  const places: string[] = [];
  const uses = new Map<string, number>();
  const repeats: string[] = [];
  let reading = "";
  for (const row of [sample, rows].values().flatMap((part) => part)) {
    checkRecordCount(file, problems.length + 1);
    let problem: Problem;
    try {
      const found = problemOf(row, `${idPrefix}${problems.length + 1}`, conventions);
      reading ||= found.reading;
      problem = found.problem;
      if (!pinned) checkStatement(problem);
    } catch (error) {
      throw error instanceof InputError ? new InputError(`${file}, ${row.place}: ${error.message}`) : error;
    }
    const { id } = problem;
    if (uses.has(id)) repeats.push(`${file}, ${row.place}: the id "${id}" is taken`);
    while (uses.has(problem.id)) {
      uses.set(id, uses.get(id)! + 1);
      problem = { ...problem, id: `${id}#${uses.get(id)}` };
    }
    uses.set(problem.id, 1);
    problems.push(problem);
    places.push(row.place);
  }
  for (const warning of warningsAbout(problems, places, file)) onWarning?.(warning);
  if (repeats.length > 0) {
    onWarning?.(
      `${repeats[0]}. Repeated ids (${repeats.length} in all) were given the endings #2, #3 and so on.`,
    );
  }
  return { problems, reading };
}

/** The problems in the file at `path`. */
export async function readProblems(path: string, options: ReadOptions = {}): Promise<ProblemFile> {
  return await parseProblems(await readBytes(path), path, options);
}
