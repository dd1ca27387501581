import { join } from "node:path";
import { InputError } from "../support/errors.ts";
import { removeDrafts } from "../support/files.ts";
import { tryLock } from "../support/lock.ts";
import { codeVersion } from "../support/version.ts";
import { startBackend } from "../tensor/backend.ts";
import { RunInUse } from "./errors.ts";
import { callbacksOf, type TrainOptions } from "./events.ts";
import { checkFolder, readRun } from "../store/folder.ts";
import { noteEnvironment } from "../store/progress.ts";
import type { Run } from "../store/record.ts";
import { finish } from "./results.ts";
import { openTraining, otherRunError, type RunRequest, trainAndSave } from "./state.ts";
import type { Settings } from "../config/settings.ts";
import { checkObject } from "../support/arguments.ts";
import { stoppable } from "../support/cell.ts";
import { loadIdea } from "./idea_file.ts";
import { configOf, placeRun } from "./request.ts";

async function finishedRun({ name, config, folder }: RunRequest): Promise<Run | null> {
  await checkFolder(folder, config);
  const run = await readRun(folder);
  if (run && run.record.name !== name) throw otherRunError(folder);
  return run;
}

/**
 * Trains and scores one run. A finished run is returned as it is, and a stopped one resumes.
 * Divergence is a result, in `record.status`, and not an error.
 *
 * ```ts
 * const { record } = await train({ preset: "smoke", arm: "plain" }, { out: await Deno.makeTempDir() });
 * console.log(record.scores.test.source.answerAccuracy);
 * ```
 */
export async function train(settings: Settings = {}, options: TrainOptions = {}): Promise<Run> {
  checkObject("train", options, 'settings and then options, such as { out: "my-run" }');
  using stop = stoppable(options.signal);
  const config = await configOf(settings, options.idea);
  const placed = {
    ...options,
    signal: stop.signal,
    config,
    ...await placeRun(config, options, callbacksOf(options)),
    idea: undefined,
  };
  const earlier = await finishedRun(placed);
  if (earlier) return earlier;

  const idea = config.ideaFile ? (await loadIdea(config.ideaFile)).idea : options.idea;
  if (typeof idea === "string" || config.idea !== null && !idea) {
    throw new InputError(
      `These settings need the functions of the idea "${config.idea}". Pass them to train(), or their file to --idea.`,
    );
  }
  const request = { ...placed, idea };
  using resources = new DisposableStack();
  if (!resources.use(await tryLock(join(request.folder, ".lock")))) throw new RunInUse(request.folder);
  const meanwhile = await finishedRun(request);
  if (meanwhile) return meanwhile;
  await removeDrafts(request.folder);

  const { backend, device, card, kernels, precision, threads } = await startBackend(callbacksOf(options));
  const environment = {
    backend,
    device,
    ...card && { card },
    kernels,
    precision,
    threads,
    codeVersion: await codeVersion(),
  };
  const state = await openTraining(request, resources);
  noteEnvironment(state.progress, environment);
  await trainAndSave(request, state);
  state.learner[Symbol.dispose]();
  return await finish(request, state);
}
