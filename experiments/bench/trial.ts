/** Finding PyTorch at its best: the set-ups that work on this machine, and a short race among them for each case. */
import { note } from "../cli/output.ts";
import { type Conditions, type Outcome, race } from "./race.ts";
import { type Build, OURS, peerSide, type Products, type Side } from "./sides.ts";
import type { BatchWorkload } from "./workload.ts";
import { trialOf } from "./workloads.ts";

export interface SetUp {
  build: Build;
  /** PyTorch's. */
  version: string;
  products: Products;
}

export interface Tried extends SetUp {
  /** Its best round of the trial. Null if it had no rival. */
  seconds: number | null;
}

/** A set-up as the result lists it. */
export type TrialEntry = Omit<Tried, "build"> & { build: string };

export function entryOf({ build, ...rest }: Tried): TrialEntry {
  return { build: build.name, ...rest };
}

const IN_WORDS: Record<Products, string> = {
  BLAS: "its default products",
  oneDNN: "oneDNN's float32 products",
  bfloat16: "bfloat16",
};

export function nameOf({ build, version, products }: SetUp): string {
  return `PyTorch ${version} (${build.name}) with ${IN_WORDS[products]}`;
}

/** Where these are set, OpenBLAS obeys them instead of picking the best kernels for the processor. */
const OPENBLAS_OVERRIDES = ["OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"];

export function sideOn(peer: "tuned" | "field", { build, products }: Omit<SetUp, "version">): Side {
  return { ...peerSide(peer, build.python, products), unset: OPENBLAS_OVERRIDES };
}

/** One warms up. Noise only adds time, so the best of the others counts. */
const ROUNDS = 4;

function bestSeconds({ replies }: Outcome): number {
  return Math.min(...replies.map(({ seconds }) => seconds));
}

/** A processor is fastest on matrices that fit its cache, as a layer's do. A card needs larger ones. */
const PRODUCTS = { processor: { size: 1152, repeats: 16 }, card: { size: 8192, repeats: 1 } };

/** What a peer replies to a `product` workload. */
interface Abilities {
  version: string;
  products: Products[];
}

/** Every set-up of these builds, and the best rate that they or the kit reach on a large matrix product. */
export async function survey(
  builds: readonly Build[],
  conditions: Conditions,
): Promise<{ setUps: SetUp[]; productGflops: number }> {
  const { size, repeats } = conditions.cardPrecision ? PRODUCTS.card : PRODUCTS.processor;
  const multiply = (sides: Side[]): Promise<Outcome<Abilities>[]> =>
    race(sides, { kind: "product", size, repeats }, ROUNDS, conditions);

  const [ours, ...byDefault] = await multiply([
    OURS,
    ...builds.map((build) => sideOn("tuned", { build, products: "BLAS" })),
  ]);
  const all = builds.flatMap((build, i) => {
    const { version, products } = byDefault[i].replies[0].result;
    return products.map((products) => ({ build, version, products }));
  });
  const others = all.filter(({ products }) => products !== "BLAS");
  const setUps = [...all.filter((setUp) => !others.includes(setUp)), ...others];
  const outcomes = [ours, ...byDefault, ...await multiply(others.map((setUp) => sideOn("tuned", setUp)))];

  const rates = outcomes.map((outcome) => 2 * repeats * size ** 3 / 1e9 / bestSeconds(outcome));
  [OURS.name, ...setUps.map(nameOf)].forEach((name, i) =>
    note(`Matrix product: ${rates[i].toFixed(0)} GFLOP/s by ${name}`)
  );
  return { setUps, productGflops: Math.max(...rates) };
}

/** The set-ups, the fastest first, by the tuned peer's time on a short version of the workload. */
export async function trial(
  setUps: readonly SetUp[],
  workload: BatchWorkload,
  conditions: Conditions,
): Promise<Tried[]> {
  if (setUps.length < 2) return setUps.map((setUp) => ({ ...setUp, seconds: null }));
  const sides = setUps.map((setUp) => sideOn("tuned", setUp));
  const outcomes = await race(sides, trialOf(workload, ROUNDS), ROUNDS, conditions);
  return setUps.map((setUp, i) => ({ ...setUp, seconds: bestSeconds(outcomes[i]) }))
    .sort((a, b) => a.seconds - b.seconds);
}
