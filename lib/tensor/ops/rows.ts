/** Ops that only move rows and columns about. */
import * as tf from "@tensorflow/tfjs";
import { kernels } from "../kernels.ts";
import { rowCountOf, spansOf } from "../spans.ts";
import { type Deferred, record, unrecorded } from "../tape.ts";

/** One row of a matrix, not yet copied out of it. */
export interface Row {
  readonly table: tf.Tensor2D;
  readonly index: number;
}

/** Matrices one below another. */
export function stack(matrices: readonly tf.Tensor2D[]): tf.Tensor2D {
  return matrices.length === 1 ? matrices[0] : tf.concat([...matrices]);
}

/** Matrices side by side: [a ; b] for each row. */
export function beside(...matrices: tf.Tensor2D[]): tf.Tensor2D {
  const kernel = kernels().beside;
  if (!kernel) return tf.concat(matrices, 1);
  const columns = spansOf(matrices.map((matrix) => matrix.shape[1]));
  return record(kernel.value(matrices), matrices, [], (dy) => kernel.gradient(dy, columns));
}

/** Adds each row of each use into its place in a table of zeros. A place of -1 is another table's. */
function scatter(uses: readonly Deferred[], [height, width]: number[]): tf.Tensor {
  const spans = spansOf(uses.map((use) => use.places!.length));
  const places = new Int32Array(rowCountOf(spans));
  uses.forEach((use, i) => places.set(use.places!, spans[i].start));
  const rows = uses.map((use) => use.tensors[0]);
  const kernel = kernels().collect;
  if (kernel) return kernel.gradient(rows, places, height);
  const targets = tf.tensor2d(places.map((place) => place < 0 ? height : place), [places.length, 1], "int32");
  return tf.scatterND(targets, stack(rows), [height + 1, width]).slice(0, height);
}

function portableCollect(tables: tf.Tensor2D[], sources: Int32Array, places: Int32Array): tf.Tensor2D {
  const take = (table: tf.Tensor2D, rows: Int32Array): tf.Tensor2D =>
    tf.gather(table, tf.tensor1d(rows, "int32"));
  if (tables.length === 1) return take(tables[0], places);
  // Take each table's rows, then put them in order: the tables may be far larger than the result.
  const parts = tables.map((table, t) => take(table, places.filter((_, i) => sources[i] === t)));
  const next = spansOf(parts.map((part) => part.shape[0])).map((span) => span.start);
  return take(stack(parts), sources.map((t) => next[t]++));
}

function collectFrom(tables: tf.Tensor2D[], sources: Int32Array, places: Int32Array): tf.Tensor2D {
  const y = kernels().collect?.value(tables, sources, places) ??
    unrecorded(() => portableCollect(tables, sources, places));
  return record(y, tables, [], (dy) =>
    tables.map((_, t) => ({
      tensors: [dy],
      places: places.map((place, i) => sources[i] === t ? place : -1),
      sum: scatter,
    })));
}

/** The matrix of these rows, from any number of tables of one width. */
export function collect(rows: readonly Row[]): tf.Tensor2D {
  const tables: tf.Tensor2D[] = [];
  const sources = new Int32Array(rows.length), places = new Int32Array(rows.length);
  rows.forEach(({ table, index }, i) => {
    const known = tables.indexOf(table);
    sources[i] = known < 0 ? tables.push(table) - 1 : known;
    places[i] = index;
  });
  return collectFrom(tables, sources, places);
}

/** These rows of `table`. */
export function gather(table: tf.Tensor, rows: readonly number[]): tf.Tensor2D {
  return collectFrom([table as tf.Tensor2D], new Int32Array(rows.length), Int32Array.from(rows));
}
