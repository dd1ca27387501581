/** Expression trees as figures. */
import type { Data } from "plotly.js-dist-min";
import { evaluateExpression } from "../../expression/evaluate.ts";
import { printExpression } from "../../expression/print.ts";
import type { Expression } from "../../expression/tree.ts";
import type { Plot } from "../types.ts";
import { AMBER, BLUE, plotOf } from "./plot.ts";

const SIGNS = { "+": "+", "-": "−", "*": "×", "/": "÷", "^": "^" } as const;

export interface PlacedNode {
  expression: Expression;
  /** Its place from the left in the infix form, so that no two nodes collide and no edges cross. */
  x: number;
  depth: number;
  parent: PlacedNode | null;
}

/** The nodes in pre-order. */
export function placeNodes(root: Expression): PlacedNode[] {
  const nodes: PlacedNode[] = [];
  let x = 0;
  function visit(expression: Expression, parent: PlacedNode | null): void {
    const node = { expression, x, depth: parent ? parent.depth + 1 : 0, parent };
    nodes.push(node);
    if (typeof expression !== "number") visit(expression.left, node);
    node.x = x++;
    if (typeof expression !== "number") visit(expression.right, node);
  }
  visit(root, null);
  return nodes;
}

function valueOf(expression: Expression): string {
  const value = evaluateExpression(expression);
  return value === null ? "undefined" : String(Number(value.toPrecision(6)));
}

/** Beside each node stands its turn in the decoder's order. */
export function treePlot(root: Expression): Plot {
  const nodes = placeNodes(root), depth = Math.max(...nodes.map((node) => node.depth));
  const edges = nodes.flatMap((node) => node.parent ? [node.parent, node, null] : []);
  const at = (all: readonly (PlacedNode | null)[]): Data => ({
    type: "scatter",
    x: all.map((node) => node && node.x),
    y: all.map((node) => node && -node.depth),
    hoverinfo: "skip",
  });
  const isLeaf = nodes.map(({ expression }) => typeof expression === "number");
  const data = [{ ...at(edges), mode: "lines", line: { color: "#9aa3b0", width: 1.5 } }, {
    ...at(nodes),
    mode: "text+markers",
    text: nodes.map(({ expression: e }) => typeof e === "number" ? valueOf(e) : SIGNS[e.op]),
    textfont: { size: isLeaf.map((leaf) => leaf ? 13 : 20) },
    hovertext: nodes.map(({ expression }) => valueOf(expression)),
    hoverinfo: "text",
    marker: {
      size: 42,
      color: isLeaf.map((leaf) => leaf ? "#fdf0d0" : "#d9ecf7"),
      line: { width: 1.5, color: isLeaf.map((leaf) => leaf ? AMBER : BLUE) },
    },
  }] as Data[];
  return plotOf(`${printExpression(root)} = ${valueOf(root)}`, data, {
    height: 34 + 64 * depth,
    margin: { r: 8, b: 8, l: 8 },
    showlegend: false,
    xaxis: { visible: false, range: [-1, nodes.length] },
    yaxis: { visible: false, range: [-depth - 0.5, 0.7] },
    annotations: nodes.map(({ x, depth, parent }, i) => ({
      x,
      y: -depth,
      xshift: parent && parent.x < x ? 12 : -12,
      yshift: 27,
      text: String(i + 1),
      showarrow: false,
      font: { size: 11, color: "#667085" },
    })),
  });
}
