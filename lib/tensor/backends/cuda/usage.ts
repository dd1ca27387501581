/** What this process has asked of the card so far. Counts say what bounds a step, on any card or none. */

export interface CardUsage {
  /** Our kernels and cuBLAS's products. */
  launches: number;
  uploads: number;
  /** Each waits for all the work before it. */
  reads: number;
  /** The most memory held at once, without the driver's and cuBLAS's own. */
  peakBytes: number;
  /** How often each op that the backend lacks went through the processor. */
  onProcessor: Record<string, number>;
}

export const usage: CardUsage = { launches: 0, uploads: 0, reads: 0, peakBytes: 0, onProcessor: {} };

/** A copy of the running totals. */
export function cardUsage(): CardUsage {
  return structuredClone(usage);
}
