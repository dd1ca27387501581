/** A run's model, for sharing: one network by itself, or both. */
import { dirname, join } from "node:path";
import { ARMS } from "../config/arms.ts";
import { withoutPaths } from "../config/places.ts";
import { merged, unmerged } from "../method/alone.ts";
import { type NetworkName, Networks } from "../method/networks.ts";
import { baseOf } from "../model/adapters.ts";
import { encoderOf } from "../model/model.ts";
import { identify, saveCheckpoint } from "../store/checkpoint.ts";
import { CHECKPOINT, CONFIG, readRecord } from "../store/folder.ts";
import { checkpointOf, OPEN_OPTIONS, openModel, type OpenOptions } from "../store/locate.ts";
import type { RunRecord } from "../store/record.ts";
import type { RunPath } from "../store/run_path.ts";
import { checkOptions, wrongArgument } from "../support/arguments.ts";
import { InputError } from "../support/errors.ts";
import { exists, isDraft, statOrNull } from "../support/files.ts";
import { writeOwnFiles } from "../support/own_files.ts";
import { put } from "../tensor/tensors.ts";
import { modelCard } from "./model_card.ts";
import { trainedOn } from "./overlap.ts";

export interface ExportModelOptions extends OpenOptions {
  /** By default the sub-network, if the run has one. `both` keeps the run's two networks, and its name. */
  network?: NetworkName | "both";
  /** Store the weights as 16-bit floats, in half the space. */
  float16?: boolean;
}

/** Only an earlier export of the same network may be replaced. A run's own folder has its name too, and a config. */
async function checkFree(out: string, name: string, run: RunPath): Promise<void> {
  const found = await statOrNull(out);
  if (!found) return;
  if (found.isDirectory && (await Array.fromAsync(Deno.readDir(out))).every(({ name }) => isDraft(name))) {
    return;
  }
  const path = join(out, CHECKPOINT);
  const isExport = await exists(path) && !await exists(join(out, CONFIG)) &&
    await Deno.realPath(path) !== await Deno.realPath(await checkpointOf(run));
  if (isExport && (await identify(path)).name === name) return;
  throw new InputError(`${out} already holds something else. Export into a new folder.`);
}

/** The run's record: beside its checkpoint, or among the runs next to its folder, as the shipped models' are. */
async function recordOf(run: RunPath, name: string): Promise<RunRecord | null> {
  const folder = dirname(await checkpointOf(run));
  const record = await readRecord(folder) ?? await readRecord(join(folder, "..", "runs", name));
  return record?.name === name ? record : null;
}

/** An export holds no path, so it could not find an encoder's folder again. */
const isOnHub = ({ model }: Networks): boolean => "revision" in model.encoder;

function byItself(networks: Networks, network: NetworkName): Networks {
  const { model, weight } = (isOnHub(networks) ? unmerged : merged)(networks, network);
  const alone = new Networks({ ...model, ideaWeights: undefined }, "single");
  for (const [name, { frozen }] of Object.entries(alone.layout)) {
    if (!frozen) put(alone.weights.source, name, weight(name));
  }
  return alone;
}

/**
 * Writes one network, with its mask applied, as a run that `loadSolver` opens. A transformer is also written to
 * `encoder/`, for Python's `transformers`, with any adapters merged in. `README.md` is the model card.
 * With `network: "both"` it writes only the checkpoint and the card. It returns the files' paths.
 *
 * ```ts ignore
 * const files = await exportModel("my-run", "pruned");
 * ```
 */
export async function exportModel(
  run: RunPath,
  out: string,
  options: ExportModelOptions = {},
): Promise<string[]> {
  if (typeof out !== "string") throw wrongArgument("exportModel", "a run and then a folder's path", out);
  checkOptions("exportModel", options, { network: "text", float16: "true or false", ...OPEN_OPTIONS });
  using trained = await openModel(run, options);
  const { networks, progress, tokenizer, languages, reading, answerCounts } = trained;
  const { network = networks.names.at(-1)! } = options;
  if (network !== "both" && !networks.names.includes(network)) {
    throw new InputError(`The run has no network "${network}". It has ${networks.names.join(" and ")}.`);
  }
  const name = network === "both" ? trained.name : `${trained.name}-${network}`;
  await checkFree(out, name, run);

  const dtype = options.float16 ? "F16" : "F32";
  const config = withoutPaths(trained.config);
  const shared = {
    name,
    fingerprints: await trainedOn(trained),
    languages,
    reading,
    answerCounts,
    tokenizer,
  };
  const path = join(out, CHECKPOINT);
  let encoderFiles: string[] | undefined;
  if (network === "both") {
    if (baseOf(networks.model) && !isOnHub(networks)) {
      throw new InputError(
        "This run's adapters need an encoder's folder, which an export does not name. Export one network, which merges them.",
      );
    }
    await saveCheckpoint(path, { ...shared, parent: trained.parent, config, networks }, progress, { dtype });
  } else {
    using alone = byItself(networks, network);
    const plain = { ...config, ...ARMS.plain, adapterRank: baseOf(alone.model) ? config.adapterRank : null };
    await saveCheckpoint(
      path,
      { ...shared, parent: trained.name, config: plain, networks: alone },
      progress,
      { dtype },
    );
    const { model, read } = merged(networks, network);
    const weights = { read, hasForms: model.quantityForms ?? false, dtype } as const;
    encoderFiles = await encoderOf(model).export?.(join(out, "encoder"), model.encoder, tokenizer, weights);
  }
  const card = modelCard({
    trained,
    network,
    record: await recordOf(run, trained.name),
    float16: dtype === "F16",
    hasEncoderFolder: Boolean(encoderFiles?.length),
  });
  const cardFiles = await writeOwnFiles(out, { "README.md": card }).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    options.onWarning?.(`The model card in ${out} has been edited, and is left as it is.`);
    return [];
  });
  return [path, ...encoderFiles ?? [], ...cardFiles];
}
