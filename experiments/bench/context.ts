/** What the cases share. Each part is made when a case first asks for it. */
import { join } from "node:path";
import type { Dataset } from "../../lib/data/problem.ts";
import { checkpointOf } from "../../lib/store/locate.ts";
import { cachePath } from "../../lib/support/files.ts";
import { CHECKPOINT, readRun } from "../../lib/store/folder.ts";
import { runName } from "../../lib/config/identity.ts";
import { resolveConfig, type Settings } from "../../lib/config/settings.ts";
import { loadSplits } from "../../lib/config/splits.ts";
import { note, REPORT } from "../cli/output.ts";
import { type Conditions, race } from "./race.ts";
import { type Build, OURS, peerSide, setUpBuilds } from "./sides.ts";

export interface BenchOptions {
  /** Timed rounds for each case, after one that warms up. */
  rounds: number;
  /** Whether every side runs on an NVIDIA card. */
  gpu?: boolean;
  /** Whether to time the kit with no peer, so that no Python is needed. */
  alone?: boolean;
  /** Takes the place of Math23k. */
  dataset?: string;
  run?: string;
  python?: string;
  out?: string;
}

/** A card needs a larger product than a processor to reach its rate. */
const PRODUCT_SIZE = { processor: 3072, card: 8192 };

export class Context {
  #splits?: Promise<Dataset>;
  #builds?: Promise<Build[]>;
  readonly dataset: string;
  /** The best rate that any side reaches on a large matrix product, once it is measured. */
  productGflops: number | null = null;

  constructor(readonly options: BenchOptions, readonly conditions: Conditions) {
    this.dataset = options.dataset ?? "math23k";
  }

  splits(): Promise<Dataset> {
    return this.#splits ??= loadSplits(resolveConfig({ preset: "gts", dataset: this.dataset }), REPORT);
  }

  /** The builds of PyTorch, or none if the kit is timed alone. Setting them up also measures the matrix product. */
  builds(): Promise<Build[]> {
    return this.#builds ??= this.#setUpBuilds();
  }

  async #setUpBuilds(): Promise<Build[]> {
    const { alone, python, gpu = false } = this.options;
    const builds = alone ? [] : await setUpBuilds(python, gpu);
    const size = gpu ? PRODUCT_SIZE.card : PRODUCT_SIZE.processor;
    const sides = [OURS, ...builds.map(({ name, python }) => ({ ...peerSide("tuned", python), name }))];
    const outcomes = await race<string | null>(sides, { kind: "product", size }, 5, this.conditions);
    const rates = outcomes.map(({ replies }) =>
      2 * size ** 3 / 1e9 / Math.min(...replies.map(({ seconds }) => seconds))
    );
    note(
      `Matrix product, GFLOP/s: ${sides.map(({ name }, i) => `${rates[i].toFixed(0)} (${name})`).join(", ")}`,
    );
    this.productGflops = Math.max(...rates);
    return builds.map((build, i) => ({
      ...build,
      name: `${outcomes[i + 1].replies[0].result} (${build.name})`,
    }));
  }

  /** The checkpoint of `--run`, or else of a short run, which is trained once and cached. */
  async checkpoint(shortRun: Settings): Promise<string> {
    if (this.options.run) return checkpointOf(this.options.run);
    const config = resolveConfig({ ...shortRun, dataset: this.dataset, epochs: 1, evalLimit: 32 });
    const out = cachePath("bench", runName(config, (await this.splits()).fingerprint));
    if (!await readRun(out)) {
      note(`Training a short ${config.preset} run for its weights (once)`);
      await race([OURS], { kind: "train", config, out }, 1, this.conditions);
    }
    return join(out, CHECKPOINT);
  }
}
