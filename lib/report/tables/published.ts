/** The published figures of data/published.json, as blocks. */
import published from "../../../data/published.json" with { type: "json" };
import type { SweptSetting } from "../../study/variations.ts";
import { cellOf, NO_FIGURES } from "../score.ts";
import type { Block, ScoreRow } from "../types.ts";
import { NETWORK_TITLES, SETTING_TITLES } from "../words.ts";

interface Column<Row> extends Partial<Pick<ScoreRow, "dataset" | "split" | "metric">> {
  heading: string;
  key: keyof Row;
  /** Ends the model's name in the CSV. */
  network?: string;
}

function block<Row extends { model: string; from?: string }>(
  corner: string,
  rows: readonly Row[],
  columns: readonly Column<Row>[],
  {
    heading = "The paper, on Math23k",
    notes = ["Its SCR fine-tunes a pretrained Chinese RoBERTa. It gives no intervals."],
  } = {},
): Block {
  const scores = rows.map((row) =>
    columns.map(
      ({ key, network, dataset = "math23k", split = "test", metric = "answerAccuracy" }): ScoreRow | null => {
        const figure = row[key];
        return figure === null ? null : {
          model: network ? `${row.model}, ${network}` : row.model,
          dataset,
          split,
          metric,
          subset: null,
          preset: null,
          settings: null,
          origin: "published",
          ...NO_FIGURES,
          value: typeof figure === "number" ? figure : null,
          seeds: null,
          status: figure === "diverged" ? "diverged" : "ok",
          note: row.from ?? null,
          runs: null,
        };
      },
    )
  );
  return {
    origin: "published",
    heading,
    notes,
    columns: [corner, ...columns.map((column) => column.heading)].map((text) => ({ text })),
    rows: rows.map((
      row,
      i,
    ) => [
      { text: row.model, detail: row.from && `from ${row.from}` },
      ...scores[i].map((score) => cellOf(score)),
    ]),
    scores: scores.flat().filter((score) => score !== null),
    comparisons: [],
  };
}

export const publishedAccuracy = (): Block =>
  block("Model", published.table2, [
    { heading: "Math23k test", key: "math23k" },
    { heading: "Math23k five-fold", key: "fiveFold", split: "five-fold" },
    { heading: "Ape210k", key: "ape210k", dataset: "ape210k" },
  ], {
    heading: "The paper",
    notes: [
      "Its SCR fine-tunes a pretrained Chinese RoBERTa. Its Ape210k score is on 4,159 of the 5,000 test problems.",
    ],
  });

export const publishedEnglish = (): Block =>
  block("Model", published.english, [
    { heading: "MAWPS five-fold", key: "mawps", dataset: "mawps", split: "five-fold" },
    { heading: "ASDiv-A five-fold", key: "asdivA", dataset: "asdiv-a", split: "five-fold" },
    { heading: "SVAMP", key: "svamp", dataset: "svamp" },
  ], { heading: "Other work, on English datasets", notes: ["The paper has no scores on these."] });

export const publishedEquations = (): Block =>
  block("Model", published.table3, [
    { heading: "Answers", key: "answer" },
    { heading: "Equations", key: "equation", metric: "equationAccuracy" },
  ]);

export const publishedAblation = (): Block =>
  block("Arm", published.table4, [
    { heading: "Source network", key: "source", network: NETWORK_TITLES.source },
    { heading: "Sub-network", key: "subnetwork", network: NETWORK_TITLES.subnetwork },
  ]);

export const publishedSweep = (setting: SweptSetting): Block =>
  block(
    SETTING_TITLES[setting],
    published.table5[setting].map(({ value, score }) => ({
      model: `${SETTING_TITLES[setting]} ${value}`,
      score,
    })),
    [{ heading: "Test", key: "score", network: NETWORK_TITLES.subnetwork }],
  );
