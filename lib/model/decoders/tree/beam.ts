/** Beam search over trees, for a whole batch at once, by summed log-probability. */
import * as tf from "@tensorflow/tfjs";
import { OPERATORS } from "../../../expression/tree.ts";
import type { Decoder } from "./decoder.ts";
import { isOperator } from "../../example.ts";
import { emptyTrees, extend, type Extension, type Frontier, frontierOf, tablesOf } from "./hypotheses.ts";

export interface BeamOptions {
  readonly beamWidth: number;
  readonly maxNodes: number;
  /** How many trees to return for each problem, at most. */
  readonly top?: number;
}

/** A complete tree in pre-order. */
export interface Decoded {
  readonly symbols: readonly number[];
  readonly logProbability: number;
}

const likeliestFirst = (a: { logProbability: number }, b: { logProbability: number }): number =>
  b.logProbability - a.logProbability;

/** Every symbol that leaves room to finish the tree, for each hypothesis, by problem. */
function extensionsOf(
  decoder: Decoder,
  frontier: Frontier,
  scores: Float32Array,
  maxNodes: number,
): Extension[][] {
  const extensions = decoder.operandSpans.map((): Extension[] => []);
  frontier.hypotheses.forEach(({ problem, index, open, logProbability }, row) => {
    const start = row * frontier.scores.shape[1];
    const own = scores.subarray(start, start + OPERATORS.length + decoder.operandSpans[problem].count);
    const largest = Math.max(...own);
    const logTotal = largest + Math.log(own.reduce((sum, score) => sum + Math.exp(score - largest), 0));
    for (let symbol = index + open + 2 <= maxNodes ? 0 : OPERATORS.length; symbol < own.length; symbol++) {
      extensions[problem].push({
        problem,
        index,
        row,
        symbol,
        logProbability: logProbability + own[symbol] - logTotal,
      });
    }
  });
  return extensions;
}

/** Each problem's likeliest trees, best first: always at least one. It disposes of the decoder's memory. */
export async function beamSearch(
  decoder: Decoder,
  { beamWidth, maxNodes, top = 1 }: BeamOptions,
): Promise<Decoded[][]> {
  const finished = decoder.operandSpans.map((): Decoded[] => []);

  /** Keeps one problem's best extensions. Those that finish a tree are set aside, and the rest go on. */
  function select({ hypotheses }: Frontier, extensions: Extension[], trees: Decoded[]): Extension[] {
    const going: Extension[] = [];
    for (const extension of extensions.sort(likeliestFirst).slice(0, beamWidth)) {
      const { symbol, logProbability } = extension, { symbols, open } = hypotheses[extension.row];
      if (open > 1 || isOperator(symbol)) going.push(extension);
      else trees.push({ symbols: [...symbols, symbol], logProbability });
    }
    // Probabilities only fall, so a hypothesis that is behind enough finished trees can be dropped.
    const bar = trees.sort(likeliestFirst)[top - 1]?.logProbability ?? -Infinity;
    return going.filter(({ logProbability }) => !(logProbability <= bar));
  }

  const held = new Set<tf.Tensor>(decoder.memory);
  /** Runs `compute`, and frees all that it made but the tensors that `needed` finds in its result. */
  function step<T>(compute: () => T, needed: (result: T) => tf.Tensor[]): T {
    let result!: T;
    for (const tensor of tf.tidy(() => needed(result = compute()))) held.add(tensor);
    return result;
  }

  try {
    for (let hypotheses = emptyTrees(decoder); hypotheses.length > 0;) {
      const frontier = step(() => frontierOf(decoder, hypotheses), ({ q, c, scores }) => [q, c, scores]);
      const chosen = extensionsOf(decoder, frontier, await frontier.scores.data<"float32">(), maxNodes)
        .flatMap((extensions, problem) => select(frontier, extensions, finished[problem]));
      hypotheses = step(() => extend(decoder, frontier, chosen), tablesOf);
      tf.dispose([frontier.q, frontier.c, frontier.scores]);
    }
  } finally {
    tf.dispose([...held]);
  }
  return finished.map((trees) => trees.slice(0, top));
}
