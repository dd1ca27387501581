/** Puts the report together. It needs danfo, so report.ts imports it on demand. */
import { comparable } from "../study/comparable.ts";
import { measureSweep, sweepIn, SWEPT } from "../study/measures/grid.ts";
import type { ResultsFolder } from "../study/results_folder.ts";
import { breadthOf, resultsIn, type Setup, setupsOf, studyIn, usualSetups } from "../study/setups.ts";
import { studiesOf, type Study } from "../study/studies.ts";
import { repeats } from "../study/sweeps.ts";
import { counted } from "../support/plural.ts";
import { plainBlock } from "./block.ts";
import { ablationFigure } from "./figures/ablation.ts";
import { riskFigure } from "./figures/calibration.ts";
import { curvesFigure } from "./figures/curves.ts";
import { sweepFigures } from "./figures/sweep.ts";
import { paperNotes, setupNote, TESTS_NOTE } from "./front/notes.ts";
import { paperTables, verdictTable } from "./front/paper.ts";
import type { Featured } from "./front/side_by_side.ts";
import { systemsBlock } from "./front/systems.ts";
import { ablationTable, embeddingTable } from "./tables/ablation.ts";
import { accuracyTable, equationTable } from "./tables/accuracy.ts";
import { calibrationTable } from "./tables/calibration.ts";
import { table6 } from "./tables/cases.ts";
import { distractorTable } from "./tables/distractors.ts";
import { agreementTable, divergenceTable } from "./tables/divergence.ts";
import { equivalenceTable, generalisationTable, shortcutTable } from "./tables/generalisation.ts";
import { sensitivityTable, sweepTable } from "./tables/grid.ts";
import { runsTable } from "./tables/runs.ts";
import { settingsTable } from "./tables/settings.ts";
import type { Figure, Report, Table } from "./types.ts";
import { capitalised, studyTitle } from "./words.ts";

// deno-fmt-ignore
const STUDY_TABLES = [
  ablationTable, sensitivityTable, table6, embeddingTable, calibrationTable, shortcutTable, divergenceTable,
  generalisationTable, distractorTable, equivalenceTable, agreementTable, settingsTable,
];

/** The front page has rows for this many ensembles and other systems. */
const MOST_SYSTEMS = 8;

const headingOf = ({ study }: Setup): string => capitalised(studyTitle(study));

function featuredIn(setups: readonly Setup[], { named, sweeps, plans }: ResultsFolder): Featured[] {
  const titles = new Map(named.map(({ run, title }) => [
    setups.find((setup) => resultsIn(setup).some(({ record }) => record.name === run))!,
    title,
  ]));
  return (titles.size > 0 ? [...titles.keys()] : usualSetups(setups, sweeps, plans)).map((setup, i) => {
    const { preset, epochs } = setup.study.base;
    return {
      ...setup,
      letter: `(${"abc"[i]})`,
      title: titles.get(setup) || `${preset}, ${counted(epochs, "epoch")}`,
    };
  });
}

/** The only figure of its kind is named by the kind alone. Others by as much of their study as tells them apart. */
function withNames(drawn: readonly Figure[]): Figure[] {
  const cut = ({ name }: Figure, parts: number): string => name.split("/").slice(0, parts).join("-");
  const names = drawn.map((figure) => {
    const isTaken = (parts: number): boolean =>
      drawn.some((other) => other !== figure && cut(other, parts) === cut(figure, parts));
    const name = cut(figure, [1, 2].find((parts) => !isTaken(parts)) ?? 3);
    return name.toLowerCase().replace(/[^a-z\d.]+/g, "-").slice(0, 100).replace(/\W+$/, "");
  });
  return drawn.map((figure, i) => {
    const earlier = names.slice(0, i).filter((name) => name === names[i]).length;
    return { ...figure, name: earlier > 0 ? `${names[i]}-${earlier + 1}` : names[i] };
  });
}

export function assemble(folder: ResultsFolder): Report {
  const results = comparable(folder.results), { sweeps, systems } = folder;
  const every = studiesOf(results), unranked = setupsOf(every), featured = featuredIn(unranked, folder);
  const setups = [
    ...featured,
    ...unranked.filter(({ study }) => !featured.some((one) => one.study === study)),
  ];
  const studies = setups.filter(({ isTrunk }) => !isTrunk).flatMap(({ studies }) => studies);
  const latest = sweeps.filter((sweep, i) => !sweeps.slice(i + 1).some((later) => repeats(later, sweep)));
  const grids = latest.toReversed().flatMap((sweep) => measureSweep(sweep, results));

  const accuracies = accuracyTable(setups), ownSweeps = grids.length > 0 ? [sweepTable(grids)] : [];
  accuracies.blocks.push(...systemsBlock(systems));
  const described = setups.map((setup) => [{ text: headingOf(setup) }, { text: setupNote(setup) }]);
  const tables: Table[] = [
    ...ownSweeps,
    accuracies,
    equationTable(setups),
    ...STUDY_TABLES.map((tableOf) => tableOf(studies)),
    {
      name: "setups",
      title: "The set-ups",
      caption: "A set-up is a preset, with any changes to it, on one dataset.",
      blocks: setups.length > 0
        ? [plainBlock([{ text: "Set-up" }, { text: "What was trained" }], described)]
        : [],
    },
    runsTable(every),
  ];

  const sweepLeads = folder.named.length === 0 && featured.every((setup) => breadthOf(setup, sweeps) < 2);
  const shown = featured.map((setup) => studyIn(setup, null));
  const drawn = [
    ...grids.flatMap((grid) => sweepFigures(grid, "sweep-plot", "sweep")).map((figure) => ({
      figure,
      isFront: sweepLeads,
    })),
    ...[
      ablationFigure,
      ...SWEPT.map((setting) => (study: Study) =>
        sweepIn(study, setting, study === studies[0])
          .flatMap((grid) => sweepFigures(grid, `sweep-${setting.replace("Rate", "")}`, "table5"))
      ),
      riskFigure,
      curvesFigure,
    ].flatMap((figuresOf) =>
      studies.flatMap((study) =>
        figuresOf(study).map((figure) => ({ figure, isFront: shown.includes(study) }))
      )
    ),
  ];
  const figures = withNames(drawn.map(({ figure }) => figure));

  const paper = paperTables(featured);
  for (const { name, blocks } of paper) {
    const details = tables.find((table) => table.name === name)!.blocks
      .filter(({ heading }) => featured.length > 0 && heading === headingOf(featured[0]));
    blocks.forEach((block, i) => block.comparisons = details[i]?.comparisons ?? []);
  }
  paper[0].blocks.push(...systemsBlock(systems.slice(0, MOST_SYSTEMS)));
  const calibration = calibrationTable(shown, featured.map(({ letter, title }) => `${letter} ${title}`));
  return {
    front: {
      setups: featured.map((setup) =>
        `${setup.letter} ${setup.title}: ${studyTitle(setup.study)}. ${setupNote(setup)}`
      ),
      tables: [...sweepLeads ? ownSweeps : [], ...paper, ...verdictTable(featured), calibration]
        .filter(({ blocks }) => blocks.length > 0),
      figures: figures.filter((_, i) => drawn[i].isFront),
      notes: [...paperNotes(featured), TESTS_NOTE],
    },
    tables,
    figures,
  };
}
