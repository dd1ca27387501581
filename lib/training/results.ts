/** What is measured and recorded when training ends. */
import { parameterCount } from "../model/model.ts";
import { DRAWN_OF_EACH } from "./bank.ts";
import { Interrupted } from "./errors.ts";
import { evaluatorOf } from "../solving/evaluation.ts";
import { overlapWarnings, withOverlap } from "../solving/overlap.ts";
import { writeResults } from "../store/folder.ts";
import { METHOD_REVISION } from "../config/identity.ts";
import { isOver, neverLearned, selectedEpoch } from "../store/progress.ts";
import { sparsityOf } from "../method/pruning.ts";
import type { Prediction, Run, RunRecord, Scores } from "../store/record.ts";
import type { RunRequest, TrainingState } from "./state.ts";

function sparsityWarnings(sparsity: Record<string, number>): string[] {
  const emptied = Object.keys(sparsity).filter((name) => sparsity[name] > 0.9);
  if (emptied.length === 0) return [];
  return [
    `Pruning drops over 90% of ${emptied.join(", ")}. A poor sub-network may show only that: ` +
    `try a lower rate, or the per-matrix threshold.`,
  ];
}

/** Scores the selected epoch's networks on every split, and writes the run's record. */
export async function finish(request: RunRequest, state: TrainingState): Promise<Run> {
  const { name, config, dataset, folder, signal } = request;
  const { trained, progress, examples, data } = state;
  const { history, environments = [] } = progress;
  const { model } = trained.networks;
  const start = performance.now();
  const isFinite = isOver(config, history);
  const verdicts = config.ranker ? 2 * DRAWN_OF_EACH : 0;
  // The margin loss asks only that the right symbol lead, so its likelihood says nothing of what was learned.
  const hasLearned = isFinite && (config.loss === "margin" || !neverLearned(history, examples, verdicts));

  const scores: Record<string, Scores> = {};
  const predictions: Record<string, Prediction[]> = {};
  const splits = { validation: dataset.validation, test: dataset.test, ...dataset.extraTests };
  const evaluate = evaluatorOf(trained, signal);
  for (const [split, problems] of Object.entries(splits)) {
    if (!isFinite || problems.length === 0) continue;
    request.onEvent?.({ kind: "status", message: `Scoring the ${split} split` });
    const evaluation = await evaluate(problems).catch((error) => {
      throw signal?.aborted ? new Interrupted(folder) : error;
    });
    scores[split] = withOverlap(evaluation, problems, trained.fingerprints).scores;
    predictions[split] = evaluation.predictions;
  }

  const sparsity = await sparsityOf(trained.networks.mask);
  const overlaps = Object.entries(scores).flatMap(([split, own]) =>
    overlapWarnings(own, `${split} problems`)
  );
  const warnings = [...sparsityWarnings(sparsity), ...new Set(overlaps)];
  if (!isFinite) warnings.push(`The run diverged: its loss was not finite in epoch ${history.length + 1}.`);
  else if (!hasLearned) {
    warnings.push("The run diverged: its loss ended less than 10% below that of guessing.");
  }
  for (const message of warnings) request.onEvent?.({ kind: "warning", message });

  const training = history.reduce((sum, { seconds }) => sum + seconds, progress.seconds);
  const record: RunRecord = {
    version: 3,
    name,
    ...trained.parent && { parent: trained.parent },
    methodRevision: METHOD_REVISION,
    config,
    status: hasLearned ? "ok" : "diverged",
    data,
    environment: environments.at(-1)!,
    ...environments.length > 1 && { earlierEnvironments: environments.slice(0, -1) },
    ..."revision" in model.encoder && { encoderRevision: model.encoder.revision },
    parameters: parameterCount(model),
    selectedEpoch: selectedEpoch(config, history),
    seconds: Number((training + (performance.now() - start) / 1000).toFixed(2)),
    sparsity,
    warnings,
    scores,
  };
  return await writeResults({ folder, record, history }, predictions);
}
