/** The way to a notebook's cell. */
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../../support/errors.ts";

/** One output in several forms, by media type. Each viewer takes the richest that it can show. */
export type Bundle = Record<string, unknown> & { "text/plain": string };

/**
 * Deno's kernel sends outputs from another thread and does not say when it has. One that is still on its way
 * when its cell ends is lost, so each gets a head start.
 */
const HEAD_START_MILLISECONDS = 150;

function kernel(): typeof Deno.jupyter {
  try {
    return Deno.jupyter;
  } catch (cause) {
    throw new InputError("`show` draws in a notebook, and this is not one. Open one with the lab command.", {
      cause,
    });
  }
}

/** A place under the running cell. What is shown there replaces what was there before. */
export class Output {
  #id = crypto.randomUUID();
  #kernel = kernel();
  #sent: Promise<void> | null = null;

  /** Calls take effect in their order, whether or not they are awaited. */
  async show(data: Bundle): Promise<void> {
    const kind = this.#sent ? "update_display_data" : "display_data";
    const content = { data, metadata: {}, transient: { display_id: this.#id } };
    this.#sent = Promise.resolve(this.#sent).then(() => this.#kernel.broadcast(kind, content));
    await this.#sent;
    await sleep(HEAD_START_MILLISECONDS);
  }

  /** Takes away what was shown, such as a progress bar whose work has ended in an error. */
  async clear(): Promise<void> {
    if (this.#sent) await this.show({ "text/html": "<div></div>", "text/plain": "" });
  }
}
