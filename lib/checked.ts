/** Public functions that the kit itself calls with wider objects. A user's call has its options checked here. */
import { configSchema, isOptionKey } from "./config/config.ts";
import { SHORTHANDS } from "./config/settings.ts";
import * as datasets from "./data/datasets.ts";
import type { Columns, FileOptions } from "./data/files/columns.ts";
import type { Callbacks, Dataset, Problem } from "./data/problem.ts";
import { CALLBACK_OPTIONS, checkOptions, type OptionKinds } from "./support/arguments.ts";
import * as backend from "./tensor/backend.ts";

function checkColumns(columns: Columns | undefined): void {
  checkOptions("columns", columns ?? undefined, {
    id: "text",
    text: "text",
    equation: "text",
    answer: "text",
  });
}

const CHOICE: OptionKinds<datasets.DatasetChoice> = {
  dataset: "text",
  extraDatasets: "a list",
  validation: "text",
  test: "text",
  fold: "a number",
  holdOutValidation: "true or false",
  dropOverlap: "true or false",
  columns: "an object",
  readingVersion: "a number",
};

/**
 * A dataset's splits, which are the same for every run. It also takes a run's settings, and reads those on data.
 *
 * ```ts
 * const { train, validation, test } = await loadDataset({ dataset: "bundled" });
 * ```
 */
export async function loadDataset(
  choice: datasets.DatasetChoice,
  callbacks: Callbacks = {},
): Promise<Dataset> {
  const settings = Object.fromEntries(
    [...SHORTHANDS, ...Object.keys(configSchema.shape), ...Object.keys(Object(choice)).filter(isOptionKey)]
      .map((name) => [name, "anything"]),
  );
  checkOptions<datasets.DatasetChoice>("loadDataset", choice, { ...settings, ...CHOICE });
  checkOptions("loadDataset", callbacks, CALLBACK_OPTIONS);
  checkColumns(choice?.columns);
  return await datasets.loadDataset(choice, callbacks);
}

/** Every record of a named dataset or of a file, rejected ones included, in no split. */
export async function loadProblems(nameOrFile: string, options: FileOptions = {}): Promise<Problem[]> {
  checkOptions("loadProblems", options, { columns: "an object", version: "a number", ...CALLBACK_OPTIONS });
  checkColumns(options.columns);
  return await datasets.loadProblems(nameOrFile, options);
}

/** Sets up and starts the backend, once. Training and solving do it by themselves. */
export async function startBackend(options: backend.BackendOptions = {}): Promise<backend.Backend> {
  checkOptions("startBackend", options, { threads: "a number", ...CALLBACK_OPTIONS });
  return await backend.startBackend(options);
}
