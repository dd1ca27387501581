/** Seeded splits. Their seed is fixed, so every run sees the same ones. */
import { createHash } from "node:crypto";
import { printExpression } from "../expression/print.ts";
import { Random } from "../support/random.ts";
import type { Callbacks, Dataset, Problem } from "./problem.ts";

export const FOLDS = 5;

/** Problems by split. `validation` is null where the source has none of its own. */
export interface Parts {
  readonly train: readonly Problem[];
  readonly validation: readonly Problem[] | null;
  readonly test: readonly Problem[];
  readonly extraTests?: Dataset["extraTests"];
}

/** Where a named dataset's problems come from. */
export interface Origin {
  readonly reading: string;
  /** How many folds it has for cross-validation, or 0. */
  readonly folds: number;
  /** Every record. */
  all(callbacks: Callbacks): Promise<Problem[]>;
  /** One fold's splits, or the usual ones. */
  parts(fold: number | null, callbacks: Callbacks): Promise<Parts>;
}

/** A seeded tenth of the problems, `most` at most, and the rest. Both keep their order. */
export function holdOut(
  problems: readonly Problem[],
  purpose: string,
  most = Infinity,
): { held: Problem[]; rest: Problem[] } {
  const count = Math.min(most, problems.length - 1, Math.ceil(problems.length / 10));
  const held = new Set(new Random("hold out", purpose).shuffled(problems).slice(0, count));
  return { held: problems.filter((p) => held.has(p)), rest: problems.filter((p) => !held.has(p)) };
}

/** Tests on one of five contiguous blocks and trains on the others. The last block takes the remainder. */
export function foldOf(problems: readonly Problem[], fold: number): Parts {
  const size = Math.floor(problems.length / FOLDS);
  const [start, end] = [fold * size, fold === FOLDS - 1 ? problems.length : (fold + 1) * size];
  return {
    train: [...problems.slice(0, start), ...problems.slice(end)],
    validation: null,
    test: problems.slice(start, end),
  };
}

/** As `foldOf`, after a seeded shuffle: for problems whose order may mean something. */
export function shuffledFoldOf(problems: readonly Problem[], fold: number): Parts {
  return foldOf(new Random("folds").shuffled(problems), fold);
}

/** Gives the parts a validation split, or, if none is to be held out, trains on theirs. */
export function settleValidation(
  parts: Parts,
  holdOutValidation: boolean,
): Pick<Dataset, "train" | "validation"> {
  const { train, validation } = parts;
  if (!holdOutValidation) return { train: [...train, ...validation ?? []], validation: [] };
  if (validation) return { train, validation };
  const { held, rest } = holdOut(train, "validation", 1000);
  return { train: rest, validation: held };
}

/** A hash of what names and scores the problems, and takes no part in training: their ids and rounded answers. */
export function labelsHashOf(splits: Readonly<Record<string, readonly Problem[]>>): string {
  const labels = Object.values(splits).flat().map(({ id, roundedAnswer }) => [id, roundedAnswer]);
  return createHash("sha256").update(JSON.stringify(labels)).digest("hex").slice(0, 8);
}

/** A dataset's fingerprint without the hash of its labels, which published datasets and earlier runs lack. */
export const contentOf = (fingerprint: string): string => fingerprint.split("-")[0];

/** A hash of the named splits' texts, quantities, expressions and answers. */
export function fingerprintOf(splits: Readonly<Record<string, readonly Problem[]>>): string {
  const hash = createHash("sha256");
  for (const [name, problems] of Object.entries(splits)) {
    hash.update(`${name}\n`);
    for (const { text, quantities, expression, answer } of problems) {
      const places = quantities.map(({ start, end, value }) => `${start}-${end}:${value}`);
      // A sound record's answer follows from its expression, and powers may round differently on another machine.
      hash.update(
        `${JSON.stringify(text)} ${places} ${
          expression === null ? `=${answer}` : printExpression(expression)
        }\n`,
      );
    }
  }
  return hash.digest("hex").slice(0, 16);
}
