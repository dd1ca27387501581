/** Ctrl-C and SIGTERM as a request to save and stop. */
import { setTimeout as sleep } from "node:timers/promises";
import { KitError, StorageError } from "../../lib/support/errors.ts";
import { note } from "./output.ts";
import { shortPath } from "./paths.ts";

/** Each signal with the exit status that shells give it. SIGHUP is left alone, so `nohup` works. */
const SIGNALS: [Deno.Signal, number][] = Deno.build.os === "windows"
  ? [["SIGINT", 130]]
  : [["SIGINT", 130], ["SIGTERM", 143]];

/** `deno task` and `npx` pass on a signal that the terminal has already sent to us, so one can come twice. */
const ECHO_MILLISECONDS = 500;

/** Waits twice: a long batch can hold up the first wait and the echo together. */
async function outlastEcho(): Promise<void> {
  for (let turn = 0; turn < 2; turn++) await sleep(ECHO_MILLISECONDS, undefined, { ref: false });
}

/** The work stopped on a signal, and the same command takes it up again. */
export class Stopped extends Error {
  override name = "Stopped";
  constructor(message: string, readonly exitCode: number) {
    super(message);
  }
}

/**
 * Runs `work` with a signal that aborts on Ctrl-C or SIGTERM. A second one ends the process at once.
 *
 * Work that calls `arm` has something to save from then on. Until then a signal ends the process at once,
 * which set-up and downloads survive.
 */
export async function interruptible<T>(
  work: (signal: AbortSignal, arm: () => void) => Promise<T>,
  { armed = true }: { armed?: boolean } = {},
): Promise<T> {
  const controller = new AbortController();
  let status: number | undefined;
  let isImpatient = false;
  using listeners = new DisposableStack();
  for (const [name, exitCode] of SIGNALS) {
    const listener = (): void => {
      if (isImpatient || !armed) Deno.exit(exitCode);
      if (status !== undefined) return;
      status = exitCode;
      controller.abort();
      note("\nSaving. Press Ctrl-C again to stop at once and keep the last checkpoint.");
      outlastEcho().then(() => isImpatient = true);
    };
    Deno.addSignalListener(name, listener);
    listeners.defer(() => Deno.removeSignalListener(name, listener));
  }
  try {
    return await work(controller.signal, () => armed = true);
  } catch (error) {
    const isStop = error === controller.signal.reason || error instanceof KitError;
    if (status === undefined || !isStop || error instanceof StorageError) throw error;
    const folder = (error as { folder?: string }).folder;
    throw new Stopped(`Stopped, and saved${folder ? ` in ${shortPath(folder)}` : ""}.`, status);
  }
}
