/** Workers in processes of their own, taking turns at the same rounds. */
import { Readable } from "node:stream";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { KitError } from "../../lib/support/errors.ts";
import type { Card } from "../../lib/tensor/backend.ts";
import type { Side } from "./sides.ts";
import { type Reply, type Workload, workloadFile } from "./workload.ts";

/** What one side did with a workload. */
export interface Outcome<T = unknown> {
  replies: Reply<T>[];
  /** The process's peak resident memory, set-up included, or null where the system does not say. */
  peakMegabytes: number | null;
}

/** OpenMP's threads spin for up to 0.2 s after their work, which would slow whoever runs next. */
const REST_MILLISECONDS = 250;

/** What is the same for every side. */
export interface Conditions {
  threads: number;
  /** That of the matrix products on the card, or null to run on the processor. */
  cardPrecision: Card["precision"] | null;
}

/** The variables that put a process on the card, or keep it off. */
export function deviceVariables(onCard: boolean): Record<string, string> {
  if (onCard) return { SCR_BACKEND: "cuda" };
  return { CUDA_VISIBLE_DEVICES: "-1", ...Deno.env.get("SCR_BACKEND") === "cuda" && { SCR_BACKEND: "" } };
}

export function environmentFor({ threads, cardPrecision }: Conditions): Record<string, string> {
  const variables = ["SCR_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"];
  return {
    ...Object.fromEntries(variables.map((name) => [name, `${threads}`])),
    ...deviceVariables(cardPrecision !== null),
  };
}

class Worker implements AsyncDisposable {
  readonly #child: Deno.ChildProcess;
  readonly #input: WritableStreamDefaultWriter<Uint8Array>;
  readonly #lines: AsyncIterator<string>;

  constructor(private readonly side: Side, file: string, conditions: Conditions) {
    const [program, ...args] = [...side.command, file];
    const inherited = Object.entries(Deno.env.toObject()).filter(([name]) => !side.unset?.includes(name));
    this.#child = new Deno.Command(program, {
      args,
      clearEnv: true,
      env: { ...Object.fromEntries(inherited), ...environmentFor(conditions) },
      stdin: "piped",
      stdout: "piped",
    }).spawn();
    this.#input = this.#child.stdin.getWriter();
    this.#lines = createInterface({ input: Readable.from(this.#child.stdout) })[Symbol.asyncIterator]();
  }

  async do<T>(round: number): Promise<Reply<T>> {
    // If the worker has died, its output ends too, and that is reported below.
    await this.#input.write(new TextEncoder().encode(`${round}\n`)).catch(() => {});
    for (let line; !(line = await this.#lines.next()).done;) {
      if (line.value.startsWith(`{"seconds"`)) return JSON.parse(line.value);
    }
    const { code, signal } = await this.#child.status;
    const hint = signal === "SIGKILL" ? "It may have run out of memory." : "Its own message is above.";
    throw new KitError(
      `The worker for ${this.side.name} ended (${signal ?? `exit status ${code}`}). ${hint}`,
    );
  }

  async peakMegabytes(): Promise<number | null> {
    const status = await Deno.readTextFile(`/proc/${this.#child.pid}/status`).catch(() => "");
    const kibibytes = /VmHWM:\s*(\d+)/.exec(status)?.[1];
    return kibibytes ? Math.round(Number(kibibytes) * 1024 / 1e6) : null;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#input.close().catch(() => {});
    await this.#child.status;
  }
}

/** Each side does rounds 0 to `rounds - 1` of the workload. One works at a time, and who goes first alternates. */
export async function race<T>(
  sides: readonly Side[],
  workload: Workload,
  rounds: number,
  conditions: Conditions,
): Promise<Outcome<T>[]> {
  await using resources = new AsyncDisposableStack();
  const runners: { worker: Worker; replies: Reply<T>[] }[] = [];
  for (const side of sides) {
    const file = resources.adopt(await Deno.makeTempFile({ prefix: "scr-bench-" }), Deno.remove);
    await Deno.writeTextFile(
      file,
      JSON.stringify(workloadFile(side.workload ?? workload, conditions.cardPrecision)),
    );
    runners.push({ worker: resources.use(new Worker(side, file, conditions)), replies: [] });
  }
  for (let round = 0; round < rounds; round++) {
    for (const { worker, replies } of round % 2 === 0 ? runners : runners.toReversed()) {
      replies.push(await worker.do<T>(round));
      await setTimeout(REST_MILLISECONDS);
    }
  }
  return await Promise.all(
    runners.map(async ({ worker, replies }) => ({ replies, peakMegabytes: await worker.peakMegabytes() })),
  );
}
