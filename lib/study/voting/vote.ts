/** Ensembles of runs and of other systems' files. docs/ensembles.md is the guide. */
import { pathOf, type RunPath } from "../../store/run_path.ts";
import { checkOptions, wrongArgument } from "../../support/arguments.ts";
import { InputError } from "../../support/errors.ts";
import { SIDE_OPTIONS, type SideOptions } from "../comparison/side.ts";
import { lineUp } from "../comparison/sides.ts";
import { DEFAULT_OUT } from "../results.ts";
import { writeSystem } from "../systems.ts";
import { chooseMembers } from "./choose.ts";
import { type Score, scoreOf, type Tally, tallyOf } from "./tally.ts";

export interface VoteOptions extends SideOptions {
  /** Takes only this many of the runs: those that vote best together on their validation problems. */
  choose?: number;
  /** Stores the ensemble under this name, for a row in the tables. */
  name?: string;
  /** The results folder to store it in. By default `results`. */
  results?: string;
}

export interface Vote extends Tally {
  dataset: string;
  fold: number | null;
  /** How many runs the members were chosen from, and the score that chose them. Null unless they were chosen. */
  chosen: { from: number; validation: Score } | null;
  /** The file that holds it for the tables, if it was stored. */
  stored: string | null;
}

/**
 * The majority answer of several runs, or of files of any systems' predictions. The earlier member wins a tie.
 * Runs vote by their stored predictions, unless a `dataset` is named.
 *
 * ```ts ignore
 * const { accuracy, unanimous } = await vote(["tree", "sequence", "deductive"]);
 * ```
 */
export async function vote(members: readonly RunPath[], options: VoteOptions = {}): Promise<Vote> {
  if (!Array.isArray(members)) {
    throw wrongArgument("vote", "a list of runs, or of files of predictions", members);
  }
  checkOptions("vote", options, { ...SIDE_OPTIONS, choose: "a number", name: "text", results: "text" });
  const given = members.map(pathOf), { choose, name, results, split = "test" } = options;
  if (given.length < 2) throw new InputError("A vote needs two or more runs, or files of predictions.");
  const choice = typeof choose === "number" ? await chooseMembers(given, choose, options) : null;
  const found = await lineUp(choice?.paths ?? given, { ...options, hasSamples: true });
  const { sides, dataset, fold } = found;
  if (new Set(sides.map(({ path, reading }) => `${path} ${reading?.column}`)).size < sides.length) {
    options.onWarning?.("A member is named more than once, and has a vote for each time.");
  }
  const tally = tallyOf(found, options);
  const chosen = choice && { from: choice.candidates, validation: scoreOf(choice.validation) };
  if ((name ?? results ?? null) === null) return { dataset, fold, ...tally, chosen, stored: null };

  if (tally.problems < sides[0].attempts.size) {
    throw new InputError(
      `The members share only ${tally.problems} of the ${sides[0].attempts.size} problems, ` +
        `so their vote cannot stand in a table of ${dataset}. Score them on the same ones with --dataset.`,
    );
  }
  const stored = await writeSystem(results ?? DEFAULT_OUT, {
    name: name ?? `Majority of ${sides.length}`,
    kind: "ensemble",
    dataset,
    fold,
    members: sides,
    chosenFrom: choice?.candidates ?? null,
    // The validation problems of another dataset are not those that chose the members.
    splits: {
      ...choice && !options.dataset && { validation: choice.validation },
      [split]: tally.predictions,
    },
  });
  return { dataset, fold, ...tally, chosen, stored };
}
