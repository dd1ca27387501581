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
import { OURS, setUpBuilds } from "./sides.ts";
import { type SetUp, survey } from "./trial.ts";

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

export class Context {
  #splits?: Promise<Dataset>;
  #setUps?: Promise<SetUp[]>;
  readonly dataset: string;
  /** The best rate that any side reaches on a large matrix product, in any precision, once it is measured. */
  productGflops: number | null = null;

  constructor(readonly options: BenchOptions, readonly conditions: Conditions) {
    this.dataset = options.dataset ?? "math23k";
  }

  splits(): Promise<Dataset> {
    return this.#splits ??= loadSplits(resolveConfig({ preset: "gts", dataset: this.dataset }), REPORT);
  }

  /** The set-ups of PyTorch, or none if the kit is timed alone. Finding them also measures the matrix product. */
  setUps(): Promise<SetUp[]> {
    return this.#setUps ??= this.#findSetUps();
  }

  async #findSetUps(): Promise<SetUp[]> {
    const { alone, python, gpu = false } = this.options;
    const { setUps, productGflops } = await survey(
      alone ? [] : await setUpBuilds(python, gpu),
      this.conditions,
    );
    this.productGflops = productGflops;
    return setUps;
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
