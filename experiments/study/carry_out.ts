/** What every plan's command does: list its runs, submit them, or run what is missing and export. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { ARMS } from "../../lib/config/arms.ts";
import { buildReport, exportReport } from "../../lib/report/mod.ts";
import { excerptOf, withoutTests } from "../../lib/report/pages.ts";
import { pageMarkdown } from "../../lib/report/render/markdown.ts";
import { type Plan, withSeeds } from "../../lib/study/plans.ts";
import { DEFAULT_OUT, readResults } from "../../lib/study/results.ts";
import { threadsAskedFor } from "../../lib/study/running/hardware.ts";
import { inspectPlan, runPlan } from "../../lib/study/running/run_plan.ts";
import {
  isFinished,
  needingWork,
  type PlannedRun,
  type Schedule,
  schedule,
  timeLeft,
} from "../../lib/study/running/schedule.ts";
import { submit } from "../../lib/study/running/slurm.ts";
import { InputError, KitError } from "../../lib/support/errors.ts";
import { resolveInPlan, type Settings } from "../../lib/config/settings.ts";
import { csvOf, type Sweep, writeSweep } from "../../lib/study/sweeps.ts";
import { counted, duration, note, printResult, REPORT } from "../cli/output.ts";
import { commandLine, quoted, REFERENCE, shortPath } from "../cli/paths.ts";
import { settingsFrom } from "../cli/settings.ts";
import { interruptible } from "../cli/signals.ts";
import { type PlanFlags, seedsFrom } from "./flags.ts";
import { listingOf, planDisplay, summaryOf } from "./progress.ts";
import { checkSlurmFlags } from "./slurm_flags.ts";
import { TASK } from "./slurm_task.ts";

export * from "../../lib/study/plans.ts";

/** A plan under its command's name, and the grid that it comes from if there is one. */
interface Task {
  name: string;
  plan: Plan;
  /** The names of the tables that it prints. */
  shows: readonly string[];
  /** The heading of the rows of the one block to print, where it makes only that part of a table. */
  part?: string;
  sweep?: Sweep;
}

/** The plan's tables, from its own runs alone. */
async function tablesOf(finished: readonly string[], { name, shows, part, sweep }: Task): Promise<string> {
  const report = await buildReport(await readResults(finished), sweep && [sweep]);
  const made = [...report.front.tables, ...report.tables].filter(({ blocks }) => blocks.length > 0);
  const page = excerptOf(report, shows.filter((one) => made.some((table) => table.name === one)));
  const tables = page.tables.map((table) => ({
    ...table,
    blocks: table.blocks.filter(({ columns }) => !part || columns[0].text === part),
  }));
  return pageMarkdown(name === "tables" ? withoutTests(page) : { ...page, tables });
}

/** Tells of the plan's unfinished runs that ship with the kit. */
function noteShipped({ runs }: Schedule): void {
  const left = runs.filter((run) => !isFinished(run));
  const shipped = left.filter(({ name }) => existsSync(join(REFERENCE, "runs", name, "record.json")));
  if (shipped.length === 0) return;
  note(
    `The kit ships the results of ${shipped.length} of the ${counted(left.length, "run")} to do. ` +
      `To take those in seconds, and save about ${
        duration(shipped.reduce((sum, run) => sum + timeLeft(run), 0))
      } ` +
      `of training, add --reuse ${quoted(shortPath(REFERENCE))}`,
  );
}

const listed = (runs: readonly PlannedRun[]): object[] =>
  runs.map(({ name, label, folder, needsDownload, status, error }) => ({
    name: needsDownload ? null : name,
    label,
    folder: needsDownload ? null : folder,
    status,
    error: error?.message ?? null,
  }));

function showSchedule(flags: PlanFlags, planned: Schedule): void {
  const runs = listed(planned.runs).map((run, i) => ({
    ...run,
    seconds: Math.round(planned.runs[i].seconds),
  }));
  printResult(flags, { runs, seconds: Math.round(planned.seconds) }, () => listingOf(planned));
  noteShipped(planned);
}

async function exportAndShow(
  runs: PlannedRun[],
  out: string,
  flags: PlanFlags,
  task: Task,
): Promise<void> {
  const { sweep } = task;
  const finished = runs.filter(isFinished).map(({ folder }) => folder);
  const files = finished.length > 0 ? await exportReport(out, REPORT) : [];
  const tables = files.length > 0 && !flags.json ? [`${await tablesOf(finished, task)}\n`] : [];
  const csv = sweep && files.length > 0 ? join(out, csvOf(sweep)) : undefined;
  printResult(flags, { runs: listed(runs), files, csv }, () => [
    ...tables,
    ...csv ? [`This sweep's scores are in ${shortPath(csv)}.`] : [],
    files.length > 0
      ? `All the tables and plots are in ${
        shortPath(join(out, "report.html"))
      }, with CSV, Markdown and LaTeX beside it.`
      : "No run finished.",
  ]);
  const failed = runs.filter(({ status }) => status === "failed");
  for (const [error, alike] of Map.groupBy(failed, ({ error }) => error?.message)) {
    note(`error: ${alike.map(({ name, label }) => `${name} (${label})`).join(", ")} failed: ${error}`);
  }
  if (failed.length === 0) return;
  note(`To try ${counted(failed.length, "failed run")} again: ${commandLine(...Deno.args)}`);
  Deno.exitCode = failed.every(({ error }) => error instanceof KitError) ? 2 : 1;
}

async function onSlurm(task: Task, out: string, flags: PlanFlags): Promise<void> {
  const { plan } = task;
  const { partition, time, gpus, jobs, sbatch: extra } = flags;
  const threads = threadsAskedFor() ?? 1;
  const planned = await schedule(
    plan,
    out,
    { jobs: jobs ?? plan.length, threads, gpus: gpus ? [gpus] : [] },
    { ...REPORT, isDry: flags.dryRun, reuse: flags.reuse, study: task.name },
  );
  if (flags.dryRun) return showSchedule(flags, planned);
  note(summaryOf(planned));
  noteShipped(planned);
  const missing = await needingWork(planned.runs);
  if (missing.length === 0) return exportAndShow(planned.runs, out, flags, task);

  const after = [
    Deno.execPath(),
    "run",
    "-A",
    fileURLToPath(Deno.mainModule),
    "export",
    "--from",
    resolve(out),
  ];
  const submitted = await submit(missing, out, {
    partition,
    time,
    gpus,
    jobs,
    extra,
    threads,
    task: TASK,
    after,
  });
  printResult(flags, { runs: listed(planned.runs), slurm: submitted }, () => [
    `Submitted ${counted(missing.length, "run")} as job ${submitted.arrayJobs.join(", ")}, ` +
    `and their export as job ${submitted.exportJob}.`,
    `Their logs will be in ${shortPath(submitted.folder)}, and the report in ${
      shortPath(join(out, "report.html"))
    }.`,
  ]);
}

export async function settingsAndSeeds(flags: PlanFlags): Promise<{ settings: Settings; seeds: number[] }> {
  checkSlurmFlags(flags);
  const settings = await settingsFrom(flags);
  const { seed, idea, ideaFile } = resolveInPlan(settings);
  if (idea !== null && ideaFile === null) {
    throw new InputError(
      `The idea "${idea}" is code, so it cannot come from a flag by its name. Give its file with --idea.`,
    );
  }
  const seeds = seedsFrom(flags, seed);
  if (!seeds) {
    throw new InputError(
      `--seeds ${flags.seeds} is a count, which must be from 1 to 1000. For that one seed, use --seed.`,
    );
  }
  return { settings, seeds };
}

/** Refuses a flag that the plan overrules in all its runs, as `ablate --arms plain` does with `--alpha`. */
function checkFlagsCount({ set, arm, alpha, pruningRate, seed }: PlanFlags, plan: Plan): void {
  const given = { alpha, pruningRate, seed, ...set };
  const [lost] = (["alpha", "pruningRate", "seed", "variant"] as const).filter((name) =>
    given[name] !== undefined && plan.every((run) => run[name] !== given[name])
  );
  const isArmLost = arm && !given.variant && plan.every(({ variant }) => variant !== ARMS[arm].variant);
  if (!lost && !isArmLost) return;
  throw new InputError(
    `No run of this plan would have ${
      lost ? `${lost} ${given[lost]}` : `the arm ${arm}`
    }, since the plan sets that itself. Leave it out.`,
  );
}

export async function carryOutPlan(flags: PlanFlags, task: Task): Promise<void> {
  const { plan, sweep } = task;
  checkFlagsCount(flags, plan);
  const { out = DEFAULT_OUT, jobs = 1, reuse } = flags;
  if (sweep && !flags.dryRun) await writeSweep(out, sweep);
  if (flags.slurm) return onSlurm(task, out, flags);
  if (flags.dryRun) return showSchedule(flags, await inspectPlan(plan, { out, jobs, reuse, ...REPORT }));

  const display = planDisplay();
  const runs = await interruptible((signal, arm) =>
    runPlan(plan, {
      out,
      jobs,
      reuse,
      study: task.name,
      signal,
      ...REPORT,
      onEvent(event): void {
        if (event.kind === "training" && event.event.kind === "start") arm();
        display(event);
        if (event.kind === "schedule") noteShipped(event.schedule);
      },
    }), { armed: false });
  await exportAndShow(runs, out, flags, task);
}

export async function carryOut(
  flags: PlanFlags,
  planOf: (settings: Settings) => Plan,
  task: Omit<Task, "plan">,
): Promise<void> {
  const { settings, seeds } = await settingsAndSeeds(flags);
  await carryOutPlan(flags, { ...task, plan: withSeeds(planOf(settings), seeds) });
}
