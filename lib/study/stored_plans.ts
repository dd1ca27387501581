/** A plan's study as it is stored beside its runs, in `studies/NAME.json`: its name, what it varies, and its runs. */
import { createHash } from "node:crypto";
import { join } from "node:path";
import { z } from "zod";
import { checkVersion } from "../store/versions.ts";
import { FormatError } from "../support/errors.ts";
import { writeAtomically } from "../support/files.ts";
import { childrenOf, type Notices, unlessDamaged } from "./results.ts";

const [FOLDER, VERSION] = ["studies", 1];

export interface StoredPlan {
  /** Its command, such as `ablate`. */
  name: string;
  /** The settings in which its runs differ. */
  varies: string[];
  /** The runs' names. */
  runs: string[];
}

const fileSchema = z.object({
  /** Rises with each plan that is stored in a folder. */
  order: z.number(),
  name: z.string(),
  varies: z.array(z.string()),
  runs: z.array(z.string()),
});

async function readFile(path: string): Promise<z.infer<typeof fileSchema>> {
  try {
    const json = JSON.parse(await Deno.readTextFile(path));
    checkVersion(path, json?.version, VERSION);
    return fileSchema.parse(json);
  } catch (cause) {
    if (cause instanceof FormatError) throw cause;
    throw new FormatError(`${path} is damaged. Run its plan again, which trains nothing twice.`, { cause });
  }
}

/** The plans that are stored in `out`, oldest first. */
export async function readPlans(
  out: string,
  notices: Notices = {},
): Promise<(StoredPlan & { order: number })[]> {
  const paths = (await childrenOf(join(out, FOLDER))).filter((path) => path.endsWith(".json"));
  const plans = await Array.fromAsync(paths, (path) => unlessDamaged(readFile(path), notices));
  return plans.filter((plan) => plan !== null).sort((a, b) => a.order - b.order);
}

/** Stores the plan as the newest in `out`. The same plan always has the same file. */
export async function writePlan(out: string, { name, varies, runs }: StoredPlan): Promise<void> {
  const hash = createHash("sha256").update(JSON.stringify([name, runs])).digest("hex").slice(0, 8);
  const order = ((await readPlans(out)).at(-1)?.order ?? 0) + 1;
  await writeAtomically(
    join(out, FOLDER, `${name.replace(/[^\w-]+/g, "-").slice(0, 40)}-${hash}.json`),
    `${JSON.stringify({ version: VERSION, order, name, varies, runs })}\n`,
  );
}
