/** What one step trains on: its share of the examples, as the settings and the idea change them. */
import { withRelatedSentences } from "../data/distractors/related.ts";
import { withTrainingSentences } from "../data/distractors/training.ts";
import type { Problem } from "../data/problem.ts";
import { checkProblems } from "../data/statement.ts";
import type { LabelledExample } from "../model/example.ts";
import { labelledExampleFor } from "../solving/predict.ts";
import { InputError } from "../support/errors.ts";
import { Random } from "../support/random.ts";
import { tidyAsync } from "../tensor/tensors.ts";
import { trainsRanker, withJudged } from "./bank.ts";
import { contextOf } from "./idea_context.ts";
import { withGuidance } from "./idea_teachers.ts";
import type { TrainingState } from "./state.ts";
import { withTeacher } from "./teacher.ts";

const SENTENCES = { relatedDistractors: withRelatedSentences, distractors: withTrainingSentences } as const;

function withDistractors(
  setting: keyof typeof SENTENCES,
  state: TrainingState,
  batch: readonly LabelledExample[],
  step: number,
): LabelledExample[] {
  const { trained, examples } = state;
  const { seed, [setting]: share, maxTokens } = trained.config;
  if (share === 0) return [...batch];
  const random = new Random(seed, setting, step);
  const others = Array.from({ length: 4 * batch.length }, () => random.pick(examples).problem!);
  return batch.map((example) => {
    if (random.uniform() >= share) return example;
    const longer = labelledExampleFor(trained, SENTENCES[setting](example.problem!, others, random));
    return longer && longer.tokens.length <= maxTokens ? longer : example;
  });
}

function ideaExamples(
  { trained }: TrainingState,
  problems: readonly (Problem & { weight?: number })[],
): LabelledExample[] {
  const hook = `The batch of "${trained.config.idea}"`;
  checkProblems(hook, problems);
  if (problems.length === 0) {
    throw new InputError(`${hook} is empty. To leave a problem out, give it the weight 0.`);
  }
  return problems.map(({ weight = 1, ...problem }) => {
    const example = labelledExampleFor(trained, problem);
    if (example && Number.isFinite(weight)) return { ...example, weight };
    const fault = example ? `the weight ${weight}` : "a text or an expression that the model cannot take";
    throw new InputError(`${hook} gives problem ${problem.id} ${fault}.`);
  });
}

/** `epoch` and `step` count from 0. */
export async function batchAt(
  state: TrainingState,
  indices: readonly number[],
  epoch: number,
  step: number,
): Promise<LabelledExample[]> {
  const { networks, config, idea, microBatchSize } = state.learner;
  let batch = indices.map((i) => state.examples[i]);
  batch = withDistractors("relatedDistractors", state, batch, step);
  batch = withDistractors("distractors", state, batch, step);
  if (idea?.batch) {
    const context = {
      ...contextOf(state, epoch, step),
      step,
      problems: batch.map(({ problem }) => problem!),
    };
    batch = ideaExamples(state, await tidyAsync(() => idea.batch!(context)));
  }
  if (state.teacher) batch = await withTeacher(state.teacher, batch, networks.model.constants);
  if (state.ideaTeachers.size > 0) {
    batch = await withGuidance(state.ideaTeachers, networks.model, batch, microBatchSize);
  }
  return trainsRanker(config, epoch) ? await withJudged(networks, config, batch, step) : batch;
}
