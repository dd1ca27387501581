/** Keeps the problems that a run is scored on out of those that it learns from. */
import { InputError } from "../support/errors.ts";
import type { Member } from "./mixture.ts";
import { fingerprintsOf, MAX_OVERLAP, splitByOverlap } from "./overlap.ts";
import type { Callbacks, Problem } from "./problem.ts";

/** The dataset without the training problems that are also among `scored`. */
export function withoutTrainingOn(data: Member, scored: readonly Problem[], { onStatus }: Callbacks): Member {
  const { seen, unseen } = splitByOverlap(data.train, fingerprintsOf(scored));
  if (seen.length === 0) return data;
  if (unseen.length === 0) {
    throw new InputError(
      `Every training problem of ${data.name} is also a validation or test problem, and leaving those out leaves ` +
        `none. Validate and test on other problems, or set dropOverlap false.`,
    );
  }
  onStatus?.(`Training problems left out for being validation or test problems too: ${seen.length}`);
  return { ...data, train: unseen };
}

/**
 * The dataset with splits that share no problem. A test split stays whole, and so does a validation split that
 * the user named, if more than a few of its problems would go: `checkValidation` refuses to choose on that.
 */
export function withoutLeaks(data: Member, isValidationNamed: boolean, callbacks: Callbacks): Member {
  const tests = [data.test, ...Object.values(data.extraTests)].flat();
  const apart = withoutTrainingOn(data, [...data.validation, ...tests], callbacks);
  const { seen, unseen } = splitByOverlap(data.validation, fingerprintsOf(data.test));
  const isMany = seen.length > MAX_OVERLAP * data.validation.length;
  if (seen.length === 0 || unseen.length === 0 || isValidationNamed && isMany) return apart;
  callbacks.onStatus?.(`Validation problems left out for being test problems too: ${seen.length}`);
  return { ...apart, validation: unseen };
}

/** Throws unless the validation problems are fit to choose on. `chooser` names what would choose. */
export function checkValidation({ name, validation, test }: Member, chooser: string): void {
  const shared = splitByOverlap(validation, fingerprintsOf(test)).seen.length;
  if (shared <= MAX_OVERLAP * Math.min(validation.length, test.length)) return;
  throw new InputError(
    `${shared} of the ${validation.length} validation problems of ${name} are test problems too, so ${chooser} ` +
      `would choose by the test score. Validate on other problems.`,
  );
}
