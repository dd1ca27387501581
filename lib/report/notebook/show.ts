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
import type { Expression } from "../../expression/tree.ts";
import type { Result } from "../../study/results.ts";
import { InputError } from "../../support/errors.ts";
import { didYouMean } from "../../support/suggest.ts";
import { readLosses, readMatrix } from "../../solving/run_inspection.ts";
import type { EncoderInspection } from "../../solving/encoder_inspection.ts";
import type { Attention } from "../../solving/inspection.ts";
import type { Run } from "../../store/record.ts";
import { pictureOf } from "../render/picture.ts";
import type { Plot, Report } from "../types.ts";
import { countsPlot, maskPlot, sparsityPlot, statesPlot } from "./charts.ts";
import { type Bundle, Output } from "./output.ts";
import { plotBundle, TEMPLATE } from "./plot.ts";
import { type Frame, rowsBundle, tableBundle } from "./tables.ts";
import { attentionBundle, casesBundle, problemsBundle, tokensBundle } from "./text.ts";
import { treePlot } from "./tree.ts";

export { plan, training } from "./live.ts";

const display = (bundle: Bundle): Promise<void> => new Output().show(bundle);

/** Any Plotly figure. It gets the kit's style, unless it has a template of its own. */
export async function figure({ data, layout }: Plot): Promise<void> {
  const plot = { data, layout: { template: TEMPLATE, ...layout } };
  await new Output().show(plotBundle(plot, await pictureOf(plot)));
}

/** Objects as the rows of a table, or a danfo frame. */
export function table(rows: readonly object[] | Frame): Promise<void> {
  return display(rowsBundle(rows));
}

/** The report's table or figure of this name, such as `table4` or `sweep-alpha`. */
export async function report({ tables, figures }: Report, name: string): Promise<void> {
  const all = [...tables, ...figures], found = all.find((part) => part.name === name);
  if (found) return await ("blocks" in found ? display(tableBundle(found)) : figure(found));
  const names = all.map((part) => part.name);
  throw new InputError(`The report has no "${name}".${didYouMean(name, names)} It has ${names.join(", ")}.`);
}

/** Texts with their quantities marked. */
export function problems(all: readonly (Statement | Problem)[]): Promise<void> {
  return display(problemsBundle(all));
}

/** Test problems, each with the answers that the results' networks gave. */
export function cases(all: readonly Problem[], results: readonly Result[]): Promise<void> {
  return display(casesBundle(all, results));
}

/** An expression, with its nodes numbered in the order in which the decoder writes them. */
export function tree(expression: Expression): Promise<void> {
  return figure(treePlot(expression));
}

/** A grid of how often each pair occurs. */
export function counts(
  title: string,
  pairs: readonly (readonly [row: string, column: string])[],
): Promise<void> {
  return pairs.length > 0 ? figure(countsPlot(title, pairs)) : table([]);
}

/** The words of a problem, shaded by `solver.attention`. */
export function attention(weights: Attention): Promise<void> {
  return display(attentionBundle(weights));
}

/** What an encoder reads. */
export function tokens(inspection: EncoderInspection): Promise<void> {
  return display(tokensBundle(inspection));
}

/** How alike an encoder's hidden states are, before its first layer and after its last. */
export function states(inspection: EncoderInspection): Promise<void> {
  return figure(statesPlot(inspection));
}

/** The share of each matrix that is pruned, for runs under names of your choice. */
export function sparsity(runs: Readonly<Record<string, Run>>): Promise<void> {
  return figure(sparsityPlot(runs));
}

/** The weights that a run keeps and prunes in one matrix, named as in `record.sparsity`. */
export async function mask({ folder }: Run, matrix: string): Promise<void> {
  await figure(maskPlot(await readMatrix(folder, matrix)));
}

/** The terms of the loss at each node of a problem's gold tree, without dropout. */
export async function losses({ folder }: Run, problem: Problem): Promise<void> {
  const fixed = (value: number): string => value.toFixed(4);
  const rows = (await readLosses(folder, problem)).map(({ symbol, nll: [source, subnetwork], kl }, i) => ({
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
