import { sameAnswer } from "../expression/compare.ts";
import type { Expression } from "../expression/tree.ts";

/** A number in a problem's text. `text.slice(start, end)` is how it is written there. */
export interface Quantity {
  readonly text: string;
  readonly value: number;
  readonly start: number;
  readonly end: number;
}

/** A problem's text with its quantities in reading order: all that a model sees of it. */
export interface Statement {
  readonly text: string;
  readonly quantities: readonly Quantity[];
}

/** One record of a dataset. */
export interface Problem extends Statement {
  /** Unique within its dataset. */
  readonly id: string;
  /** The gold expression, or null if the record is rejected or has no equation. */
  readonly expression: Expression | null;
  /** The value to score against: the gold expression's, else the stated answer, else null. */
  readonly answer: number | null;
  /** The stated answer, where it is a rounding of `answer`. It is right too. The named datasets have none. */
  readonly roundedAnswer?: number;
  /** Why the record is rejected, or null if it is sound. */
  readonly rejection: string | null;
  /** Why a sound record's solution is no expression: it is a system of equations, say. Absent otherwise. */
  readonly unsupported?: string;
  /** The file's other columns, or what a generator knows about the problem, such as its topic. */
  readonly tags?: Readonly<Record<string, string>>;
  /** What in the text may have been misread. Absent if nothing. */
  readonly warnings?: readonly string[];
}

/** Whether a value is the problem's answer, exact or as its file rounds it. */
export function isRightAnswer(
  value: number | null,
  { answer, roundedAnswer }: Pick<Problem, "answer" | "roundedAnswer">,
): boolean {
  return sameAnswer(value, answer) || sameAnswer(value, roundedAnswer ?? null);
}

export type Language = "zh" | "en";

/** Problems in splits that share no record. */
export interface Dataset {
  readonly name: string;
  /** The languages that the problems are written in, commonest first. */
  readonly languages: readonly Language[];
  /** The name of the rules by which the quantities were read. */
  readonly reading: string;
  /** A hash of every split's texts, quantities and targets. */
  readonly fingerprint: string;
  readonly train: readonly Problem[];
  /** Empty if the validation problems were left in the training split. */
  readonly validation: readonly Problem[];
  readonly test: readonly Problem[];
  /** Further test splits by name, such as the bundled data's `balanced`. */
  readonly extraTests: Readonly<Record<string, readonly Problem[]>>;
}

/** How the loaders report. */
export interface Callbacks {
  readonly onStatus?: (message: string) => void;
  readonly onWarning?: (message: string) => void;
}

/** How a file is read. Version 3 is the present one, and the others are kept for the runs that were started with them. */
export type ReadingVersion = 1 | 2 | 3;
