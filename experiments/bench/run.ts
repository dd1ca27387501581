import { cpus } from "node:os";
import { startBackend } from "../../lib/tensor/backend.ts";
import type { CaseName } from "../bench.ts";
import { note, REPORT } from "../cli/output.ts";
import { checkUnused, cpuRun, prepare, solve } from "./alone.ts";
import { beam, encoderStep, gtsStep, paperStep } from "./compared.ts";
import { type BenchOptions, checkpointOf, Context } from "./context.ts";
import type { BenchResult, CaseResult, Findings } from "./result.ts";

const CASES: Record<CaseName, (context: Context) => Promise<Findings>> = {
  "paper-step": paperStep,
  "encoder-step": encoderStep,
  "gts-step": gtsStep,
  beam,
  solve,
  prepare,
  "cpu-run": cpuRun,
};

export async function runBench(
  names: readonly CaseName[],
  options: Omit<BenchOptions, "threads">,
): Promise<BenchResult> {
  if (options.run) await checkpointOf(options.run);
  if (options.out) await checkUnused(options.out);
  Deno.env.set("CUDA_VISIBLE_DEVICES", "-1");
  const { backend, kernels, threads } = await startBackend(REPORT);
  const context = new Context({ ...options, threads }), cases: CaseResult[] = [];
  for (const name of names) {
    note(`Timing ${name}`);
    cases.push({
      name,
      ratio: null,
      ratioRange: null,
      peer: null,
      share: null,
      ...await CASES[name](context),
    });
  }
  return {
    processor: cpus()[0]?.model.trim() ?? Deno.build.arch,
    threads,
    backend: `${backend} ${kernels ? "with" : "without"} fused kernels`,
    productGflops: context.productGflops,
    cases,
  };
}
