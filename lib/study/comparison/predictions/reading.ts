/** How a file of predictions was read. */
export interface FileReading {
  /** The column that holds the predictions. */
  column: string;
  /** `text`, or the column of ids and how they count. */
  pairedBy: string;
  /** The predictions in which no one answer was found, each with its end. They count as wrong. */
  unread: { id: string; prediction: string }[];
  /** How many problems have no prediction. They count as wrong too. */
  missing: number;
  /** The most samples that any problem has. Several are voted on. */
  samples: number;
}

/** A run's network, or a file's reading, such as `column "pred", paired by text, 3 unread`. */
export function describeSource(side: { network?: string | null } & Partial<FileReading>): string {
  const { network, column, pairedBy, unread = [], missing = 0, samples = 1 } = side;
  return network ?? [
    `column "${column}"`,
    `paired by ${pairedBy}`,
    ...samples > 1 ? [`a vote of up to ${samples} samples`] : [],
    `${unread.length} unread`,
    ...missing > 0 ? [`${missing} missing`] : [],
  ].join(", ");
}
