/** What every score is computed from: an outcome for each seed on each problem. */

/** A hit, a miss, or null for a problem that does not count, as when a score is of the wrong answers only. */
export type Outcome = boolean | null;

/** By seed, then by problem id. */
export type Sample = ReadonlyMap<number, ReadonlyMap<string, Outcome>>;

/** A row for each seed and a column for each problem. */
export type Grid<T> = readonly (readonly T[])[];

/** The seeds that all the samples have, ascending. */
export function sharedSeeds(samples: readonly Sample[]): number[] {
  return [...samples[0].keys()].filter((seed) => samples.every((sample) => sample.has(seed)))
    .sort((a, b) => a - b);
}

/** Lines the samples up on the same problems, leaving out those that count in none of them. */
export function align(samples: readonly Sample[], seeds: readonly number[]): Grid<Outcome>[] {
  const ids = new Set<string>();
  for (const outcomes of samples.flatMap((sample) => seeds.map((seed) => sample.get(seed)!))) {
    for (const [id, outcome] of outcomes) if (outcome !== null) ids.add(id);
  }
  return samples.map((sample) =>
    seeds.map((seed) => [...ids].map((id) => sample.get(seed)!.get(id) ?? null))
  );
}

/** The hits, and the outcomes that count, over all seeds. */
export function tally(grid: Grid<Outcome>): { hits: number; total: number } {
  let [hits, total] = [0, 0];
  for (const row of grid) {
    for (const outcome of row) {
      if (outcome !== null) total++;
      if (outcome) hits++;
    }
  }
  return { hits, total };
}

/**
 * Numbers whose mean is the grid's share of hits, and whose variance is that share's. Where every problem
 * counts they are the outcomes, as 0 and 1; otherwise they are a ratio's first-order (delta method) terms.
 */
export function influence(grid: Grid<Outcome>): Grid<number> {
  const { hits, total } = tally(grid);
  const share = hits / total;
  const scale = grid.length * grid[0].length / total;
  return grid.map((row) => row.map((outcome) => share + (outcome === null ? 0 : (+outcome - share) * scale)));
}
