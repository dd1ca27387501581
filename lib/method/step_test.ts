import assert from "node:assert/strict";
import * as tf from "@tensorflow/tfjs";
import { TOY_EXAMPLES, TOY_MODELS } from "../model/testdata/toy.ts";
import { startBackend } from "../tensor/backend.ts";
import { assertClose } from "../tensor/testing.ts";
import { ARMS } from "../config/arms.ts";
import { Learner } from "./learner.ts";
import { negativeLogLikelihood } from "../model/likelihood.ts";
import { symmetricKl } from "./losses.ts";
import { Networks } from "./networks.ts";
import { computeMask, sparsityOf } from "./pruning.ts";
import { resolveConfig } from "../config/settings.ts";
import { trainStep } from "./step.ts";

await startBackend();

/** Takes three steps, and gives their losses, the optimiser's first moments and the weights. */
async function outcome(model, settings, { idea, rates = { encoder: 1e-3, decoder: 1e-3 } } = {}) {
  const config = resolveConfig({ preset: "smoke", dropout: 0.3, encoderDropout: 0.2, ...settings });
  using networks = new Networks(model, config.variant), learner = new Learner(networks, config, idea);
  await networks.initialise(1);
  await learner.prune();
  const losses = [];
  for (let number = 0; number < 3; number++) {
    losses.push(await trainStep(learner, TOY_EXAMPLES, number, rates));
  }
  const read = (tensors) => Object.fromEntries([...tensors].map(([name, x]) => [name, x.dataSync().slice()]));
  const { means, steps } = learner.optimizers.source;
  return { losses, steps, means: read(means), weights: read(networks.weights.source) };
}

for (const [name, model] of Object.entries(TOY_MODELS)) {
  Deno.test(`${name}: no arm's steps leak a tensor`, async () => {
    const before = tf.memory().numTensors;
    for (const arm of Object.keys(ARMS)) {
      await outcome(model, { arm, microBatchSize: arm === "released" ? 3 : null });
      assert.equal(tf.memory().numTensors, before, arm);
    }
  });

  Deno.test(`${name}: accumulating a batch in parts gives the same result, with dropout on`, async () => {
    const [whole, parts] = [await outcome(model, {}), await outcome(model, { microBatchSize: 2 })];
    const figures = ({ losses }) => losses.flatMap((pair) => Object.values(pair).flatMap(Object.values));
    assertClose(figures(parts), figures(whole), 1e-4, "losses");
    for (const [name, mean] of Object.entries(whole.means)) assertClose(parts.means[name], mean, 1e-5, name);
    assert.equal(parts.steps, whole.steps);
  });
}

const model = TOY_MODELS.recurrent;

Deno.test("shared weights take two steps a batch, and others one", async () => {
  for (const [arm, steps] of [["scr", 6], ["equal-steps", 6], ["plain", 3], ["without-pruning", 3]]) {
    assert.equal((await outcome(model, { arm })).steps, steps, arm);
  }
});

Deno.test("without pruning the peers differ by their dropout alone", async () => {
  const kl = async (settings) => (await outcome(model, settings)).losses[0].source.kl;
  assert.ok(await kl({ arm: "dropout-consistency" }) > 1e-4);
  assert.equal(await kl({ arm: "dropout-consistency", dropout: 0, encoderDropout: 0 }), 0);
  assert.equal(await kl({ arm: "without-mutual-learning" }), null);
});

Deno.test("the encoder has its own rate, which its new projection does not share", async () => {
  const at = async (decoder) =>
    (await outcome(TOY_MODELS.transformer, {}, { rates: { encoder: 0, decoder } })).weights;
  const [still, moved] = [await at(0), await at(1e-2)];
  assert.deepEqual(moved["encoder.layer0.up.weight"], still["encoder.layer0.up.weight"]);
  assert.notDeepEqual(moved["encoder.projection.weight"], still["encoder.projection.weight"]);
});

Deno.test("an idea's consistency replaces the KL term, and one of the wrong shape is refused", async () => {
  const constant = { name: "two", consistency: (logP) => logP.exp().sum(1).mul(2) };
  const [{ source }] = (await outcome(model, {}, { idea: constant })).losses;
  // 25 nodes in 5 problems, each with a consistency loss of 2.
  assertClose([source.kl, source.loss - source.nll], [2, 0.005 * (16 / 5) * 25 * 2], 1e-5);
  const scalar = { name: "scalar", consistency: (logP) => logP.sum() };
  await assert.rejects(outcome(model, {}, { idea: scalar }), /one loss for each node, \[25\]/);
});

Deno.test("the losses are those worked out on paper", () =>
  tf.tidy(() => {
    const logP = tf.log([[0.5, 0.3, 0.2], [0.5, 0.3, 0.2]]),
      logPeer = tf.log([[0.25, 0.3, 0.45], [0.5, 0.3, 0.2]]);
    assertClose(negativeLogLikelihood(logP, [[1], [0, 2]]), [-Math.log(0.3), -Math.log(0.7)], 1e-6);
    assertClose(symmetricKl(logP, logPeer), [(0.25 * Math.log(2) + 0.25 * Math.log(2.25)) / 2, 0], 1e-6);
  }));

Deno.test("a global threshold compares all matrices, and a per-matrix one each with itself", async () => {
  const weights = new Map([
    ["small", tf.tensor2d([[0.1, -0.4], [0.3, -0.2]])],
    ["large", tf.tensor2d([[-5, 0.35], [7, 6]])],
  ]);
  async function kept(settings, idea) {
    const mask = await computeMask(weights, { pruningRate: 0.5, ...settings }, idea);
    return Object.fromEntries([...mask].map(([name, flags]) => [name, flags.dataSync().join("")]));
  }
  assert.deepEqual(await kept({ threshold: "global" }), { small: "0100", large: "1011" });
  assert.deepEqual(await kept({ threshold: "per-matrix" }), { small: "0110", large: "0011" });
  const signed = { name: "signed", importance: (weight) => weight };
  assert.deepEqual(await kept({ threshold: "per-matrix" }, signed), { small: "1010", large: "0011" });
  const mask = await computeMask(weights, { pruningRate: 0.5, threshold: "global" });
  assert.deepEqual(await sparsityOf(mask), { small: 0.75, large: 0.25 });
});

/** A learner at its first mask. */
async function started(settings, chosen = model) {
  const config = resolveConfig({ preset: "smoke", ...settings });
  const networks = new Networks(chosen, config.variant), learner = new Learner(networks, config);
  await networks.initialise(1);
  await learner.beginEpoch(0);
  const step = (examples = TOY_EXAMPLES, number = 0, rate = 0.05) =>
    trainStep(learner, examples, number, { encoder: rate, decoder: rate });
  const moments = () => [...learner.optimizers.source.means.values()].flatMap((mean) => [...mean.dataSync()]);
  return {
    networks,
    learner,
    step,
    moments,
    [Symbol.dispose]: () => [learner, networks].forEach((part) => part[Symbol.dispose]()),
  };
}

Deno.test("the mask is made anew for each epoch, but only once as the authors' code does it", async () => {
  for (const [arm, changes] of [["scr", true], ["released", false]]) {
    using run = await started({ arm });
    const mask = () => [...run.networks.mask.values()].map((kept) => kept.dataSync().join("")).join();
    const first = mask();
    await run.step();
    await run.learner.beginEpoch(1);
    assert.equal(mask() !== first, changes, arm);
  }
});

Deno.test("a clipped gradient has the norm that is asked for, and a small one is left alone", async () => {
  const normAt = async (clipNorm) => {
    using run = await started({ arm: "plain", clipNorm, microBatchSize: 2 });
    await run.step();
    return Math.hypot(...run.moments()) / 0.1; // Adam's first moment is a tenth of its first gradient.
  };
  assertClose([await normAt(0.01), await normAt(1e6)], [0.01, await normAt(null)], 1e-5);
});

Deno.test("an example's weight scales its likelihood and its divergence", async () => {
  const lossAt = async (weight) => {
    using run = await started({ alpha: 1 });
    return (await run.step(TOY_EXAMPLES.map((example) => ({ ...example, weight })), 0, 0)).source.loss;
  };
  assertClose([await lossAt(3)], [3 * await lossAt(1)], 1e-4);
});

Deno.test("each batch and each network's turn has dropout of its own, at each part's own rate", async () => {
  for (const [dropout, encoderDropout] of [[0.3, 0], [0, 0.3]]) {
    using run = await started({ arm: "equal-steps", dropout, encoderDropout });
    const [first, second] = [await run.step(TOY_EXAMPLES, 0, 0), await run.step(TOY_EXAMPLES, 1, 0)];
    assert.equal(new Set([first.source.loss, first.subnetwork.loss, second.source.loss]).size, 3);
  }
});

Deno.test("an idea's term is a mean over the batch, whatever its parts", async () => {
  for (const microBatchSize of [null, 2]) {
    const config = resolveConfig({ preset: "smoke", arm: "plain", microBatchSize });
    using networks = new Networks(model, "single"),
      learner = new Learner(networks, config, { name: "seven", loss: () => tf.scalar(7) });
    await networks.initialise(1);
    const { source } = await trainStep(learner, TOY_EXAMPLES, 0, { encoder: 0, decoder: 0 }, {});
    assertClose([source.loss - source.nll], [7], 1e-5);
  }
});

Deno.test("a network has other dropout as the peer than as the learner", async () => {
  using run = await started({ arm: "dropout-consistency" });
  const { source, subnetwork } = await run.step(TOY_EXAMPLES, 0, 0);
  assert.ok(Math.abs(source.kl / subnetwork.kl - 1) > 1e-3);
});

Deno.test("the sub-network is scored by itself wherever it is not the source", async () => {
  for (const [arm, differ] of [["scr", true], ["without-pruning", true], ["equal-steps", false]]) {
    using run = await started({ arm });
    assert.equal(run.networks.differ, differ, arm);
  }
});
