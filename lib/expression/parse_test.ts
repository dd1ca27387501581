import assert from "node:assert/strict";
import * as fc from "fast-check";
import { InputError } from "../support/errors.ts";
import { sameAnswer, sameExpression, sizeOf } from "./compare.ts";
import { evaluateExpression } from "./evaluate.ts";
import { MAX_NESTING, parseExpression } from "./parse.ts";
import { printExpression, shapeOf } from "./print.ts";
import { type Expression, OPERATORS } from "./tree.ts";

const valueOf = (text: string) => evaluateExpression(parseExpression(text));
const numbers = fc.oneof(
  fc.integer({ min: -20, max: 100 }),
  fc.double({ noNaN: true, noDefaultInfinity: true }),
);
const { tree } = fc.letrec<{ tree: Expression }>((tie) => ({
  tree: fc.oneof(
    { maxDepth: 6 },
    numbers.map((n) => n + 0),
    {
      arbitrary: fc.record({ op: fc.constantFrom(...OPERATORS), left: tie("tree"), right: tie("tree") }),
      weight: 2,
    },
  ),
}));

Deno.test("arithmetic has its usual values, however it is written", () => {
  const values = {
    "2+3*4": 14,
    "10-4-3": 3,
    "12/3/4": 1,
    "2^3^2": 512,
    "2**3": 8,
    "-2^2": -4,
    "(-2)^2": 4,
    "2^-1": 0.5,
    "1-(-(1/2))": 1.5,
    "+3*+2": 6,
    "[2+{1+1}]*2": 8,
    "8:2*2": 8,
    "1.1%": 0.011,
    "15 %": 0.15,
    "(98+2)%": 1,
    "2(1/2)": 2.5,
    "6/1(1/2)": 4,
    "2 1/2 * 2": 5,
    "-2 1/2": -2.5,
    "2又1/2": 2.5,
    "2½": 2.5,
    "3²+1": 10,
    "3 × 4 ÷ 6": 2,
    "3 x 4": 12,
    "（１２－２）＊０．５": 5,
    "$1,250 − .5": 1249.5,
    "1e-7*1E7": 1,
  };
  for (const [text, value] of Object.entries(values)) assert.equal(valueOf(text), value, text);
});

Deno.test("what has no value is null", () => {
  for (const text of ["1/0", "0/0", "1/(1/0)", "(0-8)^0.5", "9^9^9", "(1/0)^0", "1e999"]) {
    assert.equal(valueOf(text), null, text);
  }
});

Deno.test("a minus makes a negative number, or else subtracts from zero", () => {
  assert.equal(parseExpression("-5"), -5);
  assert.deepEqual(parseExpression("-5", { isNumber: () => false }), { op: "-", left: 0, right: 5 });
  assert.equal(printExpression(parseExpression("-(2+3)*4")), "(0-(2+3))*4");
});

Deno.test("a fraction is one number only on request, and only where that keeps the value", () => {
  const read = (text: string) =>
    printExpression(parseExpression(text, { isNumber: ({ value }) => value === 0.75 }));
  assert.equal(printExpression(parseExpression("8*(3/4)")), "8*(3/4)");
  assert.deepEqual(["8*(3/4)", "8*3/4", "8÷3/4", "8 / 3/4"].map(read), [
    "8*0.75",
    "8*0.75",
    "8/0.75",
    "8/0.75",
  ]);
  assert.deepEqual(["8/3/4", "2^3/4", "3/4^2", "3/4%"].map(read), ["8/3/4", "2^3/4", "3/4^2", "3/0.04"]);
});

Deno.test("malformed text, code and deep nesting are refused", () => {
  const deep = "(".repeat(MAX_NESTING) + "1" + ")".repeat(MAX_NESTING);
  const texts = [
    "",
    "1+",
    "(1",
    "1)",
    "(1]",
    "1 2",
    "(1/6)0",
    "2(3)",
    "1..2",
    "4,5",
    "Deno.exit(1)",
    deep,
    "-".repeat(999) + "1",
    "1+".repeat(1e6),
  ];
  for (const text of texts) assert.throws(() => parseExpression(text), InputError, text.slice(0, 20));
  assert.throws(() => parseExpression("2*(3+4"), /expected an operator or "\)", but found the end/);
});

Deno.test("printing keeps only the brackets that the tree needs", () => {
  for (
    const text of [
      "(11-1)*2",
      "1-(2-3)",
      "1+(2+3)",
      "1+2+3",
      "(2^3)^2",
      "2^3^2",
      "-5+3",
      "3-(-5)",
      "(-5)^2",
      "2*(-1+4)",
    ]
  ) {
    assert.equal(printExpression(parseExpression(`((${text}))`)), text);
  }
  assert.equal(shapeOf(parseExpression("(-1+2)*3")), "(n+n)*n");
});

Deno.test("printing and parsing an expression gives it back", () => {
  fc.assert(fc.property(tree, (e) => sameExpression(parseExpression(printExpression(e)), e)), {
    seed: 1,
    numRuns: 2000,
  });
});

Deno.test("any string is parsed or refused", () => {
  const text = fc.string({ unit: fc.constantFrom(..."0123456789+-*/^%()[]. :×½e,x"), maxLength: 14 });
  fc.assert(
    fc.property(text, (written) => {
      try {
        return sizeOf(parseExpression(written)) % 2 === 1;
      } catch (error) {
        return error instanceof InputError;
      }
    }),
    { seed: 1, numRuns: 5000 },
  );
});

Deno.test("trees match without reordering, and answers within 1e-4", () => {
  assert.ok(sameExpression(parseExpression("2.0+50%"), parseExpression("2+0.5")));
  assert.ok(!sameExpression(parseExpression("2+3"), parseExpression("3+2")));
  assert.deepEqual([sameAnswer(1, 1.00009), sameAnswer(1, 1.00011), sameAnswer(null, null)], [
    true,
    false,
    false,
  ]);
});
