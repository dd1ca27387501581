/** What the benchmark reports. */
import { aligned } from "../cli/output.ts";
import type { Outcome } from "./race.ts";

/** The median of some rounds, between the least and the most. */
export interface Spread {
  median: number;
  low: number;
  high: number;
}

export interface Timing {
  seconds: Spread;
  peakMegabytes: number | null;
}

export interface CaseResult {
  name: string;
  /** How many times faster we are: the median of the rounds' ratios. Null for a case with no peer. */
  ratio: number | null;
  ratioRange: [low: number, high: number] | null;
  ours: Timing;
  peer: Timing | null;
  /** Our useful arithmetic per second, in percent of the matrix-product rate. Null but for training steps. */
  share: number | null;
  /** What was timed, and what else was seen. */
  notes: string[];
}

/** All but a case's name. What is left out is null. */
export type Findings = Pick<CaseResult, "ours" | "notes"> & Partial<Omit<CaseResult, "name">>;

export interface BenchResult {
  processor: string;
  threads: number;
  backend: string;
  /** The best rate that any side reached on a large matrix product, if a case needed it. */
  productGflops: number | null;
  cases: CaseResult[];
}

export function spreadOf(values: readonly number[]): Spread {
  const sorted = values.toSorted((a, b) => a - b), middle = (sorted.length - 1) / 2;
  return {
    median: (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2,
    low: sorted[0],
    high: sorted.at(-1)!,
  };
}

export function timingOf({ replies, peakMegabytes }: Outcome): Timing {
  return { seconds: spreadOf(replies.map(({ seconds }) => seconds)), peakMegabytes };
}

/** Both sides had the same batch in a round, so their times are compared round by round. */
export function compare(
  ours: Outcome,
  peer: Outcome,
): Pick<CaseResult, "ratio" | "ratioRange" | "ours" | "peer"> {
  const { median, low, high } = spreadOf(
    ours.replies.map(({ seconds }, i) => peer.replies[i].seconds / seconds),
  );
  return { ratio: median, ratioRange: [low, high], ours: timingOf(ours), peer: timingOf(peer) };
}

const figure = (x: number): string => x >= 100 ? x.toFixed(0) : x.toPrecision(3);

function rowOf({ name, ours, peer, ratio, ratioRange, share }: CaseResult): string[] {
  const time = ({ seconds: { median, low, high } }: Timing): string =>
    figure(median) + (low < high ? ` (${figure(low)}–${figure(high)})` : "");
  return [
    name,
    time(ours),
    peer ? time(peer) : "–",
    ratio === null ? "–" : `${figure(ratio)}× (${ratioRange!.map(figure).join("–")})`,
    `${ours.peakMegabytes ?? "–"} / ${peer?.peakMegabytes ?? "–"}`,
    share === null ? "–" : `${share.toFixed(0)}%`,
  ];
}

export function describe({ processor, threads, backend, productGflops, cases }: BenchResult): string[] {
  const rate = productGflops === null ? "" : ` Large matrix product: ${figure(productGflops)} GFLOP/s.`;
  const header = ["case", "ours, s", "PyTorch, s", "speed-up", "peak MB, ours / PyTorch", "of product rate"];
  return [
    `${processor}; threads: ${threads}; ${backend}.${rate} Medians, with the least and most of the rounds.`,
    "",
    ...aligned([header, ...cases.map(rowOf)]),
    "",
    ...cases.map(({ name, notes }) => `${name}: ${notes.join(" ")}`),
  ];
}
