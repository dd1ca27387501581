/** The training step against an independent PyTorch version of the model: testdata/pytorch/generate.py. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { readStatement } from "../data/statement.ts";
import type { Expression, Operator } from "../expression/tree.ts";
import { type LabelledExample, taughtSymbols } from "../model/example.ts";
import { blocksOf, decoderOf, layoutOf, loadParts, type Model, readExample } from "../model/model.ts";
import { architectureOf } from "../model/encoders/pretrained/architecture.ts";
import { spelledOut } from "../model/stack.ts";
import type { Tokenizer } from "../model/tokenizer.ts";
import { Vocabulary } from "../model/vocabulary.ts";
import { labelledExampleFor } from "../solving/predict.ts";
import type { TrainedModel } from "../store/checkpoint.ts";
import { startBackend } from "../tensor/backend.ts";
import { type HostTensor, openSafetensors, type WeightFile } from "../tensor/files/safetensors.ts";
import { put, type Tensors, upload } from "../tensor/tensors.ts";
import { assertClose } from "../tensor/testing.ts";
import type { Config } from "../config/config.ts";
import { Learner } from "../method/learner.ts";
import { Networks } from "../method/networks.ts";
import type { NetworkName } from "../method/networks.ts";
import { resolveInPlan } from "../config/settings.ts";
import { trainStep } from "../method/step.ts";
import { teacherConfig, withTeacher } from "./teacher.ts";

await startBackend();

type Prefix = (Operator | number)[];

interface Case {
  config: Partial<Config>;
  hubConfig: object | null;
  vocabulary: number;
  constants: number[];
  problems: {
    text?: string;
    tokens: number[];
    values: number[];
    forms?: number[];
    prefix: Prefix;
    judged: [Prefix, boolean][];
  }[];
  words: string[];
  epochs: { rate: number; batches: number[][] }[];
  losses: Record<NetworkName, { loss: number; likelihood: number; kl: number; nodes: number }>[];
}

function modelOf({ hubConfig, vocabulary, constants }: Case, config: Config): Model {
  const encoder = hubConfig
    ? { ...architectureOf(hubConfig, "the fixture"), adapterRank: config.adapterRank ?? undefined }
    : { modelType: "recurrent" as const, vocabulary, width: config.embeddingSize, layers: config.layers };
  return { ...config, encoder, blocks: spelledOut(config).blocks, constants };
}

function tree(items: Prefix, item = items.shift()!): Expression {
  return typeof item === "number" ? item : { op: item, left: tree(items), right: tree(items) };
}

/** PyTorch was given values, their forms and an expression. Ranks and right symbols are each side's own work. */
function labelled(
  { tokens, values, forms, prefix, judged }: Case["problems"][0],
  model: Model,
  words: string[],
): LabelledExample {
  const quantities = values.map((value) => ({ text: "", value, start: 0, end: 0 }));
  const problem = { id: "", text: "", quantities, answer: null, rejection: null };
  const targetOf = (items: Prefix) =>
    decoderOf(model).symbols.target({ ...problem, expression: tree([...items]) }, model.constants)!;
  const tokenizer = { encode: () => tokens, piece: (id: number) => words[id] } as unknown as Tokenizer;
  return {
    ...readExample(model, tokenizer, problem),
    quantityForms: forms,
    target: targetOf(prefix),
    judged: model.ranker
      ? judged.map(([items, isRight]) => ({ symbols: taughtSymbols(targetOf(items)), isRight }))
      : [],
  };
}

async function readGroup(file: WeightFile, group: string): Promise<Map<string, HostTensor>> {
  const tensors = new Map<string, HostTensor>();
  for (const name of file.shapes.keys()) {
    if (name.startsWith(`${group}/`)) tensors.set(name.slice(group.length + 1), await file.read(name));
  }
  return tensors;
}

async function loadWeights(networks: Networks, owner: NetworkName, file: WeightFile, group: string) {
  const weights = await readGroup(file, group);
  for (const [name, { shape }] of Object.entries(layoutOf(networks.model))) {
    assert.deepEqual(weights.get(name)?.shape, shape, name);
    put(networks.weights[owner], name, upload(weights.get(name)!));
  }
}

/**
 * The model and its examples, where the case has texts. PyTorch was given each text's words and their parts of speech.
 * The kit has only the text, so its tagger, its graphs and its teacher's distributions are under test too.
 */
async function fromTexts(expected: Case, config: Config, file: WeightFile) {
  const tokenizer = new Vocabulary(expected.words), bare = modelOf(expected, config);
  const problems = expected.problems.map(({ text, prefix }) => (
    { ...readStatement(text!), id: "", expression: tree([...prefix]), answer: null, rejection: null }
  ));
  await loadParts(bare);
  const parts = blocksOf(bare).map((block) => [block.name, { data: block.prepare?.(problems, tokenizer) }]);
  const model = { ...bare, parts: Object.fromEntries(parts) };
  const trained = (networks: Pick<Networks, "model">) =>
    ({ networks, tokenizer, config }) as unknown as TrainedModel;
  const examples = problems.map((problem) => labelledExampleFor(trained({ model }), problem)!);
  if (!decoderOf(model).needsTeacher) return { model, examples };
  using teacher = new Networks(modelOf(expected, teacherConfig(config)), "single");
  await loadWeights(teacher, "source", file, "teacher");
  return { model, examples: await withTeacher(trained(teacher), examples, model.constants) };
}

function fromTokens(expected: Case, config: Config) {
  const model = modelOf(expected, config);
  return { model, examples: expected.problems.map((problem) => labelled(problem, model, expected.words)) };
}

function download(tensors: Tensors): Map<string, HostTensor> {
  return new Map([...tensors].map(([name, x]) => [name, { shape: x.shape, data: x.dataSync().slice() }]));
}

function assertSame(
  ours: Map<string, HostTensor>,
  theirs: Map<string, HostTensor>,
  tolerance: number,
  what: string,
) {
  assert.deepEqual([...ours.keys()].sort(), [...theirs.keys()].sort(), what);
  for (const [name, { shape, data }] of theirs) {
    assert.deepEqual(ours.get(name)!.shape, shape, `${what} ${name}`);
    assertClose(ours.get(name)!.data, data, tolerance, `${what} ${name}`);
  }
}

/** The gradients that the first optimiser step is given, once it has been taken. */
function watchFirstStep(learner: Learner): Map<string, HostTensor> {
  const gradients = new Map<string, HostTensor>();
  for (const optimizer of new Set(Object.values(learner.optimizers))) {
    const step = optimizer.step.bind(optimizer);
    optimizer.step = (backward) =>
      step((update) =>
        backward((name, gradient, rate) => {
          if (!gradients.has(name)) gradients.set(name, download(new Map([[name, gradient]])).get(name)!);
          update(name, gradient, rate);
        })
      );
  }
  return gradients;
}

/** Blanks the weights whose gradient is only rounding error, which the fixture marks. All belong to attention's keys. */
function blankUnsteady(ours: Map<string, HostTensor>, theirs: Map<string, HostTensor>) {
  for (const [name, { shape, data }] of theirs) {
    data.forEach((value, i) => {
      if (!Number.isNaN(value)) return;
      assert.ok(name.includes(".qkv.") && Math.floor(3 * i / shape.at(-1)!) % 3 === 1, `${name}[${i}]`);
      data[i] = ours.get(name)!.data[i] = 0;
    });
  }
}

const CASES = [
  ["recurrent-scr", null],
  ["recurrent-scr", 2],
  ["recurrent-separate", null],
  ["recurrent-single", null],
  ["transformer-scr", null],
  ["transformer-released", null],
  ["transformer-released", 2],
  ["recurrent-forms", null],
  ["adapter-scr", null],
  ["adapter-scr", 2],
  ["adapter-single", null],
  ["adapter-released", null],
  ["graph", null],
  ["graph", 2],
  ["deductive", null],
  ["deductive", 2],
  ["deductive-margin", null],
  ["sequence", null],
  ["sequence", 2],
  ["ranker", null],
  ["ranker", 2],
  ["stack-decoder", null],
  ["tree-decoder", null],
  ["ka-s2t", null],
  ["tsn-md", null],
  ["ns-solver", null],
  ["ape", null],
  ["multi-ed", null],
  ["nums2t", null],
  ["ns-solver", 5],
  ["tsn-md", 5],
  // In parts of 1, one pass has no quantity at all.
  ["ape", 1],
  ["multi-ed", 1],
  ["nums2t", 1],
] as const;

for (const [name, microBatchSize] of CASES) {
  const title = microBatchSize ? `${name}, in parts of ${microBatchSize}` : name;
  Deno.test(`${title}: losses, gradients, masks and weights are PyTorch's`, async () => {
    using file = await openSafetensors(
      join(import.meta.dirname!, "testdata", "pytorch", `${name}.safetensors`),
    );
    const expected: Case = JSON.parse(file.metadata.case);
    const pretrained = expected.hubConfig && { encoder: "the/fixture" };
    const config = resolveInPlan({ preset: "smoke", ...pretrained, ...expected.config, microBatchSize });
    const { model, examples } = await (expected.problems[0].text ? fromTexts : fromTokens)(
      expected,
      config,
      file,
    );
    using networks = new Networks(model, config.variant);
    for (const owner of networks.owners) await loadWeights(networks, owner, file, `initial/${owner}`);
    using learner = new Learner(networks, config);
    const gradients = watchFirstStep(learner);

    let number = 0;
    for (const [epoch, { rate, batches }] of expected.epochs.entries()) {
      if (epoch === 0 || config.variant !== "released") {
        await learner.prune();
        assertSame(download(networks.mask), await readGroup(file, `mask${epoch}`), 0, `mask ${epoch} of`);
      }
      const rates = { encoder: rate * config.learningRate, decoder: rate * config.learningRate };
      for (const batch of batches) {
        const losses = await trainStep(learner, batch.map((i) => examples[i]), number, rates);
        for (const network of networks.names) {
          const ours = losses[network]!, { loss, likelihood, kl, nodes } = expected.losses[number][network];
          const what = `the ${network}'s losses on batch ${number}`;
          assertClose(
            [ours.loss, ours.nll, ours.kl ?? 0],
            [loss, likelihood / nodes, kl / nodes],
            1e-5,
            what,
          );
        }
        if (number++ === 0) assertSame(gradients, await readGroup(file, "gradient"), 1e-5, "the gradient of");
      }
    }
    // Some cases take one batch, and keep no final weights.
    for (const owner of expected.epochs.length > 1 ? networks.owners : []) {
      const [ours, theirs] = [download(networks.weights[owner]), await readGroup(file, `final/${owner}`)];
      blankUnsteady(ours, theirs);
      // Adam scales a small gradient's rounding error up, and each backend sums in its own order.
      assertSame(ours, theirs, 5e-5, `the ${owner}'s`);
    }
  });
}
