/**
 * Displays for notebooks, which lib/mod.ts exports as `show`. Await each one. docs/notebooks.md lists them.
 *
 * ```ts ignore
 * await show.tree(parseExpression("(5+3)*65"));
 * ```
 *
 * @module
 */
import type { Problem, Statement } from "../../data/problem.ts";
import { checkProblems, readStatement } from "../../data/statement.ts";
import { expressionOf } from "../../expression/checked.ts";
import type { Expression } from "../../expression/tree.ts";
import type { Result } from "../../study/results.ts";
import { readLosses, readMatrix, readSteps } from "../../solving/run_inspection.ts";
import type { EncoderInspection } from "../../solving/encoder_inspection.ts";
import { solveByVote, type VotedSolution } from "../../solving/ensemble.ts";
import type { Attention } from "../../solving/inspection.ts";
import { loadSolver, type Solution, type SolveOptions, type Solver } from "../../solving/solver.ts";
import type { Run } from "../../store/record.ts";
import { pathOf, type RunPath } from "../../store/run_path.ts";
import type { Comparison } from "../../study/comparison/compare.ts";
import {
  checkList,
  checkNoOptions,
  checkObject,
  checkOptions,
  hasKeys,
  wrongArgument,
} from "../../support/arguments.ts";
import { pictureOf } from "../render/picture.ts";
import { partOf, withoutTests } from "../pages.ts";
import { buildReport, readReport } from "../report.ts";
import type { Figure, Plot, Report } from "../types.ts";
import { countsPlot, maskPlot, sparsityPlot, statesPlot } from "./charts.ts";
import { gridInView } from "./live.ts";
import { type Bundle, Output } from "./output.ts";
import { plotBundle, TEMPLATE } from "./plot.ts";
import { comparisonBundle, type Frame, pageBundle, rowsBundle } from "./tables.ts";
import {
  answersBundle,
  attentionBundle,
  casesBundle,
  problemsBundle,
  rounded,
  solutionBundle,
  tokensBundle,
  voteBundle,
} from "./text.ts";
import { treePlot } from "./tree.ts";

export { plan, training } from "./live.ts";

type Text = string | Statement | Problem;

const display = (bundle: Bundle): Promise<void> => new Output().show(bundle);

/** Any Plotly figure. It gets the kit's style, unless it has a template of its own. */
export async function figure(given: Plot): Promise<void> {
  checkObject("show.figure", given, "a Plotly figure: { data, layout }", "data");
  // A report's figure has a name, a title and a table too.
  const parts = {
    data: "a list",
    layout: "an object",
    name: "text",
    title: "text",
    subtitle: "text",
    table: "text",
  } as const;
  checkOptions<Plot & Partial<Figure>>("show.figure", given, parts);
  const plot = { data: given.data, layout: { template: TEMPLATE, ...given.layout } };
  await new Output().show(plotBundle(plot, await pictureOf(plot)));
}

/** Objects as the rows of a table, one object as a row, or a danfo frame. */
export async function table(rows: readonly object[] | Frame | object, ...extra: never[]): Promise<void> {
  checkNoOptions("show.table", extra);
  if (hasKeys(rows, "columns", "values")) return await display(rowsBundle(rows as Frame));
  if (!hasKeys(rows)) throw wrongArgument("show.table", "a list of objects, one for each row", rows);
  await display(rowsBundle([rows].flat().map((row) => hasKeys(row) ? row : { value: row })));
}

/** The report's table or figure of this name, such as `table4` or `sweep-alpha`. A kind of figure gives its first. */
export async function report(whole: Report, name: string, ...extra: never[]): Promise<void> {
  checkNoOptions("show.report", extra);
  checkObject(
    "show.report",
    whole,
    'what buildReport gives, and then a name such as "table2"',
    "front",
    "figures",
  );
  const found = partOf(whole, String(name));
  await ("data" in found ? figure(found) : display(pageBundle(found)));
}

/** The paper's Tables 2 to 5 for a folder of results, with the published figures beside ours, and the verdict. */
export async function tables(folder: RunPath, ...extra: never[]): Promise<void> {
  checkNoOptions("show.tables", extra);
  await display(pageBundle(withoutTests((await readReport(folder)).front)));
}

/** Trains a grid of any settings, and shows its table, its plot and a link to its CSV. It gives the results. */
export async function sweep(...given: Parameters<typeof gridInView>): Promise<Result[]> {
  const { results, sweep } = await gridInView(...given);
  const built = await buildReport(results, [sweep]);
  await report(built, "sweep");
  for (const plot of built.figures.filter(({ table }) => table === "sweep")) await figure(plot);
  return results;
}

/** What `compareRuns` found. `names` are those of its two sides. */
export async function comparison(
  found: Comparison,
  options: { names?: readonly string[] } = {},
): Promise<void> {
  checkObject("show.comparison", found, "what compareRuns gives", "difference", "slices");
  checkOptions("show.comparison", options, { names: "a list" });
  const names = options.names ?? ["First", "Second"];
  if (names.length !== 2) throw wrongArgument("The option names of show.comparison", "two names", names);
  await display(comparisonBundle(found, names.map(String)));
}

/** Texts with their quantities marked. */
export async function problems(all: Text | readonly Text[]): Promise<void> {
  const read = [all].flat().map((one) => typeof one === "string" ? readStatement(one) : one);
  checkList("show.problems", read, "texts or problems", "text", "quantities");
  await display(problemsBundle(read));
}

/** A problem of your own: its quantities, each network's answer, and the tree. `model` is a run or a solver. */
export async function solution(
  model: RunPath | Solver,
  problem: string | Statement,
  options: SolveOptions = {},
): Promise<Solution> {
  if (typeof problem !== "string" && !hasKeys(problem, "text", "quantities")) {
    throw wrongArgument("show.solution", "a run and then a problem's text", problem);
  }
  using opened = hasKeys(model, "solveAll") ? null : await loadSolver(model as RunPath);
  const solver = opened ?? model as Solver;
  const found = await solver.solve(problem, options);
  const statement = typeof problem === "string" ? readStatement(problem, solver.reading) : problem;
  await display(solutionBundle(statement, found));
  await tree((found.subnetwork ?? found.source).expression);
  return found;
}

/** The answers of several runs to one problem, side by side under names of your choice. It gives their vote. */
export async function answers(
  runs: Readonly<Record<string, RunPath>>,
  problem: string | Statement,
  ...extra: never[]
): Promise<VotedSolution> {
  checkNoOptions("show.answers", extra);
  if (!hasKeys(runs) || hasKeys(runs, "folder")) {
    throw wrongArgument("show.answers", "runs by name, such as { tree, sequence }, and then a problem", runs);
  }
  const named = Object.entries(runs).map(([name, run]) => [name, pathOf(run)]);
  const voted = await solveByVote(named.map(([, path]) => path), problem);
  const members = voted.members.map((member) => {
    const [[name]] = named.splice(named.findIndex(([, path]) => path === member.path), 1);
    return { ...member, path: name };
  });
  await display(answersBundle({ ...voted, members }));
  return voted;
}

/** The majority answer that `show.answers` or `solveByVote` gave, and how far it can be trusted. */
export async function vote(voted: VotedSolution, ...extra: never[]): Promise<void> {
  checkNoOptions("show.vote", extra);
  checkObject("show.vote", voted, "what show.answers or solveByVote gives", "votes", "confidence");
  await display(voteBundle(voted));
}

/** Test problems, each with the answers that the results' networks gave. */
export async function cases(
  all: Problem | readonly Problem[],
  results: Result | readonly Result[],
): Promise<void> {
  checkProblems("show.cases", [all].flat());
  checkList(
    "show.cases",
    [results].flat(),
    "results after the problems, such as what readResults gives",
    "predictions",
  );
  await display(casesBundle([all].flat(), [results].flat()));
}

/** An expression, with its nodes numbered in the order in which the tree decoder writes them. */
export async function tree(
  expression: Expression | string | { expression: Expression | string | null },
): Promise<void> {
  const own = hasKeys(expression, "expression") ? Reflect.get(Object(expression), "expression") : expression;
  await figure(treePlot(expressionOf("show.tree", own)));
}

/** A grid of how often each pair occurs. */
export async function counts(
  title: string,
  pairs: readonly (readonly [row: string, column: string])[],
): Promise<void> {
  if (typeof title !== "string") {
    throw wrongArgument("show.counts", "a title and then a list of pairs", title);
  }
  checkList("show.counts", pairs, "pairs after the title, each a row and a column", "0", "1");
  const named = pairs.map(([row, column]) => [String(row), String(column)] as const);
  await (pairs.length > 0 ? figure(countsPlot(title, named)) : table([]));
}

/** The words of a problem, shaded by `solver.attention`. */
export async function attention(weights: Attention): Promise<void> {
  checkObject("show.attention", weights, "what solver.attention gives", "tokens", "nodes");
  await display(attentionBundle(weights));
}

/** What an encoder reads. */
export async function tokens(inspection: EncoderInspection): Promise<void> {
  checkObject("show.tokens", inspection, "what inspectEncoder gives", "tokens", "states");
  await display(tokensBundle(inspection));
}

/** How alike an encoder's hidden states are, before its first layer and after its last. */
export async function states(inspection: EncoderInspection): Promise<void> {
  checkObject("show.states", inspection, "what inspectEncoder gives", "tokens", "states");
  await figure(statesPlot(inspection));
}

/** The share of each matrix that is pruned, for one run or for runs under names of your choice. */
export async function sparsity(runs: Run | Readonly<Record<string, Run>>): Promise<void> {
  const named = (hasKeys(runs, "record") ? { run: runs } : runs) as Record<string, Run>;
  if (!hasKeys(named) || !Object.values(named).every((run) => hasKeys(run, "record"))) {
    throw wrongArgument("show.sparsity", "a run, or runs by name such as { scr: run }", runs);
  }
  await figure(sparsityPlot(named));
}

/** The weights that a run keeps and prunes in one matrix, named as in `record.sparsity`. */
export async function mask(run: RunPath, matrix: string): Promise<void> {
  await figure(maskPlot(await readMatrix(run, String(matrix))));
}

/** The decisions by which a run's decoder writes its answer, one by one. */
export async function steps(run: RunPath, problem: string | Statement): Promise<void> {
  const found = await readSteps(run, problem);
  await table(
    found.map(({ symbol, value, probability }, i) => ({
      Step: i + 1,
      Writes: symbol,
      ...value !== undefined && { Value: rounded(value) },
      Probability: probability.toFixed(3),
    })),
  );
}

/** The terms of the loss at each decision of a problem's gold expression, without dropout. */
export async function losses(run: RunPath, problem: Problem): Promise<void> {
  checkObject(
    "show.losses",
    problem,
    "a run and then one of a dataset's problems",
    "quantities",
    "expression",
  );
  const fixed = (value: number): string => value.toFixed(4);
  const rows = (await readLosses(run, problem)).map(({ symbol, nll: [source, subnetwork], kl }, i) => ({
    "Node": i + 1,
    "Gold symbol y": symbol,
    "Source p(y)": fixed(Math.exp(-source)),
    "Sub-network p(y)": fixed(Math.exp(-subnetwork)),
    "Source −log p(y)": fixed(source),
    "Sub-network −log p(y)": fixed(subnetwork),
    "Symmetric KL": fixed(kl),
  }));
  await table(rows);
}
