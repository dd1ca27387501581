/** Our worker: the kit's own training step and beam search, as `train` and `eval` call them. See workload.ts. */
import process from "node:process";
import { createInterface } from "node:readline";
import * as tf from "@tensorflow/tfjs";
import { batchOf } from "../../lib/model/batch.ts";
import { decode } from "../../lib/model/model.ts";
import type { Architecture } from "../../lib/model/encoders/pretrained/architecture.ts";
import { hiddenStates } from "../../lib/model/encoders/transformer.ts";
import { startBackend } from "../../lib/tensor/backend.ts";
import { cardUsage } from "../../lib/tensor/backends/cuda/usage.ts";
import { Frozen } from "../../lib/tensor/frozen.ts";
import { kernels } from "../../lib/tensor/kernels.ts";
import { adapted } from "../../lib/tensor/ops/adapted.ts";
import { linear } from "../../lib/tensor/ops/linear.ts";
import { retain } from "../../lib/tensor/tape.ts";
import { upload } from "../../lib/tensor/tensors.ts";
import { openCheckpoint } from "../../lib/store/checkpoint.ts";
import { Learner, type Rates } from "../../lib/method/learner.ts";
import { Networks } from "../../lib/method/networks.ts";
import { designModel, prepareExamples } from "../../lib/training/prepare.ts";
import { loadSplits } from "../../lib/config/splits.ts";
import { trainStep } from "../../lib/method/step.ts";
import { train } from "../../lib/training/train.ts";
import { note } from "../cli/output.ts";
import type {
  BatchWorkload,
  ProductWorkload,
  Reply,
  RunSummary,
  Traffic,
  WholeWorkload,
  Workload,
} from "./workload.ts";

/** The timed work. It ends by reading a result, so nothing is left undone. */
type Round = (number: number) => Promise<unknown>;

async function networksFor({ model, config, checkpoint }: BatchWorkload): Promise<Networks> {
  using file = checkpoint ? await openCheckpoint(checkpoint) : null;
  const networks = file?.trained.networks ?? new Networks(model, config.variant);
  if (!file) await networks.initialise(config.seed);
  return networks;
}

async function learnerFor(workload: BatchWorkload): Promise<[Learner, Rates]> {
  const { config } = workload, networks = await networksFor(workload);
  return [new Learner(networks, config), { encoder: config.learningRate, decoder: config.learningRate }];
}

async function step(workload: BatchWorkload): Promise<Round> {
  const [learner, rates] = await learnerFor(workload);
  await learner.prune();
  return async (number) => (await trainStep(learner, workload.batches[number], number, rates)).source.loss;
}

async function encoder(workload: BatchWorkload): Promise<Round> {
  const [learner, rates] = await learnerFor(workload), weights = learner.networks.weights.source;
  for (const [name, weight] of weights) {
    if (/^(decoder|encoder\.projection)\./.test(name) && weights.delete(name)) weight.dispose();
  }
  return async (number) => {
    const noise = { encoder: workload.config.encoderDropout, decoder: 0, seed: number };
    const pass = { w: learner.networks.view("source"), batch: batchOf(workload.batches[number]), noise };
    let value!: tf.Scalar;
    learner.descend("source", rates, [() => {
      const loss: tf.Scalar = hiddenStates(workload.model.encoder as Architecture, pass).square().mean();
      value = retain(loss);
      return loss;
    }]);
    const [read] = await value.data();
    value.dispose();
    return read;
  };
}

async function beam(workload: BatchWorkload): Promise<Round> {
  const { config, model, batches } = workload, w = (await networksFor(workload)).view("source");
  return async (number) => (await decode(model, w, batches[number], config)).map(([best]) => best.symbols);
}

/** Where there is a kernel for frozen weights, which are rounded and packed once, that is our fastest product. */
function product({ size, repeats }: ProductWorkload): Round {
  const data = Float32Array.from({ length: size * size }, (_, i) => Math.sin(i));
  const x = upload({ shape: [size, size], data }) as tf.Tensor2D, frozen = new Frozen(x);
  const [bias, a, b] = [[size], [size, 1], [1, size]].map((shape) => tf.ones(shape));
  const multiply = (): tf.Tensor2D => kernels().adapted ? adapted(x, frozen, bias, a, b) : linear(x, x);
  return async () => {
    for (let i = 1; i < repeats; i++) tf.tidy(multiply).dispose();
    const corner = tf.tidy(() => multiply().slice([0, 0], [1, 1]));
    await corner.data();
    corner.dispose();
    return null;
  };
}

async function prepare({ config }: WholeWorkload): Promise<number> {
  const dataset = await loadSplits(config);
  return prepareExamples(config, dataset, await designModel(config, dataset)).examples.length;
}

async function wholeRun({ config, out }: WholeWorkload): Promise<RunSummary> {
  const residentMegabytes: number[] = [];
  const { history } = await train(config, {
    out,
    onEvent(event): void {
      if (event.kind !== "epoch") return;
      residentMegabytes.push(Math.round(Deno.memoryUsage().rss / 1e6));
      note(`Epoch ${event.record.epoch} of ${config.epochs}: ${residentMegabytes.at(-1)} MB resident`);
    },
  });
  return {
    validation: history.at(-1)?.validation ?? null,
    residentMegabytes,
    epochSeconds: history.map(({ seconds }) => seconds),
  };
}

async function roundFor(workload: Workload): Promise<Round> {
  if (workload.kind === "prepare") return () => prepare(workload);
  if (workload.kind === "train") return () => wholeRun(workload);
  await startBackend();
  if (workload.kind === "product") return product(workload);
  return { step, encoder, beam }[workload.kind](workload as BatchWorkload);
}

function trafficSoFar(): Traffic {
  const { launches, uploads, reads, onProcessor } = cardUsage();
  return { launches, uploads, reads, onProcessor: Object.values(onProcessor).reduce((a, b) => a + b, 0) };
}

/** Reads a new number from the card, which waits for all the work before it. */
async function waitForCard(): Promise<void> {
  const marker = tf.tidy(() => linear(tf.ones([1, 1]), tf.ones([1, 1])));
  await marker.data();
  marker.dispose();
}

async function timed(round: Round, number: number): Promise<Reply> {
  const start = performance.now();
  const result = await round(number);
  return { seconds: (performance.now() - start) / 1000, result };
}

async function timedOnCard(round: Round, number: number): Promise<Reply> {
  await startBackend();
  await waitForCard();
  const before = trafficSoFar();
  let traffic!: Traffic;
  const reply = await timed(async () => {
    const result = await round(number);
    traffic = trafficSoFar();
    await waitForCard();
    return result;
  }, number);
  for (const count of Object.keys(traffic) as (keyof Traffic)[]) traffic[count] -= before[count];
  return { ...reply, traffic, peakCardBytes: cardUsage().peakBytes };
}

if (import.meta.main) {
  const { cardPrecision, ...workload } = JSON.parse(await Deno.readTextFile(Deno.args[0]));
  const round = await roundFor(workload), time = cardPrecision ? timedOnCard : timed;
  // If the benchmark is killed, a long round must not go on without it.
  const lines = createInterface({ input: process.stdin }).on("close", () => Deno.exit());
  for await (const line of lines) console.log(JSON.stringify(await time(round, Number(line))));
}
