/** Any system's predictions: a file with an `id` and an `expression` or an `answer` for each problem. */
import { readBytes } from "../../data/files/bytes.ts";
import type { Row } from "../../data/files/columns.ts";
import { fold } from "../../data/files/names.ts";
import { rowsOf } from "../../data/files/rows.ts";
import { asTyped } from "../../data/labels/arithmetic.ts";
import { readLabel } from "../../data/labels/label.ts";
import type { Callbacks, Problem } from "../../data/problem.ts";
import { cellText } from "../../data/records/cells.ts";
import { solutionOf } from "../../data/records/solution.ts";
import { sameAnswer } from "../../expression/compare.ts";
import { printExpression } from "../../expression/print.ts";
import type { NetworkName } from "../../method/networks.ts";
import { InputError } from "../../support/errors.ts";
import type { Attempt } from "./sides.ts";

const PREDICTED = /^pred(ict(ed|ion))?s?(expression|equation|answer)?$/;

function otherCell({ others = [] }: Row, name: RegExp): unknown {
  return others.find(([column]) => name.test(fold(column)))?.[1];
}

/** Beside a column called `prediction`, those called `expression` and `answer` hold the gold ones. */
function predictedOf(row: Row): Pick<Row, "equation" | "answer"> {
  const predicted = otherCell(row, PREDICTED);
  return predicted === undefined ? { equation: row.equation, answer: row.answer } : { equation: predicted };
}

/** The expression decides where there is one that can be read, and the answer otherwise. */
function attemptOf(row: Row, problem: Problem): Attempt {
  const solution = solutionOf({ place: row.place, ...predictedOf(row) });
  const read = (part: Partial<typeof solution>): ReturnType<typeof readLabel> =>
    readLabel({ ...solution, equation: "", answer: "", ...part }, problem, asTyped(problem.quantities));
  const written = read({ equation: solution.equation });
  const answer = written.answer ?? read({ answer: solution.answer || solution.equation }).answer;
  const isBare = typeof written.expression === "number" &&
    !problem.quantities.some(({ value }) => value === answer);
  const expression = written.expression === null || isBare ? "" : printExpression(written.expression);
  return { expression, answer, correct: sameAnswer(answer, problem.answer) };
}

/** The kit's own files hold several splits and both networks. */
function ownRows(rows: readonly Row[], split: string, network: NetworkName | undefined): readonly Row[] {
  const narrowed = (all: readonly Row[], cellOf: (row: Row) => unknown, wanted: string): readonly Row[] => {
    const some = all.filter((row) => cellText(cellOf(row)).toLowerCase() === wanted.toLowerCase());
    return some.length > 0 ? some : all;
  };
  return narrowed(
    narrowed(rows, (row) => row.split, split),
    (row) => otherCell(row, /^network$/),
    network ?? "subnetwork",
  );
}

/** An attempt for every one of `problems`. One that the file lacks is wrong. */
export async function readAttempts(
  file: string,
  problems: readonly Problem[],
  { split, network, onWarning }: Callbacks & { split: string; network?: NetworkName },
): Promise<Map<string, Attempt>> {
  const bytes = await readBytes(file);
  const layout = `${file} needs a header with id, and expression or answer.`;
  let all: Row[];
  try {
    // The readers want a text column, and the ids serve as one.
    all = [...await rowsOf(bytes, file, { columns: { text: "id" } })];
  } catch (cause) {
    throw cause instanceof InputError ? new InputError(`${cause.message}\n${layout}`, { cause }) : cause;
  }
  if (!all.some((row) => Object.values(predictedOf(row)).some((cell) => cellText(cell) !== ""))) {
    throw new InputError(`There is no prediction to read. ${layout}`);
  }

  const byId = new Map(problems.map((problem) => [problem.id, problem]));
  const attempts = new Map<string, Attempt>();
  const strangers: string[] = [];
  for (const row of ownRows(all, split, network)) {
    const written = cellText(row.text);
    // pandas writes a column of whole numbers as 1.0, 2.0 once it has a gap.
    const id = byId.has(written) ? written : written.replace(/^(\d+)\.0+$/, "$1");
    const problem = byId.get(id);
    if (!problem) {
      if (id !== "") strangers.push(id);
      continue;
    }
    const attempt = attemptOf(row, problem);
    if (attempts.has(id) && attempts.get(id)!.answer !== attempt.answer) {
      throw new InputError(`${file}, ${row.place}: the id "${id}" has two different predictions. Keep one.`);
    }
    attempts.set(id, attempt);
  }
  if (attempts.size === 0) {
    throw new InputError(
      `No id in ${file} is that of a ${split} problem. It has ids such as "${
        strangers[0] ?? ""
      }", and the problems such as "${problems[0].id}".`,
    );
  }
  if (strangers.length > 0) {
    onWarning?.(
      `${strangers.length} ids in ${file} are not of the ${split} problems, and are left out. The first is "${
        strangers[0]
      }".`,
    );
  }
  const missing = problems.filter(({ id }) => !attempts.has(id));
  if (missing.length > 0) {
    onWarning?.(
      `${file} lacks ${missing.length} of the ${problems.length} problems, which count as wrong. The first is "${
        missing[0].id
      }".`,
    );
  }
  for (const { id } of missing) attempts.set(id, { expression: "", answer: null, correct: false });
  return attempts;
}
