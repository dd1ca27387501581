/** Tail probabilities, from jStat's special functions. */
import untyped from "jstat";

const jStat: {
  ibeta(x: number, a: number, b: number): number;
  ibetainv(p: number, a: number, b: number): number;
  combinationln(n: number, k: number): number;
} = untyped;

/** The two-sided p-value of Student's t. */
export function tTestP(t: number, freedom: number): number {
  return t === 0 ? 1 : jStat.ibeta(freedom / (freedom + t * t), freedom / 2, 0.5);
}

/** The t that bounds the central 95%. */
export function t95(freedom: number): number {
  const tail = jStat.ibetainv(0.95, 0.5, freedom / 2);
  return Math.sqrt(freedom * tail / (1 - tail));
}

/** McNemar's exact two-sided test, from the problems that only the first, or only the second, gets right. */
export function mcNemarP(onlyFirst: number, onlySecond: number): number {
  if (Math.abs(onlyFirst - onlySecond) <= 1) return 1;
  return 2 * jStat.ibeta(0.5, Math.max(onlyFirst, onlySecond), Math.min(onlyFirst, onlySecond) + 1);
}

/** Fisher's exact two-sided test of `hitsA` in `totalA` against `hitsB` in `totalB`. */
export function fisherP(hitsA: number, totalA: number, hitsB: number, totalB: number): number {
  const hits = hitsA + hitsB;
  const logChance = (inA: number): number =>
    jStat.combinationln(totalA, inA) + jStat.combinationln(totalB, hits - inA) -
    jStat.combinationln(totalA + totalB, hits);
  // Tables as likely as the observed one count too, so allow for rounding.
  const observed = logChance(hitsA) + 1e-7;
  let p = 0;
  for (let inA = Math.max(0, hits - totalB); inA <= Math.min(hits, totalA); inA++) {
    if (logChance(inA) <= observed) p += Math.exp(logChance(inA));
  }
  return Math.min(1, p);
}
