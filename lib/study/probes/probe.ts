/** Runs the probes, which need the problems' texts and the model, and stores what tables need of them. */
import { loadProblems } from "../../data/datasets.ts";
import type { Problem } from "../../data/problem.ts";
import { fingerprintOf } from "../../data/splits.ts";
import { CALLBACK_OPTIONS, checkOptions } from "../../support/arguments.ts";
import { InputError } from "../../support/errors.ts";
import { Random } from "../../support/random.ts";
import { hasSameIds, readPredictions, readRun } from "../../store/folder.ts";
import type { NetworkName } from "../../method/networks.ts";
import type { Prediction } from "../../store/record.ts";
import { withProbeSentences } from "../../data/distractors/probe.ts";
import { printExpression } from "../../expression/print.ts";
import { evaluate } from "../../solving/evaluation.ts";
import { divergenceOf } from "../../solving/inspection.ts";
import type { TrainedModel } from "../../store/checkpoint.ts";
import { openModel } from "../../store/locate.ts";
import { pathOf, type RunPath } from "../../store/run_path.ts";
import { loadSplits } from "../../config/splits.ts";
import type { Notices } from "../results.ts";
import { type Familiarity, familiarityFrom } from "./familiarity.ts";
import { type Match, type ProbedProblem, type Probes, readProbes, writeProbes } from "../../store/probes.ts";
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
  trained: TrainedModel,
  familiarity: Familiarity,
  problems: readonly Problem[],
  predictions: readonly Prediction[],
): Promise<ProbedProblem[]> {
  const divergences = await divergenceOf(trained, problems);
  const answersTo = async (changed: readonly Problem[]): Promise<ReturnType<typeof lookUp>> =>
    lookUp(
      predictions.length > 0 && changed.length > 0 ? (await evaluate(trained, changed)).predictions : [],
    );
  const seeing = lookUp(predictions);
  const blind = await answersTo(problems.flatMap((problem) => withoutQuestion(problem) ?? []));
  const with1 = await answersTo(problems.map((problem) => withProbeSentences(problem, 1)));
  const with4 = await answersTo(problems.map((problem) => withProbeSentences(problem, 4)));
  return problems.map((problem, i) => {
    const match = (network: NetworkName): Match | null => {
      const prediction = seeing(network, problem.id);
      return prediction ? matchOf(prediction, problem) : null;
    };
    const [source, subnetwork] = [match("source"), match("subnetwork")];
    return {
      id: problem.id,
      ...familiarity.of(problem),
      divergence: Number.isFinite(divergences[i]) ? Number(divergences[i]!.toPrecision(4)) : null,
      source,
      subnetwork,
      sourceBlind: blind("source", problem.id)?.correct ?? null,
      subnetworkBlind: blind("subnetwork", problem.id)?.correct ?? null,
      sourceWith1: with1("source", problem.id)?.correct ?? null,
      subnetworkWith1: with1("subnetwork", problem.id)?.correct ?? null,
      sourceWith4: with4("source", problem.id)?.correct ?? null,
      subnetworkWith4: with4("subnetwork", problem.id)?.correct ?? null,
      gold: [source, subnetwork].includes("equivalent") ? printExpression(problem.expression!) : null,
    };
  });
}

/**
 * Probes the finished run and stores the findings beside its record, or returns those already
 * there. Plans do this for each of their runs. A run whose loss was not finite has no split to probe.
 */
export async function probeRun(run: RunPath, notices: Notices = {}): Promise<Probes> {
  checkOptions("probeRun", notices, CALLBACK_OPTIONS);
  const folder = pathOf(run);
  const stored = await readProbes(folder);
  if (stored) return stored;
  const { record } = await readRun(folder) ?? {};
  if (!record) throw new InputError(`There is no finished run in ${folder}. Finish training it first.`);

  const { config } = record;
  const data = await loadSplits(
    config,
    { onStatus: notices.onStatus },
    (found) => found === record.data.fingerprint,
  );
  if (data.fingerprint !== record.data.fingerprint || !await hasSameIds(folder, data)) {
    throw new InputError(
      `${config.dataset} has changed since ${folder} was trained. Restore it, or train again.`,
    );
  }
  const familiarity = familiarityFrom(data.train);
  const corpus = fingerprintOf({ all: await loadProblems(config.dataset, { columns: config.columns }) });
  const probes: Probes = { corpus, shortcut: familiarity.shortcut, splits: {} };

  if (record.scores.test) {
    using trained = await openModel(folder, notices);
    const predictions = await readPredictions(folder);
    const train = new Random("probe").shuffled(data.train).slice(0, TRAINING_SAMPLE);
    for (const [split, problems] of Object.entries({ train, test: data.test, ...data.extraTests })) {
      notices.onStatus?.(`Probing the ${split} split`);
      probes.splits[split] = await probeSplit(trained, familiarity, problems, predictions[split] ?? []);
    }
  }
  await writeProbes(folder, probes);
  return probes;
}
