/** The probes of the two networks' differences: where they diverge, and what their agreement is worth. */
import type { ProbedProblem } from "../../store/probes.ts";
import { comparison } from "../../study/measures/comparison.ts";
import { featuredSubjects, featuredSubnetwork } from "../../study/measures/featured.ts";
import { extraSplits, probed, type Subject } from "../../study/measures/measure.ts";
import { NETWORK_TITLES } from "../../study/measures/names.ts";
import { byAgreement, byDivergence, topTenth } from "../../study/measures/probed.ts";
import { resultsOf, type Study } from "../../study/studies.ts";
import { listBlock, measuredBlock } from "../block.ts";
import type { Block, Table } from "../types.ts";
import { capitalised, points } from "../words.ts";

const RARE = 0.01;
const LISTED = 10;

const TRAITS: readonly [heading: string, metric: string, has: (problem: ProbedProblem) => boolean | null][] =
  [
    ["Rare shape", "rareShape", ({ shapeShare }) => shapeShare === null ? null : shapeShare < RARE],
    ["Breaks the shortcut", "breaksShortcut", ({ breaksShortcut }) => breaksShortcut],
  ];

function traitsBlock(subject: Subject): Block[] {
  const { study, config } = subject;
  const splits = ["train", "test", ...extraSplits(study)].map((split) => {
    const [top, rest] = ["top tenth", "the rest"].map((subset) => ({
      name: `${capitalised(split)}, ${subset}`,
      cells: TRAITS.map(([, metric, has]) =>
        probed(
          subject,
          { split, metric, subset },
          (problem, all) =>
            problem.divergence !== null && topTenth(all).has(problem) === (subset === "top tenth")
              ? has(problem)
              : null,
        )
      ),
    }));
    return { top, rest };
  });
  const byTopic = resultsOf(study, config).some(({ probes }) => probes?.shortcut === "planted");
  return measuredBlock(study, {
    columns: ["Problems, by divergence", ...TRAITS.map(([heading]) => heading)],
    rows: splits.flatMap(({ top, rest }) => [top, rest]),
    comparisons: splits.flatMap(({ top, rest }) =>
      TRAITS.flatMap(([heading], i) =>
        comparison(`${heading}: ${top.name.toLowerCase()} − the rest`, [top.cells[i], rest.cells[i]])
      )
    ),
    notes: [
      `A problem breaks the shortcut if its shape is not ${
        byTopic ? "the usual one of its topic" : "that of the training problem nearest in wording"
      }.`,
    ],
  });
}

function leadersBlock({ study, config }: Subject): Block[] {
  const result = resultsOf(study, config).find(({ probes, record }) =>
    probes?.splits.test && record.status === "ok"
  );
  if (!result) return [];
  const rows = byDivergence(result.probes!.splits.test).slice(0, LISTED).map((problem) => [
    problem.id,
    problem.divergence!.toFixed(3),
    `${points(100 * (problem.shapeShare ?? 0))}%`,
    problem.breaksShortcut === null ? "–" : problem.breaksShortcut ? "breaks" : "keeps",
    problem.source ?? "–",
    problem.subnetwork ?? "–",
  ]);
  const note =
    `The test problems that diverge most in seed ${result.record.config.seed}, with their shape's share of the training problems and each network's prediction.`;
  return [listBlock(study, ["Problem", "KL", "Shape", "Shortcut", "Source", "Sub-network"], rows, [note])];
}

export function divergenceTable(studies: readonly Study[]): Table {
  return {
    name: "divergence",
    title: "Where the two networks diverge",
    caption:
      "The paper holds that pruning exposes rare and shortcut-breaking problems. If so, they crowd into the " +
      "tenth on which the networks' symmetric KL divergence is largest. A shape is an expression without its " +
      "numbers; a rare one has under 1% of the training problems. Such problems may diverge only for being hard.",
    blocks: studies.flatMap(featuredSubnetwork).flatMap((
      subject,
    ) => [...traitsBlock(subject), ...leadersBlock(subject)]),
  };
}

function agreementBlock(subnetwork: Subject): Block[] {
  const subjects = featuredSubjects(subnetwork.study).slice(-2);
  const [agreeing, differing] = [true, false].map((side) => {
    const subset = side ? "networks agree" : "networks disagree";
    const share = { ...byAgreement(subnetwork, "share", (agree) => agree === side), subset };
    const accuracies = subjects.map((subject) => ({
      ...byAgreement(subject, "answerAccuracy", (agree, correct) => agree === side ? correct : null),
      subset,
    }));
    return { name: `The ${subset}`, cells: [share, ...accuracies] };
  });
  return measuredBlock(subnetwork.study, {
    columns: ["Test problems", "Their share", ...subjects.map(({ title }) => title)],
    rows: [agreeing, differing],
    comparisons: subjects.flatMap(({ network }, i) =>
      comparison(`Accuracy in agreement − in disagreement, ${NETWORK_TITLES[network]}`, [
        agreeing.cells[i + 1],
        differing.cells[i + 1],
      ])
    ),
  });
}

export function agreementTable(studies: readonly Study[]): Table {
  return {
    name: "agreement",
    title: "Agreement as a sign of a right answer",
    caption:
      "Answer accuracy when the source network and the sub-network give the same answer, and when they do not.",
    blocks: studies.flatMap(featuredSubnetwork).flatMap(agreementBlock),
  };
}
