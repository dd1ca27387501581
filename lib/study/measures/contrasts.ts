/** The paired tests between the arms of one study. */
import type { ArmName } from "../../config/arms.ts";
import type { Study } from "../studies.ts";
import { armSubjects } from "./arms.ts";
import { comparison, type ComparisonRow } from "./comparison.ts";
import { accuracy, type Subject } from "./measure.ts";
import { NETWORK_TITLES } from "./names.ts";

/** What each pair of arms isolates. The middle four are the sides of the 2×2 of pruning and α. */
const CONTRASTS: readonly [what: string, first: ArmName, second: ArmName][] = [
  ["The whole method", "scr", "plain"],
  ["The method at equal steps", "scr", "equal-steps"],
  ["The KL term", "scr", "without-mutual-learning"],
  ["Pruning", "scr", "dropout-consistency"],
  ["The KL term alone", "dropout-consistency", "equal-steps"],
  ["Pruning alone", "without-mutual-learning", "equal-steps"],
  ["The second step", "equal-steps", "plain"],
  ["Shared against separate weights", "scr", "without-pruning"],
  ["Published method against authors' code", "scr", "released"],
];

/** Network against like network. An arm with one network stands against both of the other's. */
export function contrast(name: string, first: Subject[], second: Subject[]): ComparisonRow[] {
  // Where neither side prunes or has a second network, its "sub-network" is its source again.
  const isTwo = [first, second].some(([{ config }]) =>
    config.pruningRate > 0 || config.variant === "separate"
  );
  return (isTwo ? first : first.slice(0, 1)).flatMap((subject, i) =>
    comparison(isTwo ? `${name}, ${NETWORK_TITLES[subject.network]}` : name, [
      accuracy(subject),
      accuracy(second[i] ?? second[0]),
    ])
  );
}

/** The test of one pair of arms: for the source networks and then, if they are others, the sub-networks. */
export interface Contrast {
  what: string;
  arms: string;
  comparisons: ComparisonRow[];
}

/** The pairs of arms that have both been run. */
export function contrastsOf(study: Study): Contrast[] {
  return CONTRASTS.map(([what, first, second]) => {
    const arms = `${first} − ${second}`;
    const comparisons = contrast(`${what}: ${arms}`, armSubjects(study, first), armSubjects(study, second));
    return { what, arms, comparisons };
  }).filter(({ comparisons }) => comparisons.length > 0);
}
