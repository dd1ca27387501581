import assert from "node:assert/strict";
import { Random } from "../support/random.ts";
import { sameExpression, sizeOf } from "./compare.ts";
import { areEquivalent } from "./equivalence.ts";
import { normaliseExpression } from "./normalise.ts";
import { parseExpression } from "./parse.ts";
import { perturbExpression } from "./perturb.ts";
import { printExpression } from "./print.ts";

const QUANTITIES = [9, 2, 5, 7];

function randomTree(random, depth) {
  if (depth === 0 || random.uniform() < 0.2) return random.pick([...QUANTITIES, 1]);
  return {
    op: random.pick(["+", "-", "*", "/"]),
    left: randomTree(random, depth - 1),
    right: randomTree(random, depth - 1),
  };
}

Deno.test("the normal form is the shortest, in the order of the text", () => {
  const cases = {
    "5+(9-2)": "9-2+5",
    "7*(5+2)": "(2+5)*7",
    "9-(5-2)": "9+2-5",
    "9+5+2-5": "9+2",
    "5-9": "5-9",
    "1*9": "9*1",
    "9/(5/2)": "9*2/5",
  };
  for (const [given, normal] of Object.entries(cases)) {
    assert.equal(printExpression(normaliseExpression(parseExpression(given), QUANTITIES)), normal);
  }
});

Deno.test("normalising keeps an expression's function, and never lengthens it", () => {
  const random = new Random("normalise");
  for (let trial = 0; trial < 500; trial++) {
    const tree = randomTree(random, 3);
    if (!areEquivalent(tree, tree, QUANTITIES)) continue; // It divides by zero.
    const normal = normaliseExpression(tree, QUANTITIES);
    assert.ok(
      areEquivalent(tree, normal, QUANTITIES) && sizeOf(normal) <= sizeOf(tree),
      printExpression(tree),
    );
  }
});

Deno.test("a perturbation makes each of its kinds of change, and only one", () => {
  const random = new Random("perturb"), tree = parseExpression("9-2");
  const found = new Set(
    Array.from({ length: 3000 }, () => perturbExpression(tree, [9, 2, 5], random)).map((other) => {
      assert.ok(!sameExpression(other, tree) && Math.abs(sizeOf(other) - 3) <= 2);
      return printExpression(other);
    }),
  );
  for (const expected of ["2-9", "9*2", "5-2", "9", "9-2*5"]) assert.ok(found.has(expected), expected);
});
