/** Our worker: the kit's own training step and beam search, as `train` and `eval` call them. See job.ts. */
import process from "node:process";
import { createInterface } from "node:readline";
import * as tf from "@tensorflow/tfjs";
import { batchOf } from "../../lib/model/batch.ts";
import { decode } from "../../lib/model/model.ts";
import type { Architecture } from "../../lib/model/encoders/pretrained/architecture.ts";
import { hiddenStates } from "../../lib/model/encoders/transformer.ts";
import { startBackend } from "../../lib/tensor/backend.ts";
import { differentiate } from "../../lib/tensor/gradients.ts";
import { linear } from "../../lib/tensor/ops/linear.ts";
import { upload } from "../../lib/tensor/tensors.ts";
import { openCheckpoint } from "../../lib/store/checkpoint.ts";
import { Learner, type Rates } from "../../lib/method/learner.ts";
import { Networks } from "../../lib/method/networks.ts";
import { designModel, prepareExamples } from "../../lib/training/prepare.ts";
import { loadSplits } from "../../lib/training/splits.ts";
import { trainStep } from "../../lib/method/step.ts";
import { train } from "../../lib/training/train.ts";
import { note } from "../cli/output.ts";
import type { BatchJob, Job, ProductJob, Trained, WholeJob } from "./job.ts";

/** The timed work. It ends by reading a result, so nothing is left undone. */
type Round = (number: number) => Promise<unknown>;

async function networksFor({ model, config, checkpoint }: BatchJob): Promise<Networks> {
  using file = checkpoint ? await openCheckpoint(checkpoint) : null;
  const networks = file?.trained.networks ?? new Networks(model, config.variant);
  if (!file) await networks.initialise(config.seed);
  return networks;
}

async function learnerFor(job: BatchJob): Promise<[Learner, Rates]> {
  const { config } = job, networks = await networksFor(job);
  return [new Learner(networks, config), { encoder: config.learningRate, decoder: config.learningRate }];
}

async function step(job: BatchJob): Promise<Round> {
  const [learner, rates] = await learnerFor(job);
  await learner.prune();
  return async (number) => (await trainStep(learner, job.batches[number], number, rates)).source.loss;
}

async function encoder(job: BatchJob): Promise<Round> {
  const [learner, rates] = await learnerFor(job), weights = learner.networks.weights.source;
  for (const [name, weight] of weights) {
    if (/^(decoder|encoder\.projection)\./.test(name) && weights.delete(name)) weight.dispose();
  }
  return async (number) => {
    const noise = { encoder: job.config.encoderDropout, decoder: 0, seed: number };
    const pass = { w: learner.networks.view("source"), batch: batchOf(job.batches[number]), noise };
    const loss = (): tf.Scalar => hiddenStates(job.model.encoder as Architecture, pass).square().mean();
    const value = differentiate(loss, weights, learner.receiver("source", rates, true));
    const [read] = await value.data();
    value.dispose();
    return read;
  };
}

async function beam(job: BatchJob): Promise<Round> {
  const { config, model, batches } = job, w = (await networksFor(job)).view("source");
  return async (number) => (await decode(model, w, batches[number], config)).map(([best]) => best.symbols);
}

function product({ size }: ProductJob): Round {
  const data = Float32Array.from({ length: size * size }, (_, i) => Math.sin(i));
  const x = upload({ shape: [size, size], data }) as tf.Tensor2D;
  return async () => {
    const corner = tf.tidy(() => linear(x, x).slice([0, 0], [1, 1]));
    await corner.data();
    corner.dispose();
    return null;
  };
}

async function prepare({ config }: WholeJob): Promise<number> {
  const dataset = await loadSplits(config);
  return prepareExamples(config, dataset, await designModel(config, dataset)).examples.length;
}

async function wholeRun({ config, out }: WholeJob): Promise<Trained> {
  const residentMegabytes: number[] = [];
  const { history } = await train(config, {
    out,
    onEvent(event): void {
      if (event.kind !== "epoch") return;
      residentMegabytes.push(Math.round(Deno.memoryUsage().rss / 1e6));
      note(`Epoch ${event.record.epoch} of ${config.epochs}: ${residentMegabytes.at(-1)} MB resident`);
    },
  });
  return { validation: history.at(-1)?.validation ?? null, residentMegabytes };
}

async function roundFor(job: Job): Promise<Round> {
  if (job.kind === "prepare") return () => prepare(job);
  if (job.kind === "train") return () => wholeRun(job);
  await startBackend();
  if (job.kind === "product") return product(job);
  return { step, encoder, beam }[job.kind](job as BatchJob);
}

if (import.meta.main) {
  const round = await roundFor(JSON.parse(await Deno.readTextFile(Deno.args[0])));
  // If the benchmark is killed, a long round must not go on without it.
  const lines = createInterface({ input: process.stdin }).on("close", () => Deno.exit());
  for await (const line of lines) {
    const start = performance.now(), result = await round(Number(line));
    console.log(JSON.stringify({ seconds: (performance.now() - start) / 1000, result }));
  }
}
