/** The page that goes with an exported model. It is made to be shared, so it holds no path of this machine. */
import { trainingSourcesOf } from "../data/datasets.ts";
import type { Config } from "../config/config.ts";
import { withoutPaths } from "../config/places.ts";
import type { NetworkName } from "../method/networks.ts";
import { isPartFile } from "../model/own.ts";
import { isFromScratch } from "../model/stack.ts";
import type { TrainedModel } from "../store/checkpoint.ts";
import type { RunRecord, Scores } from "../store/record.ts";

const ASDIV = "ASDiv is under CC BY-NC 4.0, which allows no commercial use";

/** Each named dataset's credit and licence. */
export const DATASET_TERMS: ReadonlyMap<string, readonly [credit: string, licence: string]> = new Map([
  ["bundled", ["generated from SCR Kit's model-written templates", "MIT"]],
  ["math23k", ["Wang, Liu and Shi 2017", "none stated"]],
  ["ape210k", ["Zhao et al. 2020", "none stated"]],
  ["ape210k-valid", ["Zhao et al. 2020; Ape210k's validation file", "none stated"]],
  ["svamp", [
    "Patel, Bhattamishra and Goyal 2021; its training split is MAWPS and ASDiv-A",
    `SVAMP is under MIT. MAWPS states none. ${ASDIV}`,
  ]],
  ["mawps", ["Koncel-Kedziorski et al. 2016", "none stated"]],
  ["asdiv-a", ["Miao, Liang and Su 2020", ASDIV]],
]);

export interface Exported {
  trained: TrainedModel;
  network: NetworkName | "both";
  /** Null for a checkpoint that came without its record. */
  record: RunRecord | null;
  float16: boolean;
  /** Whether the encoder is also written for Python. */
  hasEncoderFolder: boolean;
}

const NETWORK_WORDS = {
  source: "the source network",
  subnetwork: "the sub-network",
  both: "all the networks",
};

/** A user's name for something, as text that Markdown leaves alone. */
const literal = (text: string): string => text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>|&$~]/g, "\\$&");

function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function modelSection({ trained, network, float16 }: Exported, config: Config): string[] {
  const { variant, alpha, pruningRate, seed } = config;
  // An export's config no longer tells how its weights were trained.
  const isExport = trained.name.startsWith(`${trained.parent}-`);
  const method = variant === "single"
    ? "one network, without SCR"
    : `variant ${variant}, α ${alpha}, pruning rate ${pruningRate}`;
  return [table(["part", "is"], [
    ["Network", `${NETWORK_WORDS[network]} of ${literal(trained.name)}`],
    ["Encoder", literal([config.encoder, ...trained.networks.model.blocks ?? []].join(" + "))],
    ["Decoder", literal(config.decoder)],
    ...isExport ? [] : [["Training", `preset ${config.preset}, seed ${seed}; ${method}`]],
    ...config.idea ? [["Idea", literal(config.idea)]] : [],
    ["Weights", `${float16 ? 16 : 32}-bit floats`],
  ])];
}

function dataSection({ trained: { parent } }: Exported, config: Config): string[] {
  const { validation, test, fold, encoder } = config;
  const uses = [
    ...trainingSourcesOf(config).map((name) => [name, fold === null ? "training" : `training, fold ${fold}`]),
    ...validation ? [[validation, "validation"]] : [],
    ...test ? [[test, "test"]] : [],
  ];
  const ownFile = ["a file of the model's author", "not known to the kit: ask the author"];
  const rows = uses.map(([name, use]) => [literal(name), use, ...DATASET_TERMS.get(name) ?? ownFile]);
  const isPretrained = !isFromScratch(encoder) && !isPartFile(encoder);
  return [
    table(["data", "used for", "credit", "licence"], rows),
    ...parent ? [`It started from the run ${literal(parent)}. The terms of that run's data apply too.`] : [],
    ...isPretrained ? [`Its encoder started from ${literal(encoder)}, which has a licence of its own.`] : [],
    "The checkpoint holds the tokenizer's vocabulary and hashes of " +
    "the training problems, and no problem's text.",
  ];
}

function scoresSection({ trained, record, network: exported, float16 }: Exported): string[] {
  const network = exported === "both" ? trained.networks.names.at(-1)! : exported;
  const percent = (value?: number | null, interval?: readonly number[] | null): string =>
    typeof value === "number" && interval
      ? `${value.toFixed(1)} [${interval.map((end) => end.toFixed(1)).join(", ")}]`
      : "–";
  const rowOf = ([split, { problems, overlap, [network]: own }]: [string, Scores]): string[] => [
    literal(split),
    String(problems),
    percent(own?.answerAccuracy, own?.answerInterval),
    percent(own?.equationAccuracy, own?.equationInterval),
    String(overlap?.problems ?? "not counted"),
    percent(overlap?.rest?.[network]?.answerAccuracy, overlap?.rest?.[network]?.answerInterval),
  ];
  const rows = Object.entries(record?.scores ?? {}).map(rowOf);
  if (rows.length === 0) {
    return ["No scores were stored with this model. The command `eval`, below, gives them."];
  }
  return [
    table([
      "split",
      "problems",
      "answer accuracy",
      "equation accuracy",
      "also in training",
      "answer accuracy without those",
    ], rows),
    `These are percentages with 95% intervals for ${
      NETWORK_WORDS[network]
    }, from the run's record. They are of one seed` +
    `${record!.config.answerCheck ? ", with the answer check" : ""}` +
    `${float16 ? ", and were measured before the weights were rounded to 16 bits" : ""}. ` +
    "Expect lower scores on problems that are unlike the training data.",
  ];
}

function loadingSection({ hasEncoderFolder }: Exported, { encoder, decoder }: Config): string[] {
  const parts = [encoder, decoder].filter((name) => isPartFile(name));
  const fenced = (language: string, ...lines: string[]): string =>
    ["```" + language, ...lines, "```"].join("\n");
  return [
    "With SCR Kit, where `MODEL` is this folder:",
    fenced(
      "sh",
      "deno task solve --run MODEL --file problems.txt",
      "deno task eval --run MODEL --dataset problems.csv",
    ),
    fenced(
      "ts",
      'import { loadSolver } from "./lib/mod.ts";',
      "",
      'using solver = await loadSolver("MODEL");',
      "const { source, confidence } = await solver.solve(text);",
    ),
    ...parts.length === 0 ? [] : [
      `It also needs its author's ${
        literal(parts.join(" and "))
      }, which is a program and is not in this folder. ` +
      "Read it first, and then name it with `--part`, or with the option `parts`.",
    ],
    ...!hasEncoderFolder ? [] : [
      "The encoder alone, in Python:",
      fenced(
        "python",
        "from transformers import AutoModel, AutoTokenizer",
        "",
        'model, tokenizer = AutoModel.from_pretrained("MODEL/encoder"), AutoTokenizer.from_pretrained("MODEL/encoder")',
      ),
    ],
  ];
}

/** Markdown, with the front matter that model hubs read. */
export function modelCard(exported: Exported): string {
  const { name, languages } = exported.trained;
  const config = withoutPaths(exported.trained.config);
  const spoken = languages.map((language) => language === "zh" ? "Chinese" : "English").join(" and ");
  return [
    `---\nlanguage: [${languages.join(", ")}]\ntags: [math-word-problems, scr-kit]\n---`,
    `# ${literal(exported.network === "both" ? name : `${name}-${exported.network}`)}`,
    `This model reads a math word problem${
      spoken && ` in ${spoken}`
    }, and writes an arithmetic expression for its answer. ` +
    "It was trained with SCR Kit, a research kit for the paper _Self-consistent Reasoning for Solving Math Word " +
    "Problems_ (arXiv:2210.15373).",
    ...modelSection(exported, config),
    "## Data and licences",
    ...dataSection(exported, config),
    "## Scores",
    ...scoresSection(exported),
    "## How to load it",
    ...loadingSection(exported, config),
  ].join("\n\n") + "\n";
}
