/** Ctrl-C and SIGTERM as a request to save and stop. */
import { KitError, StorageError } from "../../lib/support/errors.ts";
import { note } from "./output.ts";
import { shortPath } from "./paths.ts";

/** Each signal with the exit status that shells give it. SIGHUP is left alone, so `nohup` works. */
const SIGNALS: [Deno.Signal, number][] = Deno.build.os === "windows"
  ? [["SIGINT", 130]]
  : [["SIGINT", 130], ["SIGTERM", 143]];

/** `deno task` and `npx` pass on a signal that the terminal has already sent to us, so one can come twice. */
const ECHO_MILLISECONDS = 1000;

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
  let first: { time: number; exitCode: number } | undefined;
  using listeners = new DisposableStack();
  for (const [name, exitCode] of SIGNALS) {
    const listener = (): void => {
      if (!armed || (first && performance.now() - first.time > ECHO_MILLISECONDS)) Deno.exit(exitCode);
      if (first) return;
      first = { time: performance.now(), exitCode };
      note("\nSaving. Press Ctrl-C again to stop at once and keep the last checkpoint.");
      controller.abort();
    };
    Deno.addSignalListener(name, listener);
    listeners.defer(() => Deno.removeSignalListener(name, listener));
  }
  try {
    return await work(controller.signal, () => armed = true);
  } catch (error) {
    const isStop = error === controller.signal.reason || error instanceof KitError;
    if (!first || !isStop || error instanceof StorageError) throw error;
    const folder = (error as { folder?: string }).folder;
    throw new Stopped(`Stopped, and saved${folder ? ` in ${shortPath(folder)}` : ""}.`, first.exitCode);
  }
}
