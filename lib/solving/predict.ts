/** From statements to each network's likeliest expressions. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Config } from "../config/config.ts";
import type { Problem, Statement } from "../data/problem.ts";
import { retyped } from "../data/retyped.ts";
import { normaliseExpression } from "../expression/normalise.ts";
import type { Expression } from "../expression/tree.ts";
import type { Decoded } from "../model/decoders/beam.ts";
import type { Example, LabelledExample } from "../model/example.ts";
import { decode, decoderOf, readExample, tokenCapacity } from "../model/model.ts";
import { inHalvesIfNeeded } from "../tensor/memory.ts";
import type { TrainedModel } from "../store/checkpoint.ts";
import type { NetworkName, PerNetwork } from "../method/networks.ts";
import { stoppable } from "../support/cell.ts";
import { checkedOrder } from "./answer_check.ts";

export interface Candidate extends Decoded {
  readonly expression: Expression;
}

/** The answer check needs expressions to choose among, so a greedy search widens to this beam. */
const CHECKED_BEAM = 5;

export interface PredictOptions {
  /** How many expressions to give for each statement, at most. The beam widens to hold them. */
  top?: number;
  signal?: AbortSignal;
  /** Leaves the sub-network out. */
  sourceOnly?: boolean;
}

/** The statement as the model takes it, or null if it is too long or gives an expression nothing to use. */
export function exampleFor(
  { tokenizer, networks: { model } }: TrainedModel,
  statement: Statement,
): Example | null {
  const example = readExample(model, tokenizer, statement);
  const hasOperand = statement.quantities.length + model.constants.length > 0;
  return hasOperand && example.tokens.length <= tokenCapacity(model) ? example : null;
}

/** The problem in the form that the run learns, and is scored on. */
export function asTaught(given: Problem, { normaliseEquations, typedText }: Config): Problem {
  const problem = typedText ? retyped(given) : given;
  const { expression, quantities } = problem;
  if (!normaliseEquations || expression === null) return problem;
  return { ...problem, expression: normaliseExpression(expression, quantities.map(({ value }) => value)) };
}

/** The problem with its target, or null if the model cannot take it or cannot write its expression. */
export function labelledExampleFor(trained: TrainedModel, problem: Problem): LabelledExample | null {
  const { model } = trained.networks;
  const taught = asTaught(problem, trained.config);
  const example = exampleFor(trained, taught);
  const target = decoderOf(model).symbols.target(taught, model.constants);
  return example && target && { ...example, target, problem: taught };
}

/** The indices of the examples that are there, in batches small enough for the memory that training took. */
export function batchesOf({ config }: TrainedModel, examples: readonly (Example | null)[]): number[][] {
  const size = 2 * (config.microBatchSize ?? config.batchSize);
  const usable = [...examples.keys()].filter((i) => examples[i] !== null);
  return Array.from(
    { length: Math.ceil(usable.length / size) },
    (_, i) => usable.slice(i * size, (i + 1) * size),
  );
}

/** Each statement's candidates in the model's own order. A statement that the model cannot take has none. */
export async function search(
  trained: TrainedModel,
  statements: readonly Statement[],
  { top = 1, signal, sourceOnly }: PredictOptions = {},
): Promise<PerNetwork<Candidate[][]>> {
  using stop = stoppable(signal);
  const { networks, config: { beamWidth, maxNodes, rankBy } } = trained;
  const { model } = networks;
  const examples = statements.map((statement) => exampleFor(trained, statement));
  const options = { beamWidth: Math.max(beamWidth, top), maxNodes, top, rankBy };

  async function candidatesOf(network: NetworkName): Promise<Candidate[][]> {
    using w = networks.held(network);
    const candidates = statements.map((): Candidate[] => []);
    for (const batch of batchesOf(trained, examples)) {
      await sleep(0); // Lets a signal handler run, which setImmediate can starve for dozens of turns.
      stop.signal?.throwIfAborted();
      const decoded = await inHalvesIfNeeded(
        batch.map((i) => examples[i]!),
        (part) => decode(model, w, part, options),
      );
      batch.forEach((i, row) => {
        const expression = ({ symbols }: Decoded): Expression =>
          decoderOf(model).symbols.expression(symbols, statements[i], model.constants);
        candidates[i] = decoded[row].map((found) => ({ ...found, expression: expression(found) }));
      });
    }
    return candidates;
  }

  const source = await candidatesOf("source");
  if (sourceOnly || networks.names.length === 1) return { source, subnetwork: null };
  return { source, subnetwork: networks.differ ? await candidatesOf("subnetwork") : source };
}

/** The whole beams, for the answer check to choose from. */
export function searchForCheck(
  trained: TrainedModel,
  statements: readonly Statement[],
  options: PredictOptions,
): Promise<PerNetwork<Candidate[][]>> {
  const { beamWidth } = trained.config;
  return search(trained, statements, {
    ...options,
    top: Math.max(options.top ?? 1, beamWidth > 1 ? beamWidth : CHECKED_BEAM),
  });
}

/** The beams in the order of the answer check. */
export function checked(
  { answerCounts }: TrainedModel,
  statements: readonly Statement[],
  { source, subnetwork }: PerNetwork<Candidate[][]>,
  top: number,
): PerNetwork<Candidate[][]> {
  const order = (beams: Candidate[][]): Candidate[][] =>
    beams.map((beam, i) => checkedOrder(beam, statements[i], answerCounts!).slice(0, top));
  return { source: order(source), subnetwork: subnetwork && order(subnetwork) };
}

/** Each statement's candidates, best first: after the answer check, if the run has it. */
export async function predict(
  trained: TrainedModel,
  statements: readonly Statement[],
  options: PredictOptions = {},
): Promise<PerNetwork<Candidate[][]>> {
  if (!trained.config.answerCheck) return await search(trained, statements, options);
  return checked(trained, statements, await searchForCheck(trained, statements, options), options.top ?? 1);
}
