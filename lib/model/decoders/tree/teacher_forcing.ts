/**
 * Scores known trees a level at a time, across the batch. A subtree's vector depends on no goal, so all
 * subtrees are merged bottom-up first, and then all goals are handed top-down. No node is padding.
 */
import type * as tf from "@tensorflow/tfjs";
import { collect, gather, type Row, stack } from "../../../tensor/ops/rows.ts";
import type { Chosen, TreeEquations } from "./equations.ts";
import { isOperator } from "../../example.ts";
import type { Path } from "../decoder.ts";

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

/** A path's nodes in pre-order. */
function nodesOf({ problem, symbols }: Path, isRootRead: boolean): Node[] {
  const nodes: Node[] = [];
  function next(isRead: boolean): Node {
    const index = nodes.length;
    const symbol = symbols[index];
    const node: Node = { problem, index, symbol, children: [], isRead, height: 0, rows: {} };
    nodes.push(node);
    if (isOperator(symbol)) {
      node.children.push(next(true), next(isRead));
      node.height = 1 + Math.max(...node.children.map(({ height }) => height));
    }
    return node;
  }
  next(isRootRead);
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

function mergeBottomUp(tree: TreeEquations, nodes: readonly Node[]): void {
  const byHeight = Map.groupBy(nodes.filter(({ isRead }) => isRead), ({ height }) => height);
  for (const leaf of byHeight.get(0) ?? []) leaf.rows.t = tree.leaf(leaf);
  for (let height = 1; height < byHeight.size; height++) {
    const operators = byHeight.get(height)!;
    const [lefts, rights] = childrenOf(operators);
    write("t", operators, tree.merge(read("t", lefts), read("t", rights), operators));
  }
}

function handGoalsDown(tree: TreeEquations, level: readonly Node[], q: tf.Tensor2D): void {
  const { c, focus } = tree.attend(q, level);
  write("q", level, q);
  write("c", level, c);
  write("focus", level, focus);

  const operators = level.filter(({ symbol }) => isOperator(symbol));
  if (operators.length === 0) return;
  const [lefts, rights] = childrenOf(operators);
  const [gLeft, gRight] = tree.children(read("q", operators), read("c", operators), operators);
  const goals = [tree.leftGoal(gLeft, lefts), tree.rightGoal(read("t", lefts), gRight, rights)];
  handGoalsDown(tree, [...lefts, ...rights], stack(goals));
}

/** The paths' nodes, each in pre-order, with their goals and contexts. */
function teacherForce(tree: TreeEquations, paths: readonly Path[]): Node[] {
  const trees = paths.map((path) => nodesOf(path, false));
  const nodes = trees.flat();
  const roots = trees.map(([root]) => root);
  mergeBottomUp(tree, nodes);
  handGoalsDown(tree, roots, tree.leftGoal(gather(tree.roots, roots.map(({ problem }) => problem)), roots));
  return nodes;
}

export function forcedScores(tree: TreeEquations, paths: readonly Path[]): tf.Tensor2D {
  const nodes = teacherForce(tree, paths);
  return tree.scores(read("q", nodes), read("c", nodes), nodes);
}

export function forcedAttention(tree: TreeEquations, path: Path): tf.Tensor2D {
  return read("focus", teacherForce(tree, [path]));
}

/** The vector t of each whole tree. It needs no goal. */
export function wholeSubtrees(tree: TreeEquations, paths: readonly Path[]): tf.Tensor2D {
  const trees = paths.map((path) => nodesOf(path, true));
  mergeBottomUp(tree, trees.flat());
  return read("t", trees.map(([root]) => root));
}
