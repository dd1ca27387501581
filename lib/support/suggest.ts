/** The number of single-character edits, swaps of neighbours included, that turn `a` into `b`. */
function editDistance(a: string, b: string): number {
  const cost = Array.from({ length: a.length + 1 }, (_, i) => [i, ...Array<number>(b.length).fill(0)]);
  for (let j = 0; j <= b.length; j++) cost[0][j] = j;
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1; j <= b.length; j++) {
      const replace = cost[i - 1][j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      const swap = swapped ? cost[i - 2][j - 2] + 1 : Infinity;
      cost[i][j] = Math.min(cost[i - 1][j] + 1, cost[i][j - 1] + 1, replace, swap);
    }
  }
  return cost[a.length][b.length];
}

/** ` Did you mean "x"?` for the choice nearest to `word`, or nothing if none is near. */
export function didYouMean(word: string, choices: readonly string[]): string {
  const fold = (text: string): string => text.slice(0, 100).toLowerCase().replace(/[-_ ]/g, "");
  const [nearest] = choices
    .map((choice) => ({ choice, distance: editDistance(fold(word), fold(choice)) }))
    .sort((a, b) => a.distance - b.distance);
  const isNear = nearest && nearest.distance <= Math.max(1, Math.floor(fold(word).length / 3));
  return isNear ? ` Did you mean "${nearest.choice}"?` : "";
}
