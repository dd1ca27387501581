/** All that a folder of results holds for its report. */
import { join } from "node:path";
import { z } from "zod";
import { decodeText } from "../data/files/decode.ts";
import { InputError, messageOf } from "../support/errors.ts";
import { exists, writeAtomically } from "../support/files.ts";
import { copyRecords, type Notices, readResults, type Result } from "./results.ts";
import { MOST_SETUPS } from "./setups.ts";
import { readPlans, type StoredPlan, writePlan } from "./stored_plans.ts";
import { readSweeps, type Sweep, writeSweep } from "./sweeps.ts";
import { readSystems, type System, writeSystem } from "./systems.ts";

/** A user writes it, to choose the front page's set-ups. */
const FRONT_PAGE = "front-page.json";

/** A set-up, named by any one of its runs, and perhaps with a title for its column. */
export interface NamedSetup {
  run: string;
  title?: string;
}

export interface ResultsFolder {
  results: readonly Result[];
  sweeps: readonly Sweep[];
  plans: readonly StoredPlan[];
  systems: readonly System[];
  named: readonly NamedSetup[];
}

const frontPageSchema = z.strictObject({
  setups: z.array(z.strictObject({ run: z.string(), title: z.string().optional() })).max(MOST_SETUPS),
});

async function readNamedSetups(path: string): Promise<NamedSetup[]> {
  if (!await exists(path)) return [];
  try {
    return frontPageSchema.parse(JSON.parse(await decodeText(await Deno.readFile(path), path, {}))).setups;
  } catch (cause) {
    throw new InputError(
      `${path} must name up to ${MOST_SETUPS} set-ups, as in {"setups": [{"run": "cpu-3f9a1c0b7d2e", "title": "Small"}]}.\n` +
        (cause instanceof z.ZodError ? z.prettifyError(cause) : messageOf(cause)),
      { cause },
    );
  }
}

/** It throws unless the folder has a finished run or a scored system. */
export async function readFolder(folder: string, notices: Notices = {}): Promise<ResultsFolder> {
  const systems = await readSystems(folder, notices), path = join(folder, FRONT_PAGE);
  const results = await readResults(folder, notices).catch((error) => {
    if (error instanceof InputError && systems.length > 0) return [];
    throw error;
  });
  const named = (await readNamedSetups(path)).filter(({ run }) => {
    const isThere = results.some(({ record }) => record.name === run);
    if (!isThere) notices.onWarning?.(`${path} names ${run}, which is not a finished run of that folder.`);
    return isThere;
  });
  const [sweeps, plans] = [await readSweeps(folder, notices), await readPlans(folder, notices)];
  return { results, sweeps, plans, systems, named };
}

/** Copies what a report is made from into `out`, without checkpoints. `out` keeps a front page of its own. */
export async function copyFolder(from: ResultsFolder, out: string, compresses = false): Promise<void> {
  await copyRecords(from.results, out, compresses);
  for (const sweep of from.sweeps) await writeSweep(out, sweep);
  for (const plan of from.plans) await writePlan(out, plan);
  for (const system of from.systems) await writeSystem(out, system);
  if (from.named.length > 0 && !await exists(join(out, FRONT_PAGE))) {
    await writeAtomically(join(out, FRONT_PAGE), `${JSON.stringify({ setups: from.named }, null, 2)}\n`);
  }
}
