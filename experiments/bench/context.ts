/** What the cases share. Each part is made when a case first asks for it. */
import { join } from "node:path";
import type { Dataset } from "../../lib/data/problem.ts";
import { InputError } from "../../lib/support/errors.ts";
import { cachePath, exists, statOrNull } from "../../lib/support/files.ts";
import { CHECKPOINT, readRun } from "../../lib/store/folder.ts";
import { runName } from "../../lib/config/identity.ts";
import { resolveConfig, type Settings } from "../../lib/config/settings.ts";
import { loadSplits } from "../../lib/training/splits.ts";
import { note, REPORT } from "../cli/output.ts";
import { race } from "./race.ts";
import { OURS, setUpPeers, type Side } from "./sides.ts";

export interface BenchOptions {
  threads: number;
  /** Timed rounds for each case, after one that warms up. */
  rounds: number;
  run?: string;
  python?: string;
  out?: string;
}

const PRODUCT_SIZE = 3072;

export class Context {
  #math23k?: Promise<Dataset>;
  #peers?: Promise<Side[]>;
  /** The best rate that any side reaches on a large matrix product, once it is measured. */
  productGflops: number | null = null;

  constructor(readonly options: BenchOptions) {}

  math23k(): Promise<Dataset> {
    return this.#math23k ??= loadSplits(resolveConfig({ preset: "gts" }), REPORT);
  }

  /** The builds of PyTorch. Setting them up also measures the matrix product. */
  peers(): Promise<Side[]> {
    return this.#peers ??= setUpPeers(this.options.python).then((peers) => this.#measureProduct(peers));
  }

  async #measureProduct(peers: readonly Side[]): Promise<Side[]> {
    const job = { kind: "product", size: PRODUCT_SIZE } as const, sides = [OURS, ...peers];
    const outcomes = await race<string | null>(sides, job, 5, this.options.threads);
    const rates = outcomes.map(({ replies }) =>
      2 * PRODUCT_SIZE ** 3 / 1e9 / Math.min(...replies.map(({ seconds }) => seconds))
    );
    note(
      `Matrix product, GFLOP/s: ${sides.map(({ name }, i) => `${rates[i].toFixed(0)} (${name})`).join(", ")}`,
    );
    this.productGflops = Math.max(...rates);
    return peers.map((peer, i) => ({ ...peer, name: `${outcomes[i + 1].replies[0].result} (${peer.name})` }));
  }

  /** The checkpoint of `--run`, or else of a short run on Math23k, which is trained once and cached. */
  async checkpoint(shortRun: Settings): Promise<string> {
    const { run, threads } = this.options;
    if (run) return checkpointOf(run);
    const config = resolveConfig({ ...shortRun, epochs: 1, evalLimit: 32 });
    const out = cachePath("bench", runName(config, (await this.math23k()).fingerprint));
    if (!await readRun(out)) {
      note(`Training a short ${config.preset} run for its weights (once)`);
      await race([OURS], { kind: "train", config, out }, 1, threads);
    }
    return join(out, CHECKPOINT);
  }
}

export async function checkpointOf(run: string): Promise<string> {
  const path = (await statOrNull(run))?.isFile ? run : join(run, CHECKPOINT);
  if (await exists(path)) return path;
  throw new InputError(`${run} holds no ${CHECKPOINT}. Give --run the folder of a run that has trained.`);
}
