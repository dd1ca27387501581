import { cpus } from "node:os";
import { checkpointOf } from "../../lib/store/locate.ts";
import { SetupError } from "../../lib/support/errors.ts";
import { type Backend, startBackend } from "../../lib/tensor/backend.ts";
import type { CaseName } from "./command.ts";
import { note, REPORT } from "../cli/output.ts";
import { checkUnused, cpuRun, prepare, solve } from "./alone.ts";
import { baselines } from "./baselines.ts";
import { adapterStep, beam, cpuStep, encoderStep, gtsStep, paperStep } from "./compared.ts";
import { type BenchOptions, Context } from "./context.ts";
import { deviceVariables } from "./race.ts";
import { type BenchResult, type CaseResult, caseResult, type Findings } from "./result.ts";

const CASES: Record<CaseName, (context: Context) => Promise<Findings>> = {
  "paper-step": paperStep,
  "adapter-step": adapterStep,
  "encoder-step": encoderStep,
  "gts-step": gtsStep,
  "cpu-step": cpuStep,
  beam,
  solve,
  prepare,
  baselines,
  "cpu-run": cpuRun,
};

/** The backend that our workers will have. */
async function startOn(onCard: boolean): Promise<Backend> {
  for (const [name, value] of Object.entries(deviceVariables(onCard))) Deno.env.set(name, value);
  const backend = await startBackend(REPORT);
  if (onCard && !backend.card) {
    throw new SetupError(`--gpu needs the cuda backend, but this process has started ${backend.backend}.`);
  }
  return backend;
}

export async function runBench(names: readonly CaseName[], options: BenchOptions): Promise<BenchResult> {
  if (options.run) await checkpointOf(options.run);
  if (options.out) await checkUnused(options.out);
  const { backend, card, kernels, precision, threads } = await startOn(options.gpu ?? false);
  const context = new Context(options, { threads, cardPrecision: options.gpu ? card!.precision : null });
  const cases: CaseResult[] = [];
  for (const name of names) {
    note(`Timing ${name}`);
    cases.push(caseResult(name, await CASES[name](context)));
  }
  return {
    processor: cpus()[0]?.model.trim() ?? Deno.build.arch,
    card: options.gpu ? card : null,
    threads,
    backend: `${backend} ${kernels ? "with" : "without"} fused kernels`,
    precision,
    productGflops: context.productGflops,
    cases,
  };
}
