// Every figure of the README and of docs/results.md, worked out again from the runs' predictions.
import assert from "node:assert/strict";
import { join } from "node:path";
import published from "../data/published.json" with { type: "json" };
import { ARMS } from "../lib/config/arms.ts";
import { readResults } from "../lib/study/results.ts";
import { compare } from "../lib/study/statistics/compare.ts";
import { intervalOf } from "../lib/study/statistics/interval.ts";
import { wilsonInterval } from "../lib/support/interval.ts";
import { INSTALLATION, REFERENCE } from "./cli/paths.ts";

const results = await readResults(REFERENCE, { onWarning: assert.fail });

/** What tells the reference runs apart, at the values of the `cpu` preset. */
// deno-fmt-ignore
const USUAL = {
  preset: "cpu", dataset: "math23k", fold: null, epochs: 11, encoder: "recurrent", decoder: "tree", ranker: false,
  blocks: null, quantityEmbedding: "rank", distractors: 0, idea: null,
};

/** Every seed of an arm. */
function runs(arm, changes = {}) {
  const wanted = Object.entries({ ...USUAL, ...ARMS[arm], ...changes });
  const found = results.filter(({ record: { config } }) =>
    wanted.every(([key, value]) => config[key] === value)
  );
  assert.ok(found.length > 0, JSON.stringify([arm, changes]));
  return found;
}
const named = (name) => results.filter(({ record }) => record.name === name);
const first = (seeds) => seeds.filter(({ record }) => record.config.seed === 1);

/** Each problem's outcome by seed, for the sub-network where there is one. */
function on(seeds, { splits = ["test"], network, probe } = {}) {
  const outcomes = ({ record, predictions, probes }) => {
    const own = network ?? (record.scores.test.subnetwork ? "subnetwork" : "source");
    if (probe) return probes.splits.test.map((problem) => [problem.id, probe(problem, own)]);
    return splits.flatMap((split) =>
      predictions[split].filter((one) => one.network === own).map(({ id, correct }) => [split + id, correct])
    );
  };
  const bySeed = Map.groupBy(seeds, ({ record }) => record.config.seed);
  return new Map([...bySeed].map(([seed, folds]) => [seed, new Map(folds.flatMap(outcomes))]));
}
const VALIDATION = { splits: ["validation"] };
const inserted = (count) => ({ probe: (problem, network) => problem[`${network}With${count}`] });

const shown = (value) => value.toFixed(1).replace("-0.0", "0.0").replace("-", "−");
function mean(seeds, options) {
  const outcomes = [...on(seeds, options).values()].flatMap((own) => [...own.values()]).filter((one) =>
    one !== null
  );
  return shown(100 * outcomes.filter(Boolean).length / outcomes.length);
}
const score = (seeds, options) => [mean(seeds, options), ...intervalOf(on(seeds, options)).map(shown)];
function difference(a, b) {
  const { value, interval } = compare([a, b]);
  return [value, ...interval].map(shown);
}
const lead = (a, b, options) => difference(on(a, options), on(b, options));
/** A run's predictions are those after the answer check, so only its record has the score before it. */
function unchecked([{ record }], split) {
  const { source, subnetwork } = record.scores[split].unchecked;
  const { answerAccuracy, answerInterval } = subnetwork ?? source;
  return [answerAccuracy, ...answerInterval].map(shown);
}
const checkedAndNot = (run) => [
  [unchecked(run, "validation")[0], mean(run, VALIDATION)],
  [unchecked(run, "test")[0], score(run)],
];
const inPaper = (model) => shown(published.table2.find((row) => row.model === model).math23k);

function checkPage(path, expected, skipped = /^$/) {
  const prose = Deno.readTextFileSync(join(INSTALLATION, path)).split("\n\n").filter((text) =>
    !skipped.test(text)
  )
    .join("\n\n").replace(/```.*?```|`[^`]*`|\]\([^)]*\)/gs, "");
  assert.deepEqual(prose.match(/−?\d+\.\d+/g), expected.flat(Infinity));
}

const LONG = { epochs: 40 };
const FOUR_LAYERS = { preset: "small-bert", encoder: "google-bert/bert-base-chinese", epochs: 4 };
const ASDIV = {
  preset: "paper",
  encoder: "FacebookAI/roberta-base",
  dataset: "asdiv-a",
  fold: 0,
  epochs: 10,
};
const GTS = named("gts-ab7564b99627");
const TRUNK = ["bert-7547f823b551", "bert-3a1465d5d57c", "bert-48415f836416", "bert-d23d349fc264"].map(named);
const SHIPPED = named("bert-f0364bddeaac");
const MORE_DATA = [named("bert-5c97f976d5a1"), SHIPPED, named("bert-a2064112b500")];
const [WHOLE_SCR, WHOLE_CONTROL] = ["bert-37b6b0fecde0", "bert-f155fd95ae7b"].map(named);
const BASELINES = [
  { encoder: "graph" },
  { decoder: "deductive" },
  { ranker: true },
  { decoder: "sequence", quantityEmbedding: "position" },
];
const WITHOUT_SCR = [
  "cpu-d9e991cc3314",
  "cpu-fe5ebf4192bb",
  "cpu-a02a8a09098b",
  "cpu-51bc610ffeb0",
  "cpu-8df3faf32820",
  "cpu-55a4bdb538b9",
  "cpu-84562ce7503d",
  "cpu-1765fc8c310f",
].map(named);

function ensemble() {
  const row = Deno.readTextFileSync(join(REFERENCE, "table2.csv")).match(
    /^table2,Majority of five,math23k,test,.*?measured,([\d.]+)/m,
  );
  return [Number(row[1]), ...wilsonInterval(Math.round(10 * row[1]), 1000)].map(shown);
}

const HEADLINE = [
  [inPaper("GTS"), score(GTS)],
  [inPaper("SCR, sub-network"), unchecked(WHOLE_SCR, "test")],
  unchecked(WHOLE_CONTROL, "test"),
  score(WHOLE_SCR),
  score(SHIPPED),
  ensemble(),
];

Deno.test("the README's figures are those of the records", () => {
  checkPage("README.md", HEADLINE, /performance\.md|Deno 2\.9/);
});

Deno.test("the results page's figures are those of the records", () => {
  const [scr, control] = [runs("scr"), runs("equal-steps")];
  const bothArms = (changes) => ["scr", "equal-steps"].map((arm) => runs(arm, changes));
  const atEqualSteps = ([a, b]) => [mean(a), mean(b), lead(a, b), lead(a, b, VALIDATION)];
  const folds = [0, 1, 2, 3, 4].flatMap((fold) => runs("scr", { fold }));
  const tiny = (arm) => runs(arm, { preset: "tiny", dataset: "bundled", epochs: 4 });
  const BALANCED = { splits: ["balanced"] };
  const shortcut = (arm) => [mean(tiny(arm)), mean(tiny(arm), BALANCED)];
  const distracted = (seeds) => [mean(seeds), mean(seeds, inserted(1)), mean(seeds, inserted(4))];
  checkPage("docs/results.md", [
    // The findings
    lead(scr, runs("plain")),
    lead(control, runs("plain")),
    inPaper("SCR, sub-network"),
    [unchecked(WHOLE_SCR, "test")[0], mean(WHOLE_SCR)],
    // SCR at equal steps
    [...[{}, LONG, FOUR_LAYERS].map(bothArms), [WHOLE_SCR, WHOLE_CONTROL], bothArms(ASDIV)].map(atEqualSteps),
    lead(runs("scr", LONG), runs("equal-steps", LONG), { splits: ["test", "validation"] }),
    // SCR with a whole BERT
    [named("bert-d06fabc32403"), WHOLE_SCR, WHOLE_CONTROL].map(checkedAndNot),
    // The paper's other claims
    lead(scr, runs("dropout-consistency")),
    lead(scr, runs("without-pruning")),
    lead(scr, runs("without-mutual-learning")),
    difference(on(scr), on(scr, { network: "source" })),
    difference(on(folds), on(folds, { network: "source" })),
    lead(scr, runs("scr", { alpha: 0.0005 })),
    mean(runs("scr", { alpha: 0.05 })),
    mean(runs("scr", { pruningRate: 0.5 })),
    lead(scr, runs("scr", { quantityEmbedding: "none" })),
    ["scr", "equal-steps", "plain"].map(shortcut),
    // Larger models
    [mean(GTS, VALIDATION), score(GTS), inPaper("GTS")],
    [mean(named("gts-da321a488342"), VALIDATION), score(named("gts-da321a488342")), inPaper("GTS")],
    [
      mean(named("graph2tree-5aed4424fe5c"), VALIDATION),
      score(named("graph2tree-5aed4424fe5c")),
      inPaper("Graph2Tree"),
    ],
    TRUNK.map((stage) => [mean(stage, VALIDATION), score(stage)]),
    mean(named("bert-f1c1ec2f4f51"), VALIDATION),
    MORE_DATA.map(checkedAndNot),
    // Baselines, and negative samples
    [{}, ...BASELINES].map((changes) => {
      const [a, b] = bothArms(changes).map(first);
      return [mean(b), mean(a), lead(a, b)];
    }),
    WITHOUT_SCR.map((run) => mean(run)),
    lead(runs("scr", { idea: "negative-samples" }), scr),
    lead(runs("scr", { idea: "negative-samples" }), scr, VALIDATION),
    // Irrelevant sentences
    [runs("equal-steps", LONG), runs("scr", LONG), runs("scr", FOUR_LAYERS)].map(distracted),
    distracted(runs("equal-steps", { distractors: 0.5 })),
    // Ape210k
    score(runs("scr", { dataset: "ape210k-valid" })),
  ]);
});
