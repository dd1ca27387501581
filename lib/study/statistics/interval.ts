import { wilsonInterval, Z_95 } from "../../support/interval.ts";
import { t95 } from "./distributions.ts";
import { noisyMean } from "./noise.ts";
import { align, influence, type Sample, sharedSeeds, tally } from "./sample.ts";

/**
 * The 95% interval of a sample's share of hits, in percent.
 *
 * With one seed it is Wilson's, and covers the choice of problems. With several it covers the choice of
 * seeds too: it is Wilson's for as many independent problems as would be equally noisy (Korn and Graubard's
 * effective sample size), so it stays within 0 and 100.
 */
export function intervalOf(sample: Sample): [number, number] {
  const [grid] = align([sample], sharedSeeds([sample]));
  const { hits, total } = tally(grid);
  if (sample.size === 1 || total === 0) return wilsonInterval(hits, total);

  const share = hits / total;
  const { variance, freedom } = noisyMean([influence(grid)]);
  const effective = variance < 1e-15
    ? total / sample.size
    : Math.min(total, share * (1 - share) / variance * (Z_95 / t95(freedom)) ** 2);
  return wilsonInterval(share * effective, effective);
}
