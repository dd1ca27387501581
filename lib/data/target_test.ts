import assert from "node:assert/strict";
import { parseExpression } from "../expression/parse.ts";
import { readStatement } from "./statement.ts";
import { chooseConstants, expressionOf, targetOf } from "./target.ts";

const problem = (text: string, equation: string) => ({
  ...readStatement(text),
  id: "",
  expression: parseExpression(equation),
  answer: 0,
  rejection: null,
});

Deno.test("a target lists every place of a repeated value, and prefers a quantity to a constant", () => {
  const repeated = problem("4 or 1 or 4", "(4-1)*3.14");
  assert.deepEqual(targetOf(repeated, [1, 3.14]), [[2], [1], [7, 9], [8], [6]]);
  assert.deepEqual(expressionOf([2, 1, 9, 8, 6], repeated, [1, 3.14]), repeated.expression);
  assert.equal(targetOf(repeated, [1]), null);
  assert.equal(targetOf({ ...repeated, expression: null }, [1]), null);
});

Deno.test("symbols that are not one tree are refused", () => {
  for (const symbols of [[], [0, 5], [5, 5], [6]]) {
    assert.throws(() => expressionOf(symbols, readStatement("7"), []), RangeError);
  }
});

Deno.test("constants are the missing numbers used five times, and at most the fifty commonest", () => {
  const uses = (value: number, count: number) => Array(count).fill(problem("0.5", `0.5*${value}`));
  assert.deepEqual(chooseConstants([...uses(7, 6), ...uses(3, 4), ...uses(2, 5)]), [2, 7]);
  const many = Array.from({ length: 60 }, (_, i) => uses(i, 5 + i)).flat();
  assert.deepEqual(chooseConstants(many), Array.from({ length: 50 }, (_, i) => i + 10));
});
