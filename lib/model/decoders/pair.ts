/** Two decoders on one encoder. Both learn, both search, and the likelier expression wins. */
import { seedOf } from "../../support/random.ts";
import type { Encoding } from "../encoders/encoder.ts";
import { goldHead } from "../outputs.ts";
import type { Shape } from "../part.ts";
import type { Pass } from "../pass.ts";
import type { Layout } from "../weights.ts";
import type { Decoded } from "./beam.ts";
import type { Decoder, Decoding } from "./decoder.ts";
import type { Notation } from "./notations.ts";

const secondName = (name: string): string => name.replace(/^decoder\./, "decoder.second.");

export function pairLayout(first: Decoder, second: Decoder, shape: Shape): Layout {
  const renamed = Object.entries(second.layout(shape)).map(([name, spec]) => [secondName(name), spec]);
  return { ...first.layout(shape), ...Object.fromEntries(renamed) };
}

/** The pass as the second decoder sees it: with its own weights under the usual names, and dropout of its own. */
function secondPass({ w, noise, ...rest }: Pass): Pass {
  const own = Object.assign((name: string) => w(secondName(name)), { frozen: w.frozen });
  return { ...rest, w: own, noise: { ...noise, seed: seedOf(noise.seed, "second decoder") } };
}

/** The likeliest `top`. An expression that both decoders found has the higher of its two probabilities. */
function likeliest(found: readonly Decoded[], top: number): Decoded[] {
  const sorted = found.toSorted((a, b) => b.logProbability - a.logProbability);
  return [...Map.groupBy(sorted, ({ symbols }) => String(symbols)).values()].map(([best]) => best).slice(
    0,
    top,
  );
}

/**
 * The first decoder writes `PREFIX`, which the pair's symbols then are. The second writes in either notation, and
 * reads `seen` if that is given. The pair's outputs are a head for each.
 */
export function startPair(
  [first, second]: readonly [Decoder, Decoder],
  shape: Shape,
  pass: Pass,
  encoding: Encoding,
  seen: Encoding = encoding,
): Required<Pick<Decoding, "outputs">> & Decoding {
  const [one, other] = [first.start(shape, pass, encoding), second.start(shape, secondPass(pass), seen)];
  const notation = second.symbols as Notation;

  return {
    ...one,
    memory: [...one.memory, ...other.memory],
    outputs: (batch) => ({
      heads: [
        goldHead(batch, one),
        goldHead(batch, other, ({ target }) => notation.fromPrefix(target)),
      ],
      losses: [],
    }),
    async search(options) {
      const [ones, others] = [await one.search(options), await other.search(options)];
      return ones.map((own, problem) => {
        const converted = others[problem].map((found) => ({
          ...found,
          symbols: notation.toPrefix(found.symbols),
        }));
        return likeliest([...own, ...converted], options.top ?? 1);
      });
    },
  };
}
