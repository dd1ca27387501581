/** What an epoch of each baseline costs, beside one of the tree model of the same width. */
import { resolveConfig, type Settings } from "../../lib/config/settings.ts";
import { BASELINES } from "../../lib/config/baselines/table.ts";
import { inScratchFolder } from "./alone.ts";
import type { Context } from "./context.ts";
import { race } from "./race.ts";
import { type Findings, spreadOf, type Timing } from "./result.ts";
import { OURS } from "./sides.ts";
import type { RunSummary } from "./workload.ts";

/** The first of three epochs warms up, and is the one in which a ranker does not train yet. */
const SHORT_RUN = { preset: "cpu", limit: 640, evalLimit: 1, epochs: 3 } as const;

function timeEpochs({ dataset, conditions }: Context, settings: Settings): Promise<Timing> {
  return inScratchFolder(async (out) => {
    const config = resolveConfig({ ...SHORT_RUN, dataset, ...settings });
    const [{ replies, peakMegabytes }] = await race<RunSummary>(
      [OURS],
      { kind: "train", config, out },
      1,
      conditions,
    );
    return {
      seconds: spreadOf(replies[0].result.epochSeconds.slice(1)),
      peakMegabytes,
      peakCardMegabytes: null,
    };
  });
}

export async function baselines(context: Context): Promise<Findings> {
  const tree = await timeEpochs(context, {});
  const notes = [
    `An epoch of SCR with the cpu preset's tree model, on ${SHORT_RUN.limit} problems. Against it, in time and memory:`,
  ];
  for (const { name, title } of BASELINES.filter(({ name }) => name !== "gts")) {
    const { seconds, peakMegabytes } = await timeEpochs(context, { baseline: name });
    const memory = peakMegabytes && tree.peakMegabytes
      ? ` and ${(peakMegabytes / tree.peakMegabytes).toFixed(2)}×`
      : "";
    notes.push(`${title} ${(seconds.median / tree.seconds.median).toFixed(2)}×${memory}.`);
  }
  return { ours: tree, notes };
}
