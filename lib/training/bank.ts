/** The expressions that a ranker learns from: the model's own beam, and near misses of the gold one. */
import type { Config } from "../config/config.ts";
import { isRightAnswer, type Problem } from "../data/problem.ts";
import { sizeOf } from "../expression/compare.ts";
import { evaluateExpression } from "../expression/evaluate.ts";
import { perturbExpression } from "../expression/perturb.ts";
import type { Expression } from "../expression/tree.ts";
import type { Networks } from "../method/networks.ts";
import { partsOf } from "../model/batch.ts";
import type { Decoded } from "../model/decoders/beam.ts";
import { type Judged, type LabelledExample, taughtSymbols } from "../model/example.ts";
import { decode, decoderOf, type Model } from "../model/model.ts";
import { Random } from "../support/random.ts";
import { inHalvesIfNeeded } from "../tensor/memory.ts";

const BANK_SIZE = 20;

/** A step judges this many right expressions of each problem's bank, and as many wrong ones, at most. */
export const DRAWN_OF_EACH = 2;

/** The generator has the first third of the epochs alone. The last epoch always trains the ranker. */
export function trainsRanker({ ranker, epochs }: Config, epoch: number): boolean {
  return ranker && epoch >= Math.min(Math.ceil(epochs / 3), epochs - 1);
}

/** The gold expression, the beam's, and perturbed gold ones to fill the bank. One is right if its value is. */
export function bankOf(model: Model, problem: Problem, beam: readonly Decoded[], random: Random): Judged[] {
  const { constants } = model;
  const decoder = decoderOf(model);
  const gold = problem.expression!;
  const bank = new Map<string, Judged>();

  function add(symbols: readonly number[]): void {
    const value = evaluateExpression(decoder.symbols.expression(symbols, problem, constants));
    bank.set(String(symbols), { symbols, isRight: isRightAnswer(value, problem) });
  }
  function addExpression(expression: Expression): void {
    const target = decoder.symbols.target({ ...problem, expression }, constants);
    if (target) add(taughtSymbols(target));
  }

  addExpression(gold);
  for (const { symbols } of beam.slice(0, BANK_SIZE / 2)) add(symbols);
  const operands = [...constants, ...problem.quantities.map(({ value }) => value)];
  // A small expression has few near misses, so the tries are limited.
  for (let tries = 0; tries < BANK_SIZE && bank.size < BANK_SIZE; tries++) {
    addExpression(perturbExpression(gold, operands, random));
  }
  return [...bank.values()];
}

/**
 * Batch `number` with a draw from each problem's bank. The bank is made here, from the source network as it
 * stands, so it is new in each epoch and a checkpoint need not hold it.
 */
export async function withJudged(
  networks: Networks,
  config: Config,
  batch: readonly LabelledExample[],
  number: number,
): Promise<LabelledExample[]> {
  const { model } = networks;
  const problems = batch.map(({ problem }) => problem!);
  // A search for far larger expressions than any gold one would cost more than the step.
  const largest = Math.max(...problems.map(({ expression }) => sizeOf(expression!)));
  const beamWidth = Math.min(config.beamWidth, BANK_SIZE / 2);
  const options = { beamWidth, top: beamWidth, maxNodes: Math.min(config.maxNodes, largest + 2) };
  const beams: Decoded[][] = [];
  for (const { examples } of partsOf(batch, config.microBatchSize ?? batch.length)) {
    beams.push(
      ...await inHalvesIfNeeded(examples, (part) => decode(model, networks.view("source"), part, options)),
    );
  }
  return batch.map((example, i) => {
    const random = new Random(config.seed, "bank", number, i);
    const bank = random.shuffled(bankOf(model, problems[i], beams[i], random));
    const drawn = (isRight: boolean): Judged[] =>
      bank.filter((judged) => judged.isRight === isRight).slice(0, DRAWN_OF_EACH);
    return { ...example, judged: [...drawn(true), ...drawn(false)] };
  });
}
