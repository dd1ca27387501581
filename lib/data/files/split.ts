/** The splits of a user's file: its own, or seeded ones. */
import { InputError } from "../../support/errors.ts";
import type { Callbacks, Problem } from "../problem.ts";
import { FOLDS, holdOut, type Parts, shuffledFoldOf } from "../splits.ts";

/** Marks a further test split, as in `test-balanced`. */
export const EXTRA_TEST = "test-";

const SPLIT_NAMES: readonly (readonly [RegExp, string])[] = [
  [/^(train(ing)?|训练集?)$/i, "train"],
  [/^(val(id(ation)?)?|dev|验证集?)$/i, "validation"],
  [/^(test(ing)?|测试集?)$/i, "test"],
];

function splitOf({ id, tags }: Problem, file: string): string {
  const written = tags?.split ?? "";
  const [, name] = SPLIT_NAMES.find(([pattern]) => pattern.test(written)) ?? [];
  if (name) return name;
  if (written.startsWith(EXTRA_TEST) && !/^test-(train|validation|test|all)?$/.test(written)) return written;
  throw new InputError(
    `${file}, id ${id}: the split is ${
      written ? `"${written}"` : "empty"
    }. Write train, validation or test for every record, or remove the column.`,
  );
}

/** Keeps the file's `split` column if it has one. A test split that it lacks, and needs, is a seeded tenth. */
export function splitFile(
  problems: readonly Problem[],
  fold: number | null,
  file: string,
  { onWarning, needsTest = true }: Callbacks & { needsTest?: boolean },
): Parts {
  const hasSplit = problems.some(({ tags }) => tags?.split !== undefined);
  const least = fold !== null ? FOLDS : !needsTest ? 1 : hasSplit ? 2 : 3;
  if (problems.length < least) {
    throw new InputError(
      `${file} is too small to split: it needs ${least} problems and has ${problems.length}. Add more.`,
    );
  }
  if (fold !== null) {
    if (hasSplit) {
      onWarning?.(`Cross-validation makes its own folds, so the split column of ${file} is not used.`);
    }
    return shuffledFoldOf(problems, fold);
  }
  const { train = [], validation = null, test, ...further } = Object.groupBy(
    problems,
    (p) => hasSplit ? splitOf(p, file) : "train",
  );
  const extraTests = Object.fromEntries(
    Object.entries(further).map(([name, split]) => [name.slice(EXTRA_TEST.length), split ?? []]),
  );
  if (test || !needsTest) return { train, validation, test: test ?? [], extraTests };
  const { held, rest } = holdOut(train, "test");
  if (held.length === 0) {
    throw new InputError(`${file} has too few training problems to take a test split from. Add more.`);
  }
  return { train: rest, validation, test: held, extraTests };
}
