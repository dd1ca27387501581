/** Very small models and a batch of awkward problems, for tests. */
import type { LabelledExample } from "../example.ts";
import type { Model } from "../model.ts";
import { QUANTITY as Q } from "../tokenizer.ts";

const decoder = { decoder: "tree", ranker: false, hiddenSize: 6, operatorSize: 3, quantityEmbedding: "rank", constants: [1] } as const;

export const TOY_MODELS: Record<string, Model> = {
  recurrent: { encoder: { modelType: "recurrent", vocabulary: 9, width: 5, layers: 2 }, ...decoder },
  transformer: {
    encoder: {
      modelType: "roberta",
      vocabulary: 9,
      width: 8,
      layers: 2,
      heads: 2,
      feedForward: 12,
      positions: 12,
      positionOffset: 2,
      types: 1,
      epsilon: 1e-5,
    },
    ...decoder,
  },
};

/** Symbols 0 to 4 are operators, 5 is the constant, and quantities start at 6. */
export const TOY_EXAMPLES: LabelledExample[] = [
  { tokens: [1, Q, 2, Q, 3], quantityRows: [1, 0], target: [[1], [6], [7]] },
  { tokens: [Q], quantityRows: [0], target: [[6]] },
  {
    tokens: [4, Q, Q, 5, 6, Q, 7, 8],
    quantityRows: [0, 1, 0],
    target: [[3], [0], [2], [6, 8], [7], [1], [5], [7], [4], [7], [0], [5], [6, 8]],
  },
  { tokens: [2, 2, Q, Q], quantityRows: [0, 1], target: [[2], [6], [0], [5], [7]] },
  { tokens: [8, 3], quantityRows: [], target: [[0], [5], [5]] },
];
