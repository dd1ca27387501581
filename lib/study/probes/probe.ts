/** Runs the probes, which need the problems' texts and the model, and stores what tables need of them. */
import { loadProblems } from "../../data/datasets.ts";
import type { Problem } from "../../data/problem.ts";
import { fingerprintOf } from "../../data/splits.ts";
import { InputError } from "../../support/errors.ts";
import { Random } from "../../support/random.ts";
import { readPredictions, readRun } from "../../store/folder.ts";
import type { NetworkName } from "../../method/networks.ts";
import type { Prediction } from "../../store/record.ts";
import type { Solver } from "../../solving/solver.ts";
import { loadSplits } from "../../training/splits.ts";
import type { Notices } from "../results.ts";
import { type Familiarity, familiarityFrom } from "./familiarity.ts";
import { type Match, type ProbedProblem, type Probes, readProbes, writeProbes } from "./file.ts";
import { matchOf } from "./match.ts";
import { withoutQuestion } from "./question.ts";

/** The training problems whose divergence is measured: the same ones for every seed. */
const TRAINING_SAMPLE = 1000;

function lookUp(
  predictions: readonly Prediction[],
): (network: NetworkName, id: string) => Prediction | undefined {
  const all = new Map(
    predictions.map((prediction) => [`${prediction.network} ${prediction.id}`, prediction]),
  );
  return (network, id) => all.get(`${network} ${id}`);
}

async function probeSplit(
  solver: Solver,
  familiarity: Familiarity,
  problems: readonly Problem[],
  predictions: readonly Prediction[],
): Promise<ProbedProblem[]> {
  const divergences = await solver.divergence(problems);
  const cut = predictions.length > 0 ? problems.flatMap((problem) => withoutQuestion(problem) ?? []) : [];
  const [seeing, blind] = [predictions, cut.length > 0 ? (await solver.evaluate(cut)).predictions : []].map(
    lookUp,
  );
  return problems.map((problem, i) => {
    const match = (network: NetworkName): Match | null => {
      const prediction = seeing(network, problem.id);
      return prediction ? matchOf(prediction, problem) : null;
    };
    return {
      id: problem.id,
      ...familiarity.of(problem),
      divergence: Number.isFinite(divergences[i]) ? Number(divergences[i]!.toPrecision(4)) : null,
      source: match("source"),
      subnetwork: match("subnetwork"),
      sourceBlind: blind("source", problem.id)?.correct ?? null,
      subnetworkBlind: blind("subnetwork", problem.id)?.correct ?? null,
    };
  });
}

/**
 * Probes the finished run in `folder` and stores the findings beside its record, or returns those already
 * there. Plans do this for each of their runs. A run whose loss was not finite has no split to probe.
 */
export async function probeRun(folder: string, notices: Notices = {}): Promise<Probes> {
  const stored = await readProbes(folder);
  if (stored) return stored;
  const { record } = await readRun(folder) ?? {};
  if (!record) throw new InputError(`There is no finished run in ${folder}. Finish training it first.`);

  const { config } = record;
  const data = await loadSplits(config, { onStatus: notices.onStatus });
  if (data.fingerprint !== record.data.fingerprint) {
    throw new InputError(
      `${config.dataset} has changed since ${folder} was trained. Restore it, or train again.`,
    );
  }
  const familiarity = familiarityFrom(data.train);
  const corpus = fingerprintOf({ all: await loadProblems(config.dataset, { columns: config.columns }) });
  const probes: Probes = { corpus, shortcut: familiarity.shortcut, splits: {} };

  if (record.scores.test) {
    using solver = await (await import("../../solving/solver.ts")).loadSolver(folder, notices);
    const predictions = await readPredictions(folder);
    const train = new Random("probe").shuffled(data.train).slice(0, TRAINING_SAMPLE);
    for (const [split, problems] of Object.entries({ train, test: data.test, ...data.extraTests })) {
      notices.onStatus?.(`Probing the ${split} split`);
      probes.splits[split] = await probeSplit(solver, familiarity, problems, predictions[split] ?? []);
    }
  }
  await writeProbes(folder, probes);
  return probes;
}
