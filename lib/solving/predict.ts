/** From statements to each network's likeliest expressions. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Statement } from "../data/problem.ts";
import { expressionOf } from "../data/target.ts";
import type { Expression } from "../expression/tree.ts";
import type { Decoded } from "../model/decoders/tree/beam.ts";
import { type Example, exampleOf } from "../model/example.ts";
import { decode, tokenCapacity } from "../model/model.ts";
import { inHalvesIfNeeded } from "../tensor/memory.ts";
import type { Trained } from "../store/checkpoint.ts";
import type { NetworkName, PerNetwork } from "../method/networks.ts";

export interface Candidate extends Decoded {
  readonly expression: Expression;
}

export interface PredictOptions {
  /** How many expressions to give for each statement, at most. The beam widens to hold them. */
  top?: number;
  signal?: AbortSignal;
}

/** The statement as the model takes it, or null if it is too long or gives an expression nothing to use. */
export function exampleFor(
  { tokenizer, networks: { model } }: Trained,
  statement: Statement,
): Example | null {
  const example = exampleOf(statement, tokenizer, model.quantityEmbedding);
  const hasOperand = statement.quantities.length + model.constants.length > 0;
  return hasOperand && example.tokens.length <= tokenCapacity(model) ? example : null;
}

/** The indices of the examples that are there, in batches small enough for the memory that training took. */
export function batchesOf({ config }: Trained, examples: readonly (Example | null)[]): number[][] {
  const size = 2 * (config.microBatchSize ?? config.batchSize);
  const usable = [...examples.keys()].filter((i) => examples[i] !== null);
  return Array.from(
    { length: Math.ceil(usable.length / size) },
    (_, i) => usable.slice(i * size, (i + 1) * size),
  );
}

/** Each statement's candidates, best first. A statement that the model cannot take has none. */
export async function predict(
  trained: Trained,
  statements: readonly Statement[],
  { top = 1, signal }: PredictOptions = {},
): Promise<PerNetwork<Candidate[][]>> {
  const { networks, config: { beamWidth, maxNodes } } = trained, { model } = networks;
  const examples = statements.map((statement) => exampleFor(trained, statement));
  const options = { beamWidth: Math.max(beamWidth, top), maxNodes, top };

  async function candidatesOf(network: NetworkName): Promise<Candidate[][]> {
    using w = networks.frozen(network);
    const candidates = statements.map((): Candidate[] => []);
    for (const batch of batchesOf(trained, examples)) {
      await sleep(0); // Lets a signal handler run, which setImmediate can starve for dozens of turns.
      signal?.throwIfAborted();
      const decoded = await inHalvesIfNeeded(
        batch.map((i) => examples[i]!),
        (part) => decode(model, w, part, options),
      );
      batch.forEach((i, row) => {
        const expression = (tree: Decoded): Expression =>
          expressionOf(tree.symbols, statements[i], model.constants);
        candidates[i] = decoded[row].map((tree) => ({ ...tree, expression: expression(tree) }));
      });
    }
    return candidates;
  }

  const source = await candidatesOf("source");
  if (networks.variant === "single") return { source, subnetwork: null };
  const areOne = networks.variant !== "separate" && networks.mask.size === 0;
  return { source, subnetwork: areOne ? source : await candidatesOf("subnetwork") };
}
