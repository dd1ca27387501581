/** The scores of ensembles and of other people's systems. */
import { counted } from "../../support/plural.ts";
import { intervalOf } from "../statistics/interval.ts";
import type { System } from "../systems.ts";
import { NO_FIGURES, rounded, type ScoreRow } from "./score.ts";

export function noteOf({ kind, members, chosenFrom }: System): string {
  if (kind === "external") return "another system, scored by our rule";
  const choice = chosenFrom === null ? "named by hand" : `chosen from ${chosenFrom} on validation data`;
  return `our ensemble, not the paper's: the vote of ${counted(members.length, "member")}, ${choice}`;
}

export function scoresOf(system: System): ScoreRow[] {
  const { name: model, dataset, fold, members } = system;
  return Object.entries(system.splits).filter(([, answers]) => answers.length > 0).map(([split, answers]) => {
    const sample = new Map([[1, new Map(answers.map(({ correct }, i) => [`${i}`, correct]))]]);
    const [ci_low, ci_high] = intervalOf(sample).map(rounded), problems = answers.length;
    const value = rounded(100 * answers.filter(({ correct }) => correct).length / problems);
    return {
      ...{ model, dataset, split: split === "test" && fold !== null ? `fold ${fold}` : split },
      ...{ metric: "answerAccuracy", subset: null, preset: null, settings: null, origin: "measured" },
      ...{ ...NO_FIGURES, value, ci_low, ci_high, problems, seeds: null, status: "ok", note: noteOf(system) },
      runs: members.map(({ name }) => name).join(" ") || null,
    };
  });
}
