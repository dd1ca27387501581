import assert from "node:assert/strict";
import { parseExpression } from "../expression/parse.ts";
import { printExpression } from "../expression/print.ts";
import { retyped, withMarksJoined } from "./retyped.ts";
import { BENCHMARK_READING, readStatement } from "./statement.ts";

const read = (text, equation) => {
  const problem = retyped({
    ...readStatement(text, BENCHMARK_READING),
    expression: parseExpression(equation),
  });
  return [problem.quantities.map(({ value }) => value), printExpression(problem.expression)];
};

Deno.test("marks join their words, and typed text stays as it is", () => {
  const typed = "Ann's hat didn't cost $5, or 20% more. Is it .5 or 3.5?";
  assert.equal(withMarksJoined("Ann 's hat did n't cost $ 5 , or 20 % more . Is it .5 or 3.5 ?"), typed);
  assert.equal(withMarksJoined(typed), typed);
});

Deno.test("a problem gets the quantities that solve would find", () => {
  assert.deepEqual(read("两个盒子各装9颗糖，一共有几颗？", "2*9"), [[2, 9], "2*9"]);
});

Deno.test("the expression follows a number that is read with its unit, only if its value stays", () => {
  const text = "修桥花了6万元，修路花了8万元，";
  assert.deepEqual(read(`${text}修桥是修路的百分之几？`, "6/8"), [[60000, 80000], "60000/80000"]);
  assert.deepEqual(read(`${text}一共花了多少元？`, "6+8"), [[60000, 80000], "6+8"]);
});
