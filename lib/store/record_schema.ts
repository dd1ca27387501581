/** Checks stored run records against the types in `record.ts`. */
import { z } from "zod";
import { storedConfigSchema } from "../config/config.ts";
import { PRECISIONS } from "../tensor/backend.ts";
import type { EpochRecord, RunRecord } from "./record.ts";

const [number, text] = [z.number(), z.string()];
const interval = z.tuple([number, number]);
const figures = z.object({ source: number, subnetwork: number.nullable() });
const accuracy = z.object({
  answerAccuracy: number.nullable(),
  answerInterval: interval.nullable(),
  equationAccuracy: number.nullable(),
  equationInterval: interval.nullable(),
});
const accuracies = z.object({ source: accuracy, subnetwork: accuracy.nullable() });
const scores = z.object({ problems: number, ...accuracies.shape });
const overlap = z.object({
  problems: number.nullable(),
  share: number.nullable(),
  ids: z.array(text).nullable(),
  rest: scores.nullable(),
});

const environment = z.object({
  backend: text,
  device: text,
  card: z.object({ name: text, driver: text, precision: z.enum(["tf32", "float32"]) }).optional(),
  kernels: z.boolean(),
  precision: z.enum(PRECISIONS).optional(),
  threads: number,
  codeVersion: text,
});

export const historySchema: z.ZodType<EpochRecord[]> = z.array(z.object({
  epoch: number,
  loss: number,
  nll: figures,
  kl: number.nullable(),
  learningRate: number,
  seconds: number,
  validation: figures.nullable(),
  batchLosses: z.array(number),
  logged: z.record(text, number).optional(),
}));

export const recordSchema: z.ZodType<RunRecord> = z.object({
  version: z.literal([1, 2, 3]),
  name: text,
  parent: text.optional(),
  methodRevision: number,
  config: storedConfigSchema,
  status: z.enum(["ok", "diverged"]),
  data: z.object({
    name: text,
    fingerprint: text,
    languages: z.array(z.enum(["zh", "en"])),
    reading: text,
    trained: number,
    rejected: number,
    inexpressible: number,
    constants: z.array(number),
  }),
  environment,
  earlierEnvironments: z.array(environment).optional(),
  encoderRevision: text.optional(),
  parameters: number,
  selectedEpoch: number.optional(),
  seconds: number,
  sparsity: z.record(text, number),
  warnings: z.array(text),
  scores: z.record(text, scores.extend({ overlap: overlap.optional(), unchecked: accuracies.optional() })),
  files: z.record(text, text).optional(),
});
