/** What the reader of a file should know about how it was read. */
import type { Problem } from "../problem.ts";
import { forReader } from "../../support/cell_words.ts";

const WARNINGS_SHOWN = 10;
/** A file has probably been misread if under this share of its problems have a quantity, or an answer. */
const ALMOST_NOTHING = 0.1;

function misreading(problems: readonly Problem[], file: string): string[] {
  const share = (has: (problem: Problem) => unknown): number => problems.filter(has).length / problems.length;
  // A file of bare texts is for solving, and needs no answers.
  const mayHaveAnswers = problems.some(({ tags, rejection }) =>
    rejection !== null || Object.keys(tags ?? {}).some((name) => name !== "split")
  );
  const [lacking, flag] = share(({ quantities }) => quantities.length > 0) < ALMOST_NOTHING
    ? ["a quantity", "text"]
    : mayHaveAnswers && share(({ answer }) => answer !== null) < ALMOST_NOTHING
    ? ["an answer", "answer"]
    : [];
  if (!lacking) return [];
  const [{ text, quantities, answer, tags = {} }] = problems;
  const first = { text: text.slice(0, 200), quantities: quantities.map(({ value }) => value), answer };
  const unused = Object.keys(tags).slice(0, 12).join(", ");
  return [
    `${file} may have been misread: almost no record has ${lacking}. The first was read as ${
      JSON.stringify(first)
    }.` +
    (unused &&
      ` Its other columns are ${unused}. To use one, name it with --${flag}-column${
        flag === "answer" ? " or --equation-column" : ""
      }.`),
  ];
}

/** `places` says where each problem is in the file. */
export function warningsAbout(
  problems: readonly Problem[],
  places: readonly string[],
  file: string,
): string[] {
  const each = problems.flatMap(({ text, warnings = [] }, i) =>
    (text === "" ? ["The record has no text, so it is rejected."] : warnings)
      .map((warning) => `${file}, ${places[i]}: ${warning}`)
  );
  const unshown = each.length - WARNINGS_SHOWN;
  const unsupported = Map.groupBy(
    [...problems.keys()].filter((i) => problems[i].unsupported),
    (i) => problems[i].unsupported,
  );
  return [
    ...each.slice(0, WARNINGS_SHOWN),
    ...unshown > 0
      ? [`${file} has ${unshown} more such warnings. The data command lists them all with --json.`]
      : [],
    ...[...unsupported].map(([reason, found]) =>
      `${file}, ${
        places[found[0]]
      }: ${reason} Such records (${found.length} in all) are scored, but not trained on.`
    ),
    ...misreading(problems, file),
  ].map(forReader);
}
