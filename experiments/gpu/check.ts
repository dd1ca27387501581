/** The whole check of a card. It needs no dataset and no network. */
import * as tf from "@tensorflow/tfjs";
import { KitError, messageOf } from "../../lib/support/errors.ts";
import { codeVersion } from "../../lib/support/version.ts";
import { type Card, startBackend } from "../../lib/tensor/backend.ts";
import { compareKernels } from "../../lib/tensor/backends/cuda/check/compare.ts";
import type { Gpu } from "../../lib/tensor/backends/cuda/gpu.ts";
import { versions } from "../cli/checkup.ts";
import { aligned, duration, note, REPORT } from "../cli/output.ts";
import type { ShortResult } from "./short_run.ts";
import { compareLosses, expectAllOnCard, shortSettings, trainOn } from "./trials.ts";

export interface Finding {
  name: string;
  passed: boolean;
  seconds: number;
  /** What was seen, or what went wrong. */
  detail: string;
}

export interface CardCheck {
  card: Card;
  cudaLibraries: string;
  versions: Record<string, string>;
  checks: Finding[];
  passed: boolean;
}

export interface CheckOptions {
  bench: boolean;
  python?: string;
}

type Step = [name: string, check: () => Promise<string>];

/** The portable definitions on WebAssembly, which every machine can run. */
const PROCESSOR = { SCR_BACKEND: "wasm", SCR_KERNELS: "off" };
const EXACT = { SCR_PRECISION: "float32" };
/** TF32 keeps ten bits of each factor. */
const ROUNDED_TOLERANCE = 1e-2;

async function checkOps(card: Card): Promise<string> {
  const gpu = tf.backend() as Gpu;
  const before = gpu.numDataIds();
  const comparisons = await compareKernels(gpu, card.precision, true);
  const wrong = comparisons.filter(({ agrees }) => !agrees).map(({ name, error }) => `${name} (by ${error})`);
  if (wrong.length > 0) {
    throw new KitError(`These do not match their portable definitions: ${wrong.join(", ")}.`);
  }
  if (gpu.numDataIds() !== before) throw new KitError(`${gpu.numDataIds() - before} tensors leaked.`);
  const worst = comparisons.reduce((a, b) => b.error > a.error ? b : a);
  return `${comparisons.length} cases agree in value and gradient; the furthest is "${worst.name}", by ${
    worst.error.toPrecision(1)
  }`;
}

/** A function that computes its result at its first call. */
function once<T>(compute: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => result ??= compute();
}

async function runSteps(folder: string): Promise<Step[]> {
  return Object.entries(await shortSettings(folder)).flatMap(([name, settings]): Step[] => {
    const onProcessor = once(() => trainOn(folder, settings, PROCESSOR));
    const onCard = once(() => trainOn(folder, settings, {}));
    const beside = async (run: ShortResult, tolerance?: number): Promise<string> => {
      expectAllOnCard(run);
      return compareLosses(run, await onProcessor(), tolerance);
    };
    return [
      [`${name}, beside the processor`, async () => beside(await onCard(), ROUNDED_TOLERANCE)],
      [
        `${name}, stopped and resumed`,
        async () => compareLosses(await trainOn(folder, settings, {}, {}), await onCard(), 0),
      ],
      [
        `${name}, in float32, to the processor and back`,
        async () => beside(await trainOn(folder, settings, EXACT, PROCESSOR, EXACT)),
      ],
    ];
  });
}

export async function checkCard({ bench, python }: CheckOptions): Promise<CardCheck> {
  Deno.env.set("SCR_BACKEND", "cuda");
  Deno.env.delete("SCR_KERNELS");
  const { card, cudaLibraries } = await startBackend(REPORT);
  await using resources = new AsyncDisposableStack();
  const folder = resources.adopt(
    await Deno.makeTempDir({ prefix: "scr-check-" }),
    (path) => Deno.remove(path, { recursive: true }),
  );

  const steps: Step[] = [["ops", () => checkOps(card!)], ...await runSteps(folder)];
  if (bench) {
    const { benchmark, timeClipping } = await import("./speed.ts");
    steps.push(["clipping", () => timeClipping(card!)], ["benchmark", () => benchmark(python)]);
  }
  const checks: Finding[] = [];
  for (const [name, check] of steps) {
    note(`Checking: ${name}`);
    const start = performance.now();
    const outcome = await check().then(
      (detail) => ({ passed: true, detail }),
      (error) => ({ passed: false, detail: messageOf(error) }),
    );
    checks.push({ name, ...outcome, seconds: Math.round((performance.now() - start) / 1000) });
  }
  return {
    card: card!,
    cudaLibraries: cudaLibraries!,
    versions: {
      ...versions(),
      "SCR Kit": await codeVersion(),
      "system": `${Deno.build.target}, ${Deno.osRelease()}`,
    },
    checks,
    passed: checks.every(({ passed }) => passed),
  };
}

export function describeCheck({ card, cudaLibraries, versions, checks, passed }: CardCheck): string[] {
  const seconds = checks.reduce((sum, check) => sum + check.seconds, 0);
  return [
    ...aligned([
      ["card", card.name],
      ["driver", card.driver],
      ["precision", card.precision],
      ["libraries", cudaLibraries],
      ...Object.entries(versions),
    ]),
    "",
    ...checks.map(({ name, passed, detail }) => `${passed ? "ok    " : "FAILED"}  ${name}: ${detail}`),
    "",
    `${passed ? "The card passed" : "The card FAILED"}, in ${duration(seconds)}.`,
  ];
}
