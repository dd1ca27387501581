/** The published datasets: their files and their splits. */
import { readProblems } from "../files/read.ts";
import type { Callbacks, Problem } from "../problem.ts";
import { foldOf, FOLDS, type Origin, type Parts } from "../splits.ts";
import { BENCHMARK_READING, LISTED_READING } from "../statement.ts";
import { paperFilter } from "./filter.ts";
import { locate, SOURCES } from "./sources.ts";

/** A file's problems. Where it has no ids, they are its name and the row's number, such as `fold0-dev-17`. */
async function read(file: string, callbacks: Callbacks, advice?: string): Promise<Problem[]> {
  const path = await locate(file, SOURCES[file], { ...callbacks, advice });
  const idPrefix = `${file.replace(/^[^/]*\/|\.\w+$/g, "").replace("/", "-")}-`;
  return (await readProblems(path, { ...callbacks, idPrefix, pinned: true, version: 1 })).problems;
}

const math23k: Origin = {
  reading: BENCHMARK_READING,
  folds: FOLDS,
  async all(callbacks) {
    const train = await read("math23k/math23k_train.json", callbacks);
    const test = await read("math23k/math23k_test.json", callbacks);
    return [...train, ...test].sort((a, b) => Number(a.id) - Number(b.id));
  },
  async parts(fold, callbacks) {
    if (fold !== null) return foldOf(await this.all(callbacks), fold);
    const train = await read("math23k/math23k_train.json", callbacks);
    const held = new Set((await read("math23k/Math_23K_val.json", callbacks)).map(({ id }) => id));
    return {
      train: train.filter(({ id }) => !held.has(id)),
      validation: train.filter(({ id }) => held.has(id)),
      test: await read("math23k/math23k_test.json", callbacks),
    };
  },
};

/** A dataset whose records are just those of its usual split. */
function fromParts(reading: string, folds: number, parts: Origin["parts"]): Origin {
  const all = async (callbacks: Callbacks): Promise<Problem[]> => {
    const { train, validation, test } = await parts(null, callbacks);
    return [...train, ...validation ?? [], ...test];
  };
  return { reading, folds, parts, all };
}

async function apeParts(
  train: Problem[],
  validation: Problem[] | null,
  callbacks: Callbacks,
): Promise<Parts> {
  const test = await read("ape210k/test.ape.json", callbacks);
  return { train, validation, test, extraTests: { filtered: paperFilter(test, train) } };
}

/** The English `dev.csv` files are test sets. */
async function englishParts(folder: string, callbacks: Callbacks): Promise<Parts> {
  const train = await read(`${folder}/train.csv`, callbacks);
  return { train, validation: null, test: await read(`${folder}/dev.csv`, callbacks) };
}

export const BENCHMARKS = {
  "math23k": math23k,
  "ape210k": fromParts(BENCHMARK_READING, 0, async (_, callbacks) => {
    const advice = "The dataset ape210k-valid needs only Ape210k's validation and test files.";
    const train = await read("ape210k/train.ape.json", callbacks, advice);
    return apeParts(train, await read("ape210k/valid.ape.json", callbacks), callbacks);
  }),
  "ape210k-valid": fromParts(
    BENCHMARK_READING,
    0,
    async (_, callbacks) => apeParts(await read("ape210k/valid.ape.json", callbacks), null, callbacks),
  ),
  "svamp": fromParts(LISTED_READING, 0, (_, callbacks) => englishParts("mawps-asdiv-a_svamp", callbacks)),
  "mawps": fromParts(
    LISTED_READING,
    FOLDS,
    (fold, callbacks) => englishParts(`cv_mawps/fold${fold ?? 0}`, callbacks),
  ),
  "asdiv-a": fromParts(
    LISTED_READING,
    FOLDS,
    (fold, callbacks) => englishParts(`cv_asdiv-a/fold${fold ?? 0}`, callbacks),
  ),
} as const satisfies Record<string, Origin>;
