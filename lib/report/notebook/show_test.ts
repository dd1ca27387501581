import assert from "node:assert/strict";
import { readStatement } from "../../data/statement.ts";
import { parseExpression } from "../../expression/parse.ts";
import { InputError } from "../../support/errors.ts";
import { ignoreUnless } from "../../support/testdata/needs.ts";
import { countsPlot, maskPlot, similarities } from "./charts.ts";
import { lossPoints, thinned } from "./curves.ts";
import { toFrame } from "./frame.ts";
import { findBrowser, pictureOf } from "../render/picture.ts";
import { buildReport } from "../report.ts";
import * as show from "./show.ts";
import { sketch } from "./sketch.ts";
import { rowsBundle } from "./tables.ts";
import { attentionBundle, problemsBundle } from "./text.ts";
import { placeNodes, treePlot } from "./tree.ts";

Deno.test("a tree's nodes come in pre-order, and stand in infix order", () => {
  const nodes = placeNodes(parseExpression("(18+6)*5-40"));
  assert.deepEqual(
    nodes.map(({ expression, x, depth }) => [expression.op ?? expression, x, depth]),
    [["-", 5, 0], ["*", 3, 1], ["+", 1, 2], [18, 0, 3], [6, 2, 3], [5, 4, 2], [40, 6, 1]],
  );
  assert.equal(treePlot(parseExpression("1/0")).layout.title.text, "1/0 = undefined");
});

Deno.test("users' text stays text: no markup, and no formula between dollar signs", () => {
  const text = '<img src="x"> costs $4 & $5';
  const bundles = [
    problemsBundle([readStatement(text)]),
    rowsBundle([{ [text]: text }]),
    attentionBundle({ tokens: [text], nodes: [{ symbol: text, weights: [1] }] }),
  ];
  for (const bundle of bundles) {
    assert.doesNotMatch(bundle["text/html"], /<img|& |\$(?!<\/span>)/);
    assert.ok(bundle["text/plain"].includes(text));
  }
  assert.doesNotMatch(countsPlot("", [[text, text]]).data[0].x[0], /[<$]/);
});

Deno.test("rows and their frame make the same table, and a long one says that it is cut", async () => {
  const rows = [{ name: "a", value: 12.3456 }, { name: "b", value: 0.00012345 }];
  assert.equal(rowsBundle(rows)["text/plain"], "name | value\na | 12.35\nb | 0.000123");
  assert.deepEqual(rowsBundle(await toFrame(rows)), rowsBundle(rows));
  assert.equal(rowsBundle([{ a: null }, { b: [] }])["text/plain"], "a | b\n– | –\n– | none");
  assert.match(rowsBundle(Array(61).fill({ a: 1 }))["text/plain"], /first 60 of 61/);
});

Deno.test("counts, masks and similarities match values worked out on paper", () => {
  const pairs = [["b", "y"], ["a", "x"], ["b", "y"], ["b", "x"]];
  assert.deepEqual(countsPlot("", pairs).data[0].z, [[1, null], [1, 2]]);

  const matrix = { name: "w", columns: 2, values: [-1, 0.01, 1, 1], kept: [true, false, true, true] };
  const [kept, pruned, mask] = maskPlot(matrix).data;
  assert.deepEqual([kept.y[0], kept.y.at(-1), pruned.y[30]], [1, 2, 1]);
  assert.deepEqual(mask.z, [[1, 0], [1, 1]]);

  // About their mean of (5, 5), these point east, north, west and south.
  assert.deepEqual(similarities([[6, 5], [5, 7], [4, 5], [5, 3]])[0], [1, 0, -1, 0]);
});

Deno.test("a long loss curve is thinned to means", () => {
  const batchLosses = Array.from({ length: 300 }, (_, i) => i % 2 ? 3 : 1);
  const points = lossPoints([{ epoch: 1, batchLosses }, { epoch: 2, batchLosses }]);
  assert.deepEqual([points[299], points[599]], [[1, 3], [2, 3]]);
  assert.deepEqual(thinned(points).y, Array(300).fill(2));
  assert.deepEqual(thinned([]), { x: [], y: [] });
});

Deno.test("the live curve spans whole decades and the whole run", () => {
  const { html } = sketch([[0, 10], [1, 1], [2, 0.1], [3, 0]], 4);
  assert.match(html, /points="56,12,132,91,208,170"/);
  assert.doesNotMatch(sketch([], 1).html, /NaN|Infinity/);
});

Deno.test(
  "a picture is a PNG of the figure's size",
  { ignore: ignoreUnless(findBrowser(), "browser") },
  async () => {
    const layout = { width: 300, height: 200, title: { text: "</script>" } };
    const png = Uint8Array.fromBase64(await pictureOf({ data: [{ y: [1, 2] }], layout }));
    const header = new DataView(png.buffer);
    assert.deepEqual([0, 16, 20].map((at) => header.getUint32(at)), [0x89504e47, 300, 200]);
  },
);

Deno.test("show says so outside a notebook, and suggests a name that the report has", async () => {
  await assert.rejects(async () => await show.table([]), InputError);
  await assert.rejects(show.report(await buildReport([]), "tabel4"), /mean "?table4/);
});
