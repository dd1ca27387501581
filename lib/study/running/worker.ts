/**
 * A job in a process of its own, where a crash harms no other. This file is both ends: the worker takes its
 * job as an argument and answers in JSON lines. It saves and stops when its input closes, so that it does
 * not outlive a parent that was killed.
 */
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import type { TrainEvent } from "../../training/events.ts";
import { doJob, type Job, type JobEnd, type JobOptions } from "./job.ts";

/** Marks our lines, since native libraries may write to the same stream. */
const MARK = "scr-worker ";

type Message = { event: TrainEvent } | { end: JobEnd };

export async function doJobInWorker(
  { config, folder }: Job,
  env: Record<string, string>,
  { onEvent, signal }: Omit<JobOptions, "idea">,
): Promise<JobEnd> {
  await using child = new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", fileURLToPath(import.meta.url), JSON.stringify({ config, folder })],
    env: { ...env, NO_COLOR: "1" },
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
  const stop = (): Promise<void> => child.stdin.close().catch(() => {});
  signal?.addEventListener("abort", stop);
  const errors = new Response(child.stderr).text();

  let end: JobEnd | undefined;
  try {
    for await (const line of createInterface({ input: Readable.from(child.stdout) })) {
      // A worker that is killed may leave half a line.
      if (!line.startsWith(MARK) || !line.endsWith("}}")) continue;
      const message: Message = JSON.parse(line.slice(MARK.length));
      if ("end" in message) end = message.end;
      else onEvent(message.event);
      if (end) await stop();
    }
  } finally {
    signal?.removeEventListener("abort", stop);
    await stop();
  }
  const [status, output] = await Promise.all([child.status, errors]);
  if (end || signal?.aborted) return end ?? { kind: "stopped" };
  const cause = status.signal === "SIGKILL"
    ? "was killed, perhaps for want of memory"
    : `ended with ${status.signal ?? `status ${status.code}`}`;
  return { kind: "failed", error: `Its process ${cause}.\n${output.slice(-2000)}`.trim(), isForeseen: false };
}

async function serve(job: Job): Promise<void> {
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  Deno.addSignalListener("SIGINT", stop);
  if (Deno.build.os !== "windows") Deno.addSignalListener("SIGTERM", stop);
  Deno.stdin.read(new Uint8Array(1)).then(stop, stop);

  const send = (message: Message): void => {
    const bytes = new TextEncoder().encode(`\n${MARK}${JSON.stringify(message)}\n`);
    try {
      for (let done = 0; done < bytes.length;) done += Deno.stdout.writeSync(bytes.subarray(done));
    } catch {
      stop();
    }
  };
  send({ end: await doJob(job, { signal: controller.signal, onEvent: (event) => send({ event }) }) });
}

// An idea imports lib/mod.ts, and so this file. With an await here, each would wait for the other.
if (import.meta.main) serve(JSON.parse(Deno.args[0]));
