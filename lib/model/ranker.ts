/** Generate & Rank's ranker (Shen et al. 2021): a head on the decoder that says whether an expression is right. */
import * as tf from "@tensorflow/tfjs";
import { beside, gather } from "../tensor/ops/rows.ts";
import type { Batch } from "./batch.ts";
import type { Decoded } from "./decoders/beam.ts";
import type { Decoding, Path } from "./decoders/decoder.ts";
import type { LabelledExample } from "./example.ts";
import { type Head, headOf } from "./outputs.ts";
import { dropoutOf, type Pass } from "./pass.ts";
import { dense, denseLayout, type Layout } from "./weights.ts";

/** A verdict is a decision between these two symbols. */
const [WRONG, RIGHT] = [0, 1];

/** What orders a beam: the ranker's probability alone, or its product with the generator's. */
export type RankBy = "ranker" | "product";

export function rankerLayout(d: number): Layout {
  return { ...denseLayout("ranker.hidden", 3 * d, d), ...denseLayout("ranker.verdict", d, 2) };
}

/** W₂ tanh(W₁ D [s ; root ; s ⊙ root] + b₁) + b₂, where s is the decoder's last state on a path: [paths, 2] */
export function verdictScores(
  pass: Pass,
  decoding: Decoding,
  roots: tf.Tensor2D,
  paths: readonly Path[],
): tf.Tensor2D {
  const s = decoding.lastStates(paths);
  const root = gather(roots, paths.map(({ problem }) => problem));
  const sites = paths.map(({ problem }) => ({ problem, index: 0 }));
  const x = dropoutOf(pass, "decoder")("ranker", beside(s, root, s.mul(root)), sites);
  return dense(pass.w, "ranker.verdict", tf.tanh(dense(pass.w, "ranker.hidden", x)));
}

/** The decoder's heads, and then the ranker's. One mean covers the decoder's decisions and the verdicts together. */
export function withVerdicts(
  [decisions, ...others]: readonly Head[],
  batch: Batch<LabelledExample>,
  scoresOf: (paths: readonly Path[]) => tf.Tensor2D,
): Head[] {
  const count = batch.whole.examples.reduce((sum, { judged = [] }) => sum + judged.length, decisions.count);
  const paths = batch.examples.flatMap(({ judged = [] }, problem) =>
    judged.map(({ symbols }) => ({ problem, symbols }))
  );
  const rightOf = ({ judged = [] }: LabelledExample): number[][] =>
    judged.map(({ isRight }) => [isRight ? RIGHT : WRONG]);
  const verdicts = paths.length > 0 ? [{ ...headOf(batch, scoresOf(paths), rightOf), count }] : [];
  return [{ ...decisions, count }, ...others, ...verdicts];
}

/** Each problem's beam in the ranker's order. `scoresOf` gives the verdicts' scores. */
export async function reranked(
  beams: readonly (readonly Decoded[])[],
  scoresOf: (paths: readonly Path[]) => tf.Tensor2D,
  rankBy: RankBy,
): Promise<Decoded[][]> {
  const paths = beams.flatMap((beam, problem) => beam.map(({ symbols }) => ({ problem, symbols })));
  const tensor = tf.tidy(() => tf.logSoftmax(scoresOf(paths)));
  const logVerdicts = await tensor.array().finally(() => tensor.dispose());
  let row = 0;
  const judged = (found: Decoded): Decoded & { merit: number } => ({
    ...found,
    merit: logVerdicts[row++][RIGHT] + (rankBy === "product" ? found.logProbability : 0),
  });
  return beams.map((beam) => beam.map(judged).sort((a, b) => b.merit - a.merit));
}
