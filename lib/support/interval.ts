/** The 97.5th percentile of the standard normal distribution. */
export const Z_95 = 1.959963984540054;

/**
 * The 95% Wilson interval of an accuracy, in percent. With no problems it is all of 0 to 100.
 *
 * ```ts
 * const [low, high] = wilsonInterval(868, 1000); // 84.6 to 88.8
 * ```
 */
export function wilsonInterval(correct: number, total: number): [number, number] {
  if (total === 0) return [0, 100];
  const z2 = Z_95 ** 2;
  const centre = (correct + z2 / 2) / (total + z2);
  const half = Z_95 * Math.sqrt(correct * (total - correct) / total + z2 / 4) / (total + z2);
  return [correct === 0 ? 0 : 100 * (centre - half), correct === total ? 100 : 100 * (centre + half)];
}
