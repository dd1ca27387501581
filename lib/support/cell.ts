/** A notebook's Stop button, in the kernel that `lab` installs. experiments/notebooks/kernel.py is the other end. */
import { KitError } from "./errors.ts";

type Hold = (stop: () => void) => () => void;

/** A signal that aborts with `given`, or on Stop. Until it is disposed, Stop only asks, and terminates nothing. */
export function stoppable(given?: AbortSignal): { signal: AbortSignal | undefined } & Disposable {
  const hold: Hold | undefined = Reflect.get(globalThis, Symbol.for("scr.cell"));
  if (!hold) return { signal: given, [Symbol.dispose](): void {} };
  const controller = new AbortController();
  const release = hold(() => controller.abort(new KitError("The cell was stopped. Run it again to go on.")));
  return { signal: AbortSignal.any([controller.signal, ...given ? [given] : []]), [Symbol.dispose]: release };
}
