/** Reads a file of problems. Every record comes back, or the whole file is refused. */
import { checkOptions } from "../../support/arguments.ts";
import { InputError } from "../../support/errors.ts";
import { checkRecordCount, checkStatement } from "../limits.ts";
import type { Problem } from "../problem.ts";
import { conventionsOf } from "../records/conventions.ts";
import { problemOf } from "../records/record.ts";
import { readBytes } from "./bytes.ts";
import type { FileOptions, Row } from "./columns.ts";
import { warningsAbout } from "./notices.ts";
import { rowsOf } from "./rows.ts";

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

/** The problems in a file's `bytes`. `file` names it in messages, and its extension settles a doubtful format. */
export async function parseProblems(
  bytes: Uint8Array,
  file: string,
  options: ReadOptions = {},
): Promise<ProblemFile> {
  const { onWarning, idPrefix = "", pinned } = options;
  checkOptions("columns", options.columns, { id: "text", text: "text", equation: "text", answer: "text" });
  const rows: Row[] = [];
  for (const row of await rowsOf(bytes, file, options)) checkRecordCount(file, rows.push(row));
  if (rows.length === 0) {
    throw new InputError(`${file} holds no problems. Give it one record or line for each.`);
  }
  const conventions = conventionsOf(rows, options.version);
  const problems: Problem[] = [];
  const places: string[] = [];
  const uses = new Map<string, number>();
  const repeats: string[] = [];
  let reading = "";
  for (const row of rows) {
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
