// Results that no model produced, with outcomes that a test chooses.
import { join } from "node:path";
import { writeConfig, writeResults } from "../../store/folder.ts";
import { METHOD_REVISION, runName } from "../../config/identity.ts";
import { resolveConfig } from "../../config/settings.ts";
import { writeProbes } from "../../store/probes.ts";

/** By default the first 60 of each split's 100 problems are right. `probe` gives a problem's probed fields. */
export function madeUp(settings, options = {}) {
  const config = resolveConfig({ preset: "tiny", dataset: "bundled", ...settings });
  const {
    right = ({ i }) => i < 60,
    problems = 100,
    splits = ["validation", "test"],
    data = "d1",
    revision = METHOD_REVISION,
    status = "ok",
    probe = () => ({}),
  } = options;
  const fingerprint = `${data} ${config.dataset} ${config.fold}`;
  const networks = config.variant === "single" ? ["source"] : ["source", "subnetwork"];
  const range = Array.from({ length: problems }, (_, i) => i);
  const bySplit = (of) => Object.fromEntries(splits.map((split) => [split, of(split)]));

  const predictions = bySplit((split) =>
    networks.flatMap((network) =>
      range.map((i) => {
        const correct = right({ i, split, network });
        const answer = correct ? 1 : 2;
        return {
          id: `${split}-${i}`,
          network,
          expression: `${answer}`,
          answer,
          correct,
          probability: null,
          sameEquation: correct && i % 2 === 0,
        };
      })
    )
  );
  const accuracy = (split, network) => {
    const answerAccuracy = 100 * range.filter((i) => right({ i, split, network })).length / problems;
    const interval = [0, 100];
    return networks.includes(network)
      ? { answerAccuracy, answerInterval: interval, equationAccuracy: 0, equationInterval: interval }
      : null;
  };
  const match = (split, i, network) =>
    networks.includes(network) ? right({ i, split, network }) ? "same" : "wrong" : null;
  const probes = {
    corpus: data,
    shortcut: "planted",
    splits: bySplit((split) =>
      range.map((i) => ({
        id: `${split}-${i}`,
        size: 3,
        shapeShare: 0.5,
        wordingSeen: false,
        breaksShortcut: false,
        divergence: i,
        source: match(split, i, "source"),
        subnetwork: match(split, i, "subnetwork"),
        sourceBlind: null,
        subnetworkBlind: null,
        sourceWith1: null,
        subnetworkWith1: null,
        sourceWith4: null,
        subnetworkWith4: null,
        gold: null,
        ...probe({ i, split }),
      }))
    ),
  };
  const record = {
    version: 1,
    name: runName(config, `${fingerprint} ${revision}`),
    methodRevision: revision,
    config,
    status,
    data: {
      name: config.dataset,
      fingerprint,
      languages: ["en"],
      reading: "test",
      trained: 500,
      rejected: 0,
      inexpressible: 0,
      constants: [],
    },
    environment: { backend: "tensorflow", device: "cpu", kernels: true, threads: 1, codeVersion: "0" },
    parameters: 1,
    seconds: 10,
    sparsity: {},
    warnings: [],
    scores: bySplit((split) => ({
      problems,
      source: accuracy(split, "source"),
      subnetwork: accuracy(split, "subnetwork"),
    })),
  };
  const history = [1, 2].map((epoch) => {
    const figures = { source: config.seed / epoch, subnetwork: null };
    return {
      epoch,
      loss: 1,
      nll: figures,
      kl: null,
      learningRate: 0,
      seconds: 5,
      validation: figures,
      batchLosses: [],
    };
  });
  return { folder: "", record, history, predictions, probes };
}

/** Writes the results into `out/runs`, as training would but with no checkpoints. Their records gain checksums. */
export async function store(results, out) {
  for (const result of results) {
    const folder = join(out, "runs", result.record.name);
    await writeConfig(folder, result.record.config);
    result.record = (await writeResults({ ...result, folder }, result.predictions)).record;
    await writeProbes(folder, result.probes);
  }
}

export function scratch() {
  const path = Deno.makeTempDirSync();
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}
