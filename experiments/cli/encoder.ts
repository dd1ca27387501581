/** Fetching the pretrained encoder under a shipped model's adapters. */
// @ts-types="@types/cli-progress"
import { SingleBar } from "cli-progress";
import { fetchBase } from "../../lib/model/encoders/pretrained/base.ts";
import { identify } from "../../lib/store/checkpoint.ts";
import { checkpointOf } from "../../lib/store/locate.ts";
import { KitError } from "../../lib/support/errors.ts";
import { note } from "./output.ts";
import { BAR_LOOK } from "./progress.ts";

const MB = 1e6;

/** Whether the model's encoder is on this machine, after fetching it if need be. If it is not, one line says why. */
export async function hasEncoder(model: string): Promise<boolean> {
  const { config: { encoder }, revision } = await identify(await checkpointOf(model));
  let bar: SingleBar | undefined;
  function onProgress(received: number, total: number): void {
    if (total < MB) return;
    if (!bar) {
      // A log gets the bar as a line every few seconds.
      const format = "{bar} {value} of {total} MB";
      note(`Fetching ${encoder}, once. With --small, solve needs no download.`);
      bar = new SingleBar({ format, noTTYOutput: true, notTTYSchedule: 5000, ...BAR_LOOK });
      bar.start(Math.ceil(total / MB), 0);
    }
    bar.update(Math.ceil(received / MB));
  }
  try {
    await fetchBase(encoder, revision, { onProgress }).finally(() => bar?.stop());
    return true;
  } catch (error) {
    if (!(error instanceof KitError)) throw error;
    const [why] = error.message.split(/(?<=\.) (?=[A-Z])|\n/);
    note(`Using the small model, which is less accurate, since ${encoder} is not on this machine. ${why}`);
    return false;
  }
}
