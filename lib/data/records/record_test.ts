import assert from "node:assert/strict";
import { printExpression } from "../../expression/print.ts";
import { exportRow } from "../audit.ts";
import type { Row } from "../files/columns.ts";
import { problemOf } from "./record.ts";

const read = (row: Omit<Row, "place">) => problemOf({ place: "", ...row }, "1").problem;

/** The expression as read, or the reason for rejecting it. */
function labelOf(text: string, equation: unknown, answer?: unknown, layout = {}) {
  const { expression, rejection } = read({ text, equation, answer, ...layout });
  return rejection ?? printExpression(expression!);
}

Deno.test("equations and answers are read as people write them", () => {
  for (
    const equation of [
      "3*4",
      "x = 3 × 4",
      "3 x 4 = 12",
      "12 = 3*4",
      "X=3*4=12 pens",
      "３＊４＝１２（个）",
      "=3*4",
      "'=3*4",
      "3*4=?",
      "3*4=x",
      ["3*4"],
    ]
  ) {
    assert.equal(labelOf("3 and 4", equation), "3*4", String(equation));
  }
  for (
    const answer of [
      12,
      "12.0",
      "$12",
      "12 pens",
      "12个",
      "x = 12",
      "1200%",
      "11 2/2",
      "12,0",
      "12 m²",
      "N/A",
      null,
    ]
  ) {
    assert.equal(labelOf("3 and 4", "3*4", answer), "3*4", String(answer));
  }
  assert.equal(labelOf("5 and 4", "5/4", "1,250"), "5/4");
  for (const answer of ["1.250", "1 250", "1.250,0"]) {
    assert.equal(labelOf("5 and 250", "5*250", answer), "5*250");
  }
  assert.equal(labelOf("5 and 250", "5*250", "1,250"), "5*250");
});

Deno.test("a fraction or negative number is one quantity only where the text holds it as one", () => {
  assert.equal(labelOf("3/4 of 8", "8*3/4"), "8*0.75");
  assert.equal(labelOf("3 of 4 parts of 8", "8*(3/4)"), "8*(3/4)");
  assert.equal(labelOf("15% of 80", "80*15/100"), "80*0.15");
  assert.equal(labelOf("2 1/2 of 4", "2 1/2 × 4"), "2.5*4");
  assert.equal(labelOf("from -5 up 3", "-5+3"), "-5+3");
  assert.equal(labelOf("owes 5, gets 3", "-5+3"), "0-5+3");
});

Deno.test("a faulty record is rejected, and keeps its stated answer", () => {
  assert.equal(labelOf("3 and 4", "3+4", 8), "The equation gives 7, but the stated answer is 8.");
  assert.match(labelOf("3 and 4", "3+4=8"), /stated answer is 8/);
  assert.match(labelOf("3 and 0", "3/0"), /no value/);
  for (const equation of ["3+", "3 kg + 4 kg = 7", "Deno.exit()"]) {
    assert.match(labelOf("3", equation), /equation is malformed/, equation);
  }
  for (const answer of ["many", "2√x", "5n"]) {
    assert.match(labelOf("3 and 4", "3+4", answer), /answer is malformed/, answer);
  }
  assert.match(labelOf("", "3+4"), /no text/);
  const { expression, answer } = read({ text: "3 and 4", equation: "3+4", answer: 8 });
  assert.deepEqual([expression, answer], [null, 8]);
});

Deno.test("a record in Math23k's layout is read by its conventions", () => {
  const layout = { segmented: "" };
  assert.equal(labelOf("8米的(3/4)", "x=8*(3/4)+(6/8)", "6((3)/(4))", layout), "8*0.75+6/8");
  assert.equal(labelOf("8米的3/4", "x=8*3/4", "6", layout), "8*3/4");
  assert.equal(labelOf("1(1/2)和2", "x=1(1/2)*2(1/2)", "3(3/4)", layout), "1.5*(2+1/2)");
  assert.equal(labelOf("-5度", "x=-5", "-5", layout), "0-5");
  assert.equal(labelOf("每秒9米", "x=9米/秒", "9", layout), "9");
});

Deno.test("placeholders take their numbers, and an export keeps their places", () => {
  const problem = read({
    text: "an mp3 costs number0 , less number1",
    numbers: "3.0 -1.5",
    equation: "- number0 * 2.0 number1",
    answer: "6",
  });
  assert.deepEqual(exportRow(problem), {
    id: "1",
    text: "an mp3 costs 3 , less -1.5",
    quantities: [{ text: "3", value: 3, start: 13 }, { text: "-1.5", value: -1.5 }],
    expression: "3-2*(-1.5)",
    answer: 6,
  });
  const { expression: equation, ...row } = exportRow(problem);
  assert.deepEqual(read({ ...row, equation }), problem);
});
