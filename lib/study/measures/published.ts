/** The published figures of data/published.json, as scores. */
import published from "../../../data/published.json" with { type: "json" };
import { NETWORK_TITLES, SETTING_TITLES } from "./names.ts";
import { NO_FIGURES, type ScoreRow } from "./score.ts";

/** None where the source has no figure. */
function scores(model: string, figure: number | string | null, own: Partial<ScoreRow> = {}): ScoreRow[] {
  if (figure === null) return [];
  const what = { model, dataset: "math23k", split: "test", metric: "answerAccuracy", subset: null };
  const unknown = { ...NO_FIGURES, preset: null, settings: null, seeds: null, note: null, runs: null };
  const value = typeof figure === "number" ? figure : null;
  return [{ ...what, ...unknown, origin: "published", value, status: value ? "ok" : "diverged", ...own }];
}

/** The names of the baselines in Tables 2 and 3, in the order of their rows. */
export const [BASELINES_2, BASELINES_3] = [published.table2, published.table3]
  .map((rows) => rows.map(({ model }) => model).filter((model) => !model.startsWith("SCR")));

/** Each of the paper's tables, in the order of its columns. */
export const PUBLISHED = {
  table2: [
    ...published.table2.flatMap(({ model, math23k }) => scores(model, math23k)),
    ...published.table2.flatMap(({ model, fiveFold }) => scores(model, fiveFold, { split: "five-fold" })),
    ...published.table2.flatMap(({ model, ape210k }) => scores(model, ape210k, { dataset: "ape210k" })),
  ],
  table3: published.table3.flatMap(({ model, answer, equation }) => [
    ...scores(model, answer),
    ...scores(model, equation, { metric: "equationAccuracy" }),
  ]),
  table4: published.table4.flatMap((row) =>
    (["source", "subnetwork"] as const).flatMap((own) =>
      scores(`${row.model}, ${NETWORK_TITLES[own]}`, row[own])
    )
  ),
  table5: (["alpha", "pruningRate"] as const).flatMap((setting) =>
    published.table5[setting].flatMap(({ value, score }) =>
      scores(`${SETTING_TITLES[setting]} ${value}, ${NETWORK_TITLES.subnetwork}`, score)
    )
  ),
};

/** Other work's scores on MAWPS, ASDiv-A and SVAMP, each with its source as its note. */
export const ENGLISH = published.english.map(({ model, mawps, asdivA, svamp, from: note }) => [
  scores(model, mawps, { dataset: "mawps", split: "five-fold", note }).at(0),
  scores(model, asdivA, { dataset: "asdiv-a", split: "five-fold", note }).at(0),
  scores(model, svamp, { dataset: "svamp", note }).at(0),
]);
