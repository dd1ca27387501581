import assert from "node:assert/strict";
import * as tf from "@tensorflow/tfjs";
import { startBackend } from "../tensor/backend.ts";
import { collect, gather } from "../tensor/ops/rows.ts";
import { upload } from "../tensor/tensors.ts";
import { assertClose } from "../tensor/testing.ts";
import { batchOf } from "./batch.ts";
import { TreeEquations } from "./decoders/tree/equations.ts";
import { exampleOf, isOperator } from "./example.ts";
import { decode, encode, layoutOf, logProbabilities } from "./model.ts";
import { NO_NOISE } from "./pass.ts";
import { TOY_EXAMPLES, TOY_MODELS } from "./testdata/toy.ts";
import { initialValues } from "./weights.ts";

await startBackend();

/** Random weights, large enough that the model has opinions. */
function weightsOf(model, seed = 1) {
  const entries = Object.entries(layoutOf(model))
    .map(([name, spec]) => [name, tf.tidy(() => upload(initialValues(name, spec, seed)).mul(3))]);
  const weights = new Map(entries);
  return (name) => weights.get(name);
}

/** The textbook recursion over one problem's tree: each node's log-probabilities, in pre-order. */
function nodeByNode(decoder, target) {
  const rows = [];
  function visit(g, tLeft) {
    const index = rows.length, nodes = [{ problem: 0, index, symbol: target[index][0] }];
    const q = tLeft ? decoder.rightGoal(tLeft, g, nodes) : decoder.leftGoal(g, nodes);
    const { c } = decoder.attend(q, nodes);
    rows.push(tf.logSoftmax(decoder.scores(q, c, nodes)).dataSync());
    if (!isOperator(nodes[0].symbol)) return collect([decoder.leaf(nodes[0])]);
    const [gLeft, gRight] = decoder.children(q, c, nodes);
    const left = visit(gLeft, null);
    return decoder.merge(left, visit(gRight, left), nodes);
  }
  visit(gather(decoder.roots, [0]), null);
  return rows;
}

/** Every tree of at most `nodes` nodes over these operands, in pre-order. */
function allTrees(nodes, operands) {
  const ofSize = (size) =>
    size === 1
      ? operands.map((symbol) => [symbol])
      : [0, 1, 2, 3, 4].flatMap((op) =>
        Array.from({ length: (size - 1) / 2 }, (_, i) => 2 * i + 1)
          .flatMap((left) =>
            ofSize(left).flatMap((l) => ofSize(size - 1 - left).map((r) => [op, ...l, ...r]))
          )
      );
  return Array.from({ length: (nodes + 1) / 2 }, (_, i) => ofSize(2 * i + 1)).flat();
}

for (const [name, model] of Object.entries(TOY_MODELS)) {
  const w = weightsOf(model);

  Deno.test(`${name}: level batching equals node-by-node decoding, with dropout too`, () => {
    for (const noise of [NO_NOISE, { encoder: 0.2, decoder: 0.3, seed: 5 }]) {
      tf.tidy(() => {
        const batched = logProbabilities(model, { w, batch: batchOf(TOY_EXAMPLES), noise }).arraySync();
        const alone = TOY_EXAMPLES.flatMap(({ target }, i) => {
          const pass = { w, batch: batchOf(TOY_EXAMPLES, i, i + 1), noise };
          return nodeByNode(
            new TreeEquations(model, pass, encode(model, pass)),
            target,
          );
        });
        assert.equal(batched.length, alone.length);
        alone.forEach((row, node) => {
          assertClose(batched[node].slice(0, row.length), row, 1e-4, `node ${node}`);
          assert.ok(batched[node].slice(row.length).every((logP) => Math.exp(logP) === 0));
        });
      });
    }
  });

  Deno.test(`${name}: a wide beam equals exhaustive search`, async () => {
    const example = TOY_EXAMPLES[0], trees = allTrees(5, [5, 6, 7]);
    const batch = batchOf(trees.map((tree) => ({ ...example, target: tree.map((symbol) => [symbol]) })));
    const logP = tf.tidy(() => logProbabilities(model, { w, batch, noise: NO_NOISE }).arraySync());
    let node = 0;
    const exhaustive = trees
      .map((symbols) => ({ symbols, logProbability: symbols.reduce((sum, s) => sum + logP[node++][s], 0) }))
      .sort((a, b) => b.logProbability - a.logProbability);

    const [found] = await decode(model, w, [example], { beamWidth: 5000, maxNodes: 5, top: 5000 });
    assert.equal(found.length, 3 + 5 * 9 + 2 * 25 * 27);
    const scores = new Map(exhaustive.map((tree) => [String(tree.symbols), tree.logProbability]));
    const logProbabilitiesOf = (list) => list.map((tree) => tree.logProbability);
    assertClose(logProbabilitiesOf(found), found.map((tree) => scores.get(String(tree.symbols))), 1e-4);
    // With fewer wanted, hypotheses are dropped early. That must not lose a better tree.
    const [best] = await decode(model, w, [example], { beamWidth: 5000, maxNodes: 5, top: 7 });
    assertClose(logProbabilitiesOf(best), logProbabilitiesOf(exhaustive.slice(0, 7)), 1e-4);
    assert.deepEqual(best[0].symbols, exhaustive[0].symbols);
  });

  Deno.test(`${name}: the beam's result does not depend on the batch, and it leaks nothing`, async () => {
    const before = tf.memory().numTensors, options = { beamWidth: 3, maxNodes: 9, top: 3 };
    const together = await decode(model, w, TOY_EXAMPLES, options);
    for (const [i, example] of TOY_EXAMPLES.entries()) {
      const [alone] = await decode(model, w, [example], options);
      assert.deepEqual(alone.map((tree) => tree.symbols), together[i].map((tree) => tree.symbols));
    }
    assert.equal(tf.memory().numTensors, before);
  });
}

Deno.test("a network that only wants operators still gives a complete tree within the limit", async () => {
  const model = TOY_MODELS.recurrent, usual = weightsOf(model), eager = tf.fill([5], 100);
  const w = (name) => name === "decoder.operators.bias" ? eager : usual(name);
  for (const [maxNodes, size] of [[1, 1], [2, 1], [9, 9], [50, 49]]) {
    for (const [{ symbols }] of await decode(model, w, TOY_EXAMPLES, { beamWidth: 2, maxNodes })) {
      assert.deepEqual([symbols.length, symbols.filter(isOperator).length], [size, (size - 1) / 2]);
    }
  }
});

Deno.test("a quantity's token is its rank by value, its position, or one for all", () => {
  const rows = (values, embedding) =>
    exampleOf({ quantities: values.map((value) => ({ value })) }, { encode: () => [] }, embedding)
      .quantityRows;
  assert.deepEqual(rows([100, 0.5, 9, 100], "rank"), [2, 0, 1, 2]);
  assert.deepEqual(rows([100, 0.5, 9, 100], "position"), [0, 1, 2, 3]);
  assert.deepEqual(rows([100, 0.5, 9, 100], "none"), [0, 0, 0, 0]);
  assert.deepEqual(rows([...Array(34).keys()], "rank").slice(30), [30, 31, 31, 31]);
});
