/** Reads a file of problems. Every record comes back, or the whole file is refused. */
import { InputError } from "../../support/errors.ts";
import { checkLimit, checkStatement, MAX_RECORDS } from "../limits.ts";
import type { Problem } from "../problem.ts";
import { TYPED_READING } from "../statement.ts";
import { readText } from "./decode.ts";
import { problemOf } from "./record.ts";
import { type FileOptions, rowsOf } from "./rows.ts";

const WARNINGS_SHOWN = 10;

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

/** The problems in a file's `text`. `file` names it in messages, and its extension settles a doubtful format. */
export function parseProblems(text: string, file: string, options: ReadOptions = {}): ProblemFile {
  const { onWarning, idPrefix = "", pinned } = options;
  const problems: Problem[] = [];
  const uses = new Map<string, number>();
  const repeats: string[] = [];
  let firstReading: string | undefined;
  let warnings = 0;
  for (const row of rowsOf(text, file, options)) {
    checkLimit(file, problems.length + 1, "records or more", MAX_RECORDS, "Split it into smaller files.");
    let problem: Problem;
    try {
      const found = problemOf(row, `${idPrefix}${problems.length + 1}`);
      firstReading ??= found.reading;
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
    for (
      const warning of problem.text === ""
        ? ["The record has no text, so it is rejected."]
        : problem.warnings ?? []
    ) {
      if (++warnings <= WARNINGS_SHOWN) onWarning?.(`${file}, ${row.place}: ${warning}`);
    }
  }
  if (problems.length === 0) {
    throw new InputError(`${file} holds no problems. Give it one record or line for each.`);
  }
  if (warnings > WARNINGS_SHOWN) {
    onWarning?.(
      `${file} has ${
        warnings - WARNINGS_SHOWN
      } more such warnings. The data command lists them all with --json.`,
    );
  }
  if (repeats.length > 0) {
    onWarning?.(
      `${repeats[0]}. Repeated ids (${repeats.length} in all) were given the endings #2, #3 and so on.`,
    );
  }
  return { problems, reading: firstReading ?? TYPED_READING };
}

/** The problems in the file at `path`. */
export async function readProblems(path: string, options: ReadOptions = {}): Promise<ProblemFile> {
  return parseProblems(await readText(path, options), path, options);
}
