/** Beam search for any decoder and a whole batch at once, by summed log-probability. */
import * as tf from "@tensorflow/tfjs";
import type { Site } from "../batch.ts";

export interface BeamOptions {
  readonly beamWidth: number;
  readonly maxNodes: number;
  /** How many expressions to return for each problem, at most. */
  readonly top?: number;
}

/** The symbols of a complete expression. */
export interface Decoded {
  readonly symbols: readonly number[];
  readonly logProbability: number;
  /** The log-probability that a ranker orders it by, if one does. */
  readonly merit?: number;
}

/** The first symbols of an expression. Its site is its next decision's. */
export interface Hypothesis extends Site, Decoded {}

/** The hypotheses of one step, with a row of `scores` for each. */
export interface Frontier<H> {
  readonly hypotheses: readonly H[];
  readonly scores: tf.Tensor2D;
  /** What else `extend` will read. */
  readonly tensors: readonly tf.Tensor[];
}

/** A choice of `symbol` for the frontier's hypothesis number `row`. */
export interface Extension extends Site {
  readonly row: number;
  readonly symbol: number;
  readonly logProbability: number;
}

/** A decoder's part in the search. */
export interface Searcher<H extends Hypothesis, F extends Frontier<H>> {
  /** One empty hypothesis for each problem. */
  readonly empty: readonly H[];
  /** The tensors that outlive the search. */
  readonly memory: readonly tf.Tensor[];
  /** Scores every symbol for each hypothesis, in any order of its choice. */
  score(hypotheses: readonly H[]): F;
  /** How many symbols the hypothesis has. The softmax is over these. */
  symbolCount(hypothesis: H): number;
  /** Whether, after this symbol, the expression can still end well-formed and within its limit. */
  allows(hypothesis: H, symbol: number): boolean;
  isLast(hypothesis: H, symbol: number): boolean;
  /** The hypotheses that these extensions give. There is at least one, and none is a last symbol. */
  extend(frontier: F, extensions: readonly Extension[]): H[];
  /** The tensors that later steps may read through these hypotheses. */
  tensorsOf(hypotheses: readonly H[]): tf.Tensor[];
}

export function emptyHypothesis(problem: number): Hypothesis {
  return { problem, index: 0, symbols: [], logProbability: 0 };
}

export function extended({ problem, index, symbols }: Hypothesis, by: Extension): Hypothesis {
  return { problem, index: index + 1, symbols: [...symbols, by.symbol], logProbability: by.logProbability };
}

const likeliestFirst = (a: { logProbability: number }, b: { logProbability: number }): number =>
  b.logProbability - a.logProbability;

function logSumExp(scores: Float32Array): number {
  const largest = scores.reduce((a, b) => Math.max(a, b));
  return largest + Math.log(scores.reduce((sum, score) => sum + Math.exp(score - largest), 0));
}

/** Adds to a list that is kept likeliest first and at most `width` long. Among equals, the earlier stays ahead. */
function insert(best: Extension[], extension: Extension, width: number): void {
  const place = best.findLastIndex(({ logProbability }) => !(logProbability < extension.logProbability)) + 1;
  best.splice(place, 0, extension);
  if (best.length > width) best.pop();
}

/** Each problem's `width` likeliest extensions. */
function bestExtensions<H extends Hypothesis, F extends Frontier<H>>(
  searcher: Searcher<H, F>,
  frontier: F,
  scores: Float32Array,
  width: number,
): Extension[][] {
  const best = searcher.empty.map((): Extension[] => []);
  frontier.hypotheses.forEach((hypothesis, row) => {
    const { problem, index } = hypothesis;
    const start = row * frontier.scores.shape[1];
    const own = scores.subarray(start, start + searcher.symbolCount(hypothesis));
    const logTotal = logSumExp(own);
    const kept = best[problem];
    for (let symbol = 0; symbol < own.length; symbol++) {
      const logProbability = hypothesis.logProbability + own[symbol] - logTotal;
      const isBehind = kept.length === width && logProbability <= kept[width - 1].logProbability;
      if (isBehind || !searcher.allows(hypothesis, symbol)) continue;
      insert(kept, { problem, index, row, symbol, logProbability }, width);
    }
  });
  return best;
}

/** Runs `compute`, and frees all that it made but the tensors that `needed` finds in its result. */
export function tidyKeeping<T>(compute: () => T, needed: (result: T) => readonly tf.Tensor[]): T {
  let result!: T;
  tf.tidy(() => {
    result = compute();
    return [...needed(result)];
  });
  return result;
}

/** Each problem's likeliest expressions, best first: always at least one. */
export async function beamSearch<H extends Hypothesis, F extends Frontier<H>>(
  searcher: Searcher<H, F>,
  { beamWidth, top = 1 }: BeamOptions,
): Promise<Decoded[][]> {
  const finished = searcher.empty.map((): Decoded[] => []);

  /** Sets aside those of one problem's extensions that finish an expression. The rest go on. */
  function goingOn({ hypotheses }: F, extensions: readonly Extension[], done: Decoded[]): Extension[] {
    const going: Extension[] = [];
    for (const extension of extensions) {
      const { row, symbol, logProbability } = extension;
      if (!searcher.isLast(hypotheses[row], symbol)) going.push(extension);
      else done.push({ symbols: [...hypotheses[row].symbols, symbol], logProbability });
    }
    // Probabilities only fall, so a hypothesis that is behind enough finished ones can be dropped.
    const bar = done.sort(likeliestFirst)[top - 1]?.logProbability ?? -Infinity;
    return going.filter(({ logProbability }) => !(logProbability <= bar));
  }

  let held: readonly tf.Tensor[] = [];
  function holdOnly(tensors: readonly tf.Tensor[]): void {
    const needed = new Set([...tensors, ...searcher.memory]);
    tf.dispose(held.filter((tensor) => !needed.has(tensor)));
    held = tensors;
  }

  try {
    let hypotheses = searcher.empty;
    while (true) {
      const frontier = tidyKeeping(
        () => searcher.score(hypotheses),
        (made) => [made.scores, ...made.tensors],
      );
      held = [...held, frontier.scores, ...frontier.tensors];
      const scores = await frontier.scores.data<"float32">();
      const chosen = bestExtensions(searcher, frontier, scores, beamWidth)
        .flatMap((extensions, problem) => goingOn(frontier, extensions, finished[problem]));
      if (chosen.length === 0) return finished.map((done) => done.slice(0, top));
      hypotheses = tidyKeeping(() => searcher.extend(frontier, chosen), searcher.tensorsOf);
      holdOnly(searcher.tensorsOf(hypotheses));
    }
  } finally {
    holdOnly([]);
  }
}
