import { join } from "node:path";
import { InputError } from "../support/errors.ts";
import { tryLock } from "../support/lock.ts";
import { codeVersion } from "../support/version.ts";
import { startBackend } from "../tensor/backend.ts";
import { Interrupted, RunInUse } from "./errors.ts";
import { callbacksOf, type TrainEvent, type TrainOptions } from "./events.ts";
import { checkFolder, readRun } from "../store/folder.ts";
import { isOver, noteEnvironment } from "../store/progress.ts";
import type { Run } from "../store/record.ts";
import { finish } from "./results.ts";
import { openTraining, otherRunError, type RunRequest, trainAndSave } from "./state.ts";
import type { Settings } from "../config/settings.ts";
import type { Config } from "../config/config.ts";
import { checkOptions } from "../support/arguments.ts";
import { stoppable } from "../support/cell.ts";
import { RunFinder } from "./finder.ts";
import { loadIdea } from "./idea_file.ts";
import { noteTraining } from "./idea_object.ts";
import { configOf } from "./request.ts";
import type { Place } from "./stored_runs.ts";
import { teacherConfig, teacherFolder } from "./teacher.ts";
import { decoderOf } from "../model/model.ts";
import { openModel } from "../store/locate.ts";

async function finishedRun({ name, config, folder }: RunRequest): Promise<Run | null> {
  await checkFolder(folder, config);
  const run = await readRun(folder);
  if (run && run.record.name !== name) throw otherRunError(folder);
  return run;
}

/** Trains the run's teacher, or resumes it, or opens it if it has finished. Null if its loss was not finite. */
async function trainTeacher(
  { config, folder, signal, onEvent, saveEverySeconds }: RunRequest,
): Promise<Awaited<ReturnType<typeof openModel>> | null> {
  function report(event: TrainEvent): void {
    if (event.kind !== "start" && event.kind !== "epoch") return;
    const done = event.kind === "epoch" ? `: ${event.record.epoch} of ${config.epochs} epochs done` : "";
    onEvent?.({ kind: "status", message: `Training the teacher first${done}`, isTraining: true });
  }
  const out = teacherFolder(folder);
  const { record, history } = await trainIn({ out }, teacherConfig(config), {
    signal,
    onEvent: report,
    saveEverySeconds,
  }).catch(
    (error) => {
      throw error instanceof Interrupted ? new Interrupted(folder) : error;
    },
  );
  if (record.status === "diverged") onEvent?.({ kind: "warning", message: "The teacher diverged." });
  return isOver(config, history) ? await openModel(out) : null;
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
  checkOptions("train", options, {
    out: "text",
    idea: "anything",
    signal: "an object",
    onEvent: "a function",
    saveEverySeconds: "a number",
  });
  const { out } = options;
  const place = typeof out === "string" ? { out } : { runs: join("results", "runs") };
  return await trainIn(place, await configOf(settings, options.idea), options);
}

/** `train`, for a config that `configOf` gave. */
export async function trainIn(place: Place, asked: Config, options: Omit<TrainOptions, "out">): Promise<Run> {
  using stop = stoppable(options.signal);
  const found = (await new RunFinder(place, callbacksOf(options)).find(asked))!;
  const { config } = found;
  const placed = { ...options, signal: stop.signal, ...found, idea: undefined };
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
  try {
    const state = await openTraining(request, resources);
    noteEnvironment(state.progress, environment);
    const isTaught = decoderOf(state.trained.networks.model).needsTeacher &&
      !isOver(config, state.progress.history);
    const teacher = isTaught ? resources.use(await trainTeacher(request)) : undefined;
    // With no teacher to learn from, the run ends untrained, and so counts as diverged too.
    if (teacher !== null) await trainAndSave(request, { ...state, teacher });
    state.learner[Symbol.dispose]();
    if (teacher) await Deno.remove(teacherFolder(request.folder), { recursive: true });
    return await finish(request, state);
  } finally {
    if (idea && !config.ideaFile && asked.ideaSource) await noteTraining(idea, asked.ideaSource);
  }
}
