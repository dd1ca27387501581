/**
 * Scores known trees a level at a time, across the batch. A subtree's vector depends on no goal, so all
 * subtrees are merged bottom-up first, and then all goals are handed top-down. No node is padding.
 */
import type * as tf from "@tensorflow/tfjs";
import { collect, type Row, stack } from "../../../tensor/ops/rows.ts";
import type { Chosen, Decoder } from "./decoder.ts";
import { isOperator, type Target } from "../../example.ts";

interface Node extends Chosen {
  /** Left and right, or none for a leaf. */
  readonly children: Node[];
  /** Whether a right child's goal will read this subtree's vector, directly or through a merge. */
  readonly isRead: boolean;
  height: number;
  /** The node's vectors, as they become known. */
  readonly rows: Partial<Record<Vector, Row>>;
}

type Vector = "t" | "q" | "c" | "focus";

/** A target's nodes in pre-order. Where several symbols are right, the first is taken. */
function nodesOf(target: Target, problem: number): Node[] {
  const nodes: Node[] = [];
  function next(isRead: boolean): Node {
    const index = nodes.length, [symbol] = target[index];
    const node: Node = { problem, index, symbol, children: [], isRead, height: 0, rows: {} };
    nodes.push(node);
    if (isOperator(symbol)) {
      node.children.push(next(true), next(isRead));
      node.height = 1 + Math.max(...node.children.map(({ height }) => height));
    }
    return node;
  }
  next(false);
  return nodes;
}

const read = (vector: Vector, nodes: readonly Node[]): tf.Tensor2D =>
  collect(nodes.map(({ rows }) => rows[vector]!));

function write(vector: Vector, nodes: readonly Node[], table: tf.Tensor2D): void {
  nodes.forEach(({ rows }, index) => rows[vector] = { table, index });
}

function childrenOf(operators: readonly Node[]): Node[][] {
  return [0, 1].map((side) => operators.map(({ children }) => children[side]));
}

function mergeBottomUp(decoder: Decoder, nodes: readonly Node[]): void {
  const byHeight = Map.groupBy(nodes.filter(({ isRead }) => isRead), ({ height }) => height);
  for (const leaf of byHeight.get(0) ?? []) leaf.rows.t = decoder.leaf(leaf);
  for (let height = 1; height < byHeight.size; height++) {
    const operators = byHeight.get(height)!, [lefts, rights] = childrenOf(operators);
    write("t", operators, decoder.merge(read("t", lefts), read("t", rights), operators));
  }
}

function handGoalsDown(decoder: Decoder, level: readonly Node[], q: tf.Tensor2D): void {
  const { c, focus } = decoder.attend(q, level);
  write("q", level, q);
  write("c", level, c);
  write("focus", level, focus);

  const operators = level.filter(({ symbol }) => isOperator(symbol));
  if (operators.length === 0) return;
  const [lefts, rights] = childrenOf(operators);
  const [gLeft, gRight] = decoder.children(read("q", operators), read("c", operators), operators);
  const goals = [decoder.leftGoal(gLeft, lefts), decoder.rightGoal(read("t", lefts), gRight, rights)];
  handGoalsDown(decoder, [...lefts, ...rights], stack(goals));
}

/** For each node, problem by problem in pre-order: its symbols' scores, and its attention scores. */
export function teacherForce(
  decoder: Decoder,
  targets: readonly Target[],
): { scores: tf.Tensor2D; focus: Row[] } {
  const trees = targets.map(nodesOf);
  const nodes = trees.flat(), roots = trees.map(([root]) => root);
  mergeBottomUp(decoder, nodes);
  handGoalsDown(decoder, roots, decoder.leftGoal(decoder.roots, roots));
  const scores = decoder.scores(read("q", nodes), read("c", nodes), nodes);
  return { scores, focus: nodes.map(({ rows }) => rows.focus!) };
}
