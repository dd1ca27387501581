// Trains in the folder `Deno.args[0]`, saving after every batch, and prints a dot after each save.
import { train } from "../../lib/training/train.ts";

await train(JSON.parse(Deno.args[1]), {
  out: Deno.args[0],
  saveEverySeconds: 0,
  onEvent: ({ kind }) => kind === "batch" && Deno.stdout.writeSync(new TextEncoder().encode(".")),
});
