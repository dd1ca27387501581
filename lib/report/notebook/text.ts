/** Problems as text, marked with their quantities, the decoder's attention or the networks' answers. */
import type { Problem, Statement } from "../../data/problem.ts";
import { printExpression } from "../../expression/print.ts";
import type { NetworkName } from "../../method/networks.ts";
import type { Result } from "../../study/results.ts";
import { describeVariation } from "../../study/variations.ts";
import { CONFIDENCE_WORDS } from "../../solving/confidence.ts";
import type { VotedSolution } from "../../solving/ensemble.ts";
import type { EncoderInspection } from "../../solving/encoder_inspection.ts";
import type { Attention } from "../../solving/inspection.ts";
import type { Solution } from "../../solving/solver.ts";
import type { Prediction } from "../../store/record.ts";
import { counted } from "../../support/plural.ts";
import { NETWORK_TITLES } from "../../study/measures/names.ts";
import { amber, blue, grid, htmlBundle, joined, QUIET, type Rich, smallPrint, styled } from "./html.ts";
import type { Bundle } from "./output.ts";

const code = (text: string): Rich => styled("span", "font-family:monospace;overflow-wrap:anywhere", text);

export const rounded = (value: number | null): string =>
  value === null ? "–" : String(Number(value.toPrecision(10)));

function marked({ text, quantities }: Statement): Rich {
  const parts = quantities.flatMap(({ start, end }, i) => [
    text.slice(quantities[i - 1]?.end ?? 0, start),
    styled("b", `${amber(0.3)};padding:1px 3px`, text.slice(start, end)),
  ]);
  return joined([...parts, text.slice(quantities.at(-1)?.end ?? 0)]);
}

function goldOf({ expression }: Problem): Rich {
  return code(expression === null ? "–" : printExpression(expression));
}

/** A statement shows the values that were read, and a problem its expression and answer. */
export function problemsBundle(all: readonly (Statement & Partial<Problem>)[]): Bundle {
  const text = (one: Statement & Partial<Problem>): Rich => {
    const notes = [...one.rejection ? [`Rejected: ${one.rejection}`] : [], ...one.warnings ?? []];
    return joined([marked(one), ...notes.map((note) => smallPrint(note))], " ");
  };
  if (all.every((one): one is Problem => one.id !== undefined)) {
    const rows = all.map((problem) => [text(problem), goldOf(problem), rounded(problem.answer)]);
    return htmlBundle(grid(["Problem", "Expression", "Answer"], rows, (column) => column === 2));
  }
  const values = ({ quantities }: Statement): string => quantities.map((q) => rounded(q.value)).join(", ");
  return htmlBundle(grid(["Text", "Values read"], all.map((one) => [text(one), code(values(one))])));
}

export function attentionBundle({ tokens, nodes }: Attention): Bundle {
  const rows = nodes.map(({ symbol, weights }, node) => {
    const most = Math.max(...weights);
    const words = tokens.map((token, i) =>
      styled("span", `${blue(0.65 * weights[i] / most)};padding:2px 1px`, token).html
    );
    const peak = `${tokens[weights.indexOf(most)]} (${Math.round(100 * most)}%)`;
    const shaded = styled("div", "line-height:1.7", { html: words.join(" "), text: tokens.join(" ") });
    return [String(node + 1), styled("b", "font-size:15px", symbol), shaded, code(peak)];
  });
  return htmlBundle(grid(["Node", "Writes", "Attention, relative to its peak", "Peak"], rows));
}

export function tokensBundle({ tokens }: EncoderInspection): Bundle {
  const chips = tokens.map(({ text, quantity, row }) => {
    const below = styled("div", `${QUIET};font-size:10px`, quantity ? `rank ${row}` : String(row));
    const style = "display:inline-block;text-align:center;padding:2px 7px;margin:2px";
    return styled("div", `${style};${quantity ? amber(0.3) : blue(0.12)}`, joined([text, below], ":"));
  });
  return htmlBundle(joined(chips, " "));
}

function verdictOf({ expression, answer, correct, sameEquation }: Prediction): (string | Rich)[] {
  const verdict = !correct ? "✗ wrong" : sameEquation ? "✓ right" : "✓ right, by another tree";
  const mark = styled("div", `${correct ? blue(0.2) : amber(0.3)};padding:1px 4px`, verdict);
  return [code(expression || "–"), joined([rounded(answer), ...correct === null ? [] : [mark]], " ")];
}

function caveats({ confidence, warnings }: Pick<Solution, "confidence" | "warnings">): Rich[] {
  return [
    smallPrint(`Confidence is ${CONFIDENCE_WORDS[confidence]}.`),
    ...warnings.map((warning) => styled("div", `${amber(0.2)};padding:4px 8px`, warning)),
  ];
}

/** A problem as it was read, and each network's answers. */
export function solutionBundle(statement: Statement, solution: Solution): Bundle {
  const { source, subnetwork } = solution;
  const answers = Object.entries({ source, subnetwork }).flatMap(([network, best]) =>
    (best ? [best, ...best.alternatives] : []).map(({ expression, answer, probability }, rank) => [
      rank === 0 ? NETWORK_TITLES[network as NetworkName] : "",
      code(expression),
      rounded(answer),
      probability.toFixed(3),
    ])
  );
  return htmlBundle(
    styled("div", "font-size:14px", marked(statement)),
    smallPrint(`Quantities: ${statement.quantities.map(({ value }) => rounded(value)).join(", ")}`),
    grid(["", "Expression", "Answer", "Probability"], answers, (column) => column > 1),
    ...caveats(solution),
  );
}

/** Each member's expression and answer, in a column under its name. */
export function answersBundle({ members }: VotedSolution): Bundle {
  return htmlBundle(grid(["", ...members.map(({ path }) => path)], [
    ["Writes", ...members.map(({ expression }) => code(expression))],
    ["Answer", ...members.map(({ answer }) => rounded(answer))],
    ["p", ...members.map(({ probability }) => probability.toFixed(3))],
  ]));
}

export function voteBundle(voted: VotedSolution): Bundle {
  const { expression, answer, votes, members } = voted;
  const result = [
    "The vote: ",
    code(`${expression} = ${rounded(answer)}`),
    `, with ${votes} of ${counted(members.length, "vote")}.`,
  ];
  return htmlBundle(styled("div", "font-size:14px", joined(result)), ...caveats(voted));
}

/** A row for each network. Where nothing is pruned, shared weights make only one. */
function answersTo(problem: Problem, { record: { config }, predictions }: Result): (string | Rich)[][] {
  const hasTwo = config.pruningRate > 0 || config.variant === "separate";
  return Object.values(predictions).flat()
    .filter(({ id, network }) => id === problem.id && (hasTwo || network === "source"))
    .map((prediction) => [
      describeVariation(config) + (hasTwo ? `: ${NETWORK_TITLES[prediction.network]}` : ""),
      ...verdictOf(prediction),
    ]);
}

/** Each problem with what every network of the results made of it. */
export function casesBundle(problems: readonly Problem[], results: readonly Result[]): Bundle {
  if (problems.length === 0) return htmlBundle(smallPrint("There is no such problem."));
  return htmlBundle(...problems.map((problem) => {
    const answers = results.flatMap((result) => answersTo(problem, result));
    const rows = [["gold", goldOf(problem), rounded(problem.answer)], ...answers];
    const table = grid(["", "Expression", "Answer"], rows, (column) => column === 2);
    const style = "border-left:3px solid #0072b2;padding-left:12px;margin:14px 0";
    return styled("div", style, joined([styled("div", "font-size:14px", marked(problem)), table], "\n"));
  }));
}
