/** What the benchmark reports. */
import type { Card, Precision } from "../../lib/tensor/backend.ts";
import { aligned } from "../cli/output.ts";
import type { Outcome } from "./race.ts";
import type { TrialEntry } from "./trial.ts";
import type { Traffic } from "./workload.ts";

/** The median of some rounds, between the least and the most. */
export interface Spread {
  median: number;
  low: number;
  high: number;
}

export interface Timing {
  seconds: Spread;
  peakMegabytes: number | null;
  /** The most that the side's allocator held on the card. Null on the processor. */
  peakCardMegabytes: number | null;
}

type Range = [low: number, high: number];

export interface CaseResult {
  name: string;
  /** How many times faster we are than the tuned peer: the median of the rounds' ratios. Null with no peer. */
  ratio: number | null;
  ratioRange: Range | null;
  /** The same, against the peer as the field writes it. */
  fieldRatio: number | null;
  fieldRatioRange: Range | null;
  /** The same, against our own full fine-tuning. Null but for a step with adapters. */
  fullRatio: number | null;
  fullRatioRange: Range | null;
  ours: Timing;
  /** The tuned peer. */
  peer: Timing | null;
  fieldPeer: Timing | null;
  /** Our own full fine-tuning. */
  full: Timing | null;
  /** The set-up of PyTorch on which the tuned peer was timed. */
  peerSetUp: TrialEntry | null;
  /** The set-ups that it was chosen from, the fastest first. */
  trial: TrialEntry[];
  /** Our useful arithmetic per second, in percent of the matrix-product rate. Null but for training steps. */
  share: number | null;
  /** What a batch of ours asks of the card, as medians. Null on the processor. */
  traffic: Traffic | null;
  /** What was timed, and what else was seen. */
  notes: string[];
}

/** All but a case's name. What is left out is null. */
export type Findings = Pick<CaseResult, "ours" | "notes"> & Partial<Omit<CaseResult, "name">>;

export interface BenchResult {
  processor: string;
  /** Null unless the sides ran on it. */
  card: Card | null;
  threads: number;
  backend: string;
  /** That of our large matrix products. */
  precision: Precision;
  /** The best rate that any side reached on a large matrix product, in any precision, if a case needed it. */
  productGflops: number | null;
  cases: CaseResult[];
}

export function caseResult(name: string, findings: Findings): CaseResult {
  const ratios = {
    ratio: null,
    ratioRange: null,
    fieldRatio: null,
    fieldRatioRange: null,
    fullRatio: null,
    fullRatioRange: null,
  };
  const peers = { peer: null, fieldPeer: null, full: null, peerSetUp: null, trial: [] };
  return { name, ...ratios, ...peers, share: null, traffic: null, ...findings };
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
  const cardBytes = replies.at(-1)?.peakCardBytes;
  return {
    seconds: spreadOf(replies.map(({ seconds }) => seconds)),
    peakMegabytes,
    peakCardMegabytes: cardBytes === undefined ? null : Math.round(cardBytes / 1e6),
  };
}

export function trafficOf({ replies }: Outcome): Traffic | null {
  const rounds = replies.flatMap(({ traffic }) => traffic ?? []);
  if (rounds.length === 0) return null;
  const median = (count: keyof Traffic): number => spreadOf(rounds.map((round) => round[count])).median;
  return {
    launches: median("launches"),
    uploads: median("uploads"),
    reads: median("reads"),
    onProcessor: median("onProcessor"),
  };
}

/** What ours is timed against: the two peers, and our own full fine-tuning. */
export type Rival = "tuned" | "field" | "full";

/** All sides had the same batch in a round, so their times are compared round by round. */
export function compare(
  ours: Outcome,
  rivals: Partial<Record<Rival, Outcome>> = {},
): Omit<Findings, "notes"> {
  function against(peer?: Outcome): [number, Range, Timing] | [null, null, null] {
    if (!peer) return [null, null, null];
    const { median, low, high } = spreadOf(
      ours.replies.map(({ seconds }, i) => peer.replies[i].seconds / seconds),
    );
    return [median, [low, high], timingOf(peer)];
  }
  const [ratio, ratioRange, peer] = against(rivals.tuned);
  const [fieldRatio, fieldRatioRange, fieldPeer] = against(rivals.field);
  const [fullRatio, fullRatioRange, full] = against(rivals.full);
  const ratios = { ratio, ratioRange, fieldRatio, fieldRatioRange, fullRatio, fullRatioRange };
  return { ...ratios, ours: timingOf(ours), peer, fieldPeer, full };
}

const figure = (x: number): string => x >= 100 ? x.toFixed(0) : x.toPrecision(3);

function timeCell(timing: Timing | null): string {
  if (!timing) return "–";
  const { median, low, high } = timing.seconds;
  return figure(median) + (low < high ? ` (${figure(low)}–${figure(high)})` : "");
}

function ratioCell(ratio: number | null, range: Range | null): string {
  return ratio === null ? "–" : `${figure(ratio)}× (${range!.map(figure).join("–")})`;
}

function rowOf(result: CaseResult, memory: "peakMegabytes" | "peakCardMegabytes"): string[] {
  const { name, ours, peer, fieldPeer, share } = result;
  return [
    name,
    timeCell(ours),
    timeCell(peer),
    ratioCell(result.ratio, result.ratioRange),
    ratioCell(result.fieldRatio, result.fieldRatioRange),
    [ours, peer, fieldPeer].map((timing) => timing?.[memory] ?? "–").join(" / "),
    share === null ? "–" : `${share.toFixed(0)}%`,
  ];
}

function notesOf({ notes, full, fullRatio, fullRatioRange }: CaseResult): string[] {
  if (!full) return notes;
  const memory = full.peakCardMegabytes ?? full.peakMegabytes;
  return [
    ...notes,
    `Our full fine-tuning takes ${timeCell(full)} s${memory === null ? "" : ` and ${memory} MB`}, ` +
    `so the adapters' speed-up is ${ratioCell(fullRatio, fullRatioRange)}.`,
  ];
}

export function describe(
  { processor, card, threads, backend, precision, productGflops, cases }: BenchResult,
): string[] {
  const machine = card
    ? `${card.name}, driver ${card.driver}, products in ${card.precision}; ${processor}`
    : `${processor}, our products in ${precision}`;
  const rate = productGflops === null ? "" : ` Best matrix product: ${figure(productGflops)} GFLOP/s.`;
  const memory = `peak MB${card ? " on the card" : ""}, ours / tuned / field`;
  const header = [
    "case",
    "ours, s",
    "tuned PyTorch, s",
    "speed-up",
    "over the field's",
    memory,
    "of product rate",
  ];
  const rows = cases.map((result) => rowOf(result, card ? "peakCardMegabytes" : "peakMegabytes"));
  return [
    `${machine}; threads: ${threads}; ${backend}.${rate} Medians, with the least and most of the rounds.`,
    "",
    ...aligned([header, ...rows]),
    "",
    ...cases.map((result) => `${result.name}: ${notesOf(result).join(" ")}`),
  ];
}
