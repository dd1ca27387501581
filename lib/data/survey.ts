/** A dataset as the `data` command shows it: every record, and the splits that a run would make of them. */
import { InputError } from "../support/errors.ts";
import { DATASET_NAMES, loadDataset, loadProblems } from "./datasets.ts";
import type { FileOptions } from "./files/columns.ts";
import { EXTRA_TEST, splitFile } from "./files/split.ts";
import type { Problem } from "./problem.ts";
import { settleValidation } from "./splits.ts";

export interface Survey {
  /** Those of a named dataset are tagged with their split, so that an export of them keeps it. */
  readonly problems: readonly Problem[];
  /** Empty for a file that cannot be split. */
  readonly splits: Readonly<Record<string, readonly Problem[]>>;
}

function fileSplits(problems: readonly Problem[], file: string): Survey["splits"] {
  try {
    const parts = splitFile(problems, null, file, {});
    return { ...settleValidation(parts, true), test: parts.test, ...parts.extraTests };
  } catch (error) {
    if (error instanceof InputError) return {};
    throw error;
  }
}

export async function surveyDataset(nameOrFile: string, options: FileOptions = {}): Promise<Survey> {
  const problems = await loadProblems(nameOrFile, options);
  if (!DATASET_NAMES.includes(nameOrFile)) return { problems, splits: fileSplits(problems, nameOrFile) };
  const { train, validation, test, extraTests } = await loadDataset({ dataset: nameOrFile }, {
    onStatus: options.onStatus,
  });
  const tags = new Map<string, Record<string, string>>();
  for (const [split, members] of Object.entries({ train, validation, test })) {
    for (const { id } of members) tags.set(id, { split });
  }
  // A further test split has problems of its own, or is a part of `test`, which a tag of its name marks.
  for (const [name, members] of Object.entries(extraTests)) {
    for (const { id } of members) {
      tags.set(id, tags.has(id) ? { ...tags.get(id), [name]: "yes" } : { split: EXTRA_TEST + name });
    }
  }
  return {
    problems: problems.map((problem) => ({ ...problem, tags: { ...problem.tags, ...tags.get(problem.id) } })),
    splits: { train, validation, test, ...extraTests },
  };
}
