import assert from "node:assert/strict";
import * as fc from "fast-check";
import { evaluateExpression } from "../../expression/evaluate.ts";
import { printExpression } from "../../expression/print.ts";
import { judge } from "../../solving/evaluation.ts";
import type { Row } from "../files/columns.ts";
import { problemOf } from "../records/record.ts";

const read = (row: Omit<Row, "place">) => problemOf({ place: "", ...row }, "1").problem;

/** Checks each record's expression, or why it has none. */
function check(cases: [text: string, equation: unknown, answer: unknown, expected: string | RegExp][]) {
  for (const [text, equation, answer, expected] of cases) {
    const { expression, rejection, unsupported } = read({ text, equation, answer });
    const found = rejection ?? unsupported ?? printExpression(expression!);
    if (typeof expected === "string") assert.equal(found, expected, `${equation} | ${answer}`);
    else assert.match(found, expected, `${equation} | ${answer}`);
  }
}

Deno.test("slots, prefix and lists of tokens point at the text's numbers", () =>
  check([
    ["9 rows of 22", "N_0 * N_1", 198, "9*22"],
    ["9 rows of 22", "x = temp_b - temp_a", "", "22-9"],
    ["9 rows of 22", "n2 - n1", 13, "22-9"],
    ["two of 9 rows of 22", "n0 * n1", 198, "9*22"],
    ["9 rows of 22", "- * number0 number1 2", 196, "9*22-2"],
    ["80 less 15%", "n0 * ( x1 - n1 )", 68, "80*(1-0.15)"],
    ["9 rows of 22", ["x", "=", "9", "*", "22"], 198, "9*22"],
    ["9 rows of 22", "n0 * n5", 198, /points at a number that the text lacks/],
  ]));

Deno.test("MathQA's formulas become arithmetic", () =>
  check([
    ["1,000 and 8", "divide(subtract(1,000, 8), const_2)", 496, "(1000-8)/2"],
    ["15 % of 80", "multiply(n0,n1)|divide(#0,const_100)|", 12, "0.15*80"],
    ["3 by 4", "sqrt(add(square_area(3), power(4, const_2)))", 5, "(3^2+4^2)^0.5"],
    ["1 / 4 of 8", "multiply(divide(1, 4), 8)", 2, "0.25*8"],
    ["radius 2", "multiply(const_pi, power(2, const_2))", 12.56, "3.141592653589793*2^2"],
    ["12 and 18", "gcd(12, 18)", 6, /function that/],
    ["12 and 18", "LCM[12,18]=36", 36, /function that/],
    ["12 and 18", "add(12)", 12, /add takes 2 numbers/],
    ["2", `add(2,2)|${Array.from({ length: 40 }, (_, i) => `add(#${i},#${i})`).join("|")}`, "", /over 4000/],
  ]));

Deno.test("the right option is the answer", () => {
  const options = ["a ) 11 , b ) rs . 1,200 , c ) 13", ["A)11", "B)1200"], [11, 1200], {
    A: 11,
    B: "$1,200",
  }];
  for (const listed of options) assert.equal(read({ text: "3", options: listed, correct: "B" }).answer, 1200);
  const near = { text: "1 and 38", equation: "divide(1, 38)", options: "a ) 1 : 729 , b ) 2", answer: "a" };
  assert.match(read(near).rejection!, /The equation gives/);
});

Deno.test("an equation in one unknown is rearranged", () =>
  check([
    ["2, 3 and 7", "2x+3=7", "", "(7-3)/2"],
    ["2, 3 and 14", "14 = 2(y + 3)", 4, "14/2-3"],
    ["276, 9 and 15", "x:The price; 276-9x=15", "29 (dollars)", "(276-15)/9"],
    ["60 and 4", "60/x=4", 15, "60/4"],
    ["5 and 12", "□+5=12", 7, "12-5"],
    ["15, 10 and 4100", "15.0*m-10.0*m=4100.0", [820], "4100/(15-10)"],
    ["15 and 30", "15m=30", 2, "30/15"],
    ["3, 15, 6 and 9", "3x+15=6x-9", 8, "(15+9)/(6-3)"],
    ["3 and 48", "x+3*x=48", 12, "48/(1+3)"],
    ["20% and 40", "x-20%x=40", 50, "40/(1-0.2)"],
    ["4, 12 and 72", "4:12=24:72", 24, "4/12*72"],
    ["9", "x*x=9", 3, /not linear/],
    ["2, 3 and 7", "2*x+3=7", 5, /gives 2, but the stated answer is 5/],
  ]));

Deno.test("a linear equation's expression gives the number that it was built from", () => {
  const whole = fc.integer({ min: 1, max: 40 });
  fc.assert(
    fc.property(whole, whole, whole, whole, (x, a, b, c) => {
      fc.pre(a !== c);
      for (
        const equation of [
          `${a}(x+${b})=${c}x+(${a * (x + b) - c * x})`,
          `(x+${b})/(x+${b + c})=${x + b}/${x + b + c}`,
        ]
      ) {
        assert.ok(
          Math.abs(evaluateExpression(read({ text: "1", equation }).expression!)! - x) < 1e-6,
          equation,
        );
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

Deno.test("systems, remainders and several answers are explained, and keep their answer", () => {
  const cases: [unknown, unknown, RegExp][] = [
    ["x+y=11; 3x+2y=26", 4, /system of equations/],
    ["m+n=11, m-n=3", [4, 7], /system of equations/],
    [["x+y=11", "y=x+3"], "x=4, y=7", /system of equations/],
    ["23/5", "4 R3", /remainder/],
    ["23÷5=4……3", "4个", /remainder/],
    ["", "4袋，余3个", /remainder/],
    ["23/5", "4 bags, with 3 left over", /remainder/],
    ["", "4 (years); 12 (years)", /several answers/],
  ];
  for (const [equation, answer, reason] of cases) {
    const problem = read({ text: "23 and 5", equation, answer });
    assert.deepEqual(
      [problem.expression, problem.answer, problem.rejection],
      [null, 4, null],
      String(answer),
    );
    assert.match(problem.unsupported!, reason);
  }
});

Deno.test("steps are joined into one expression", () =>
  check([
    ["8 and 6", "8*2=16; 8+16+6=30", 30, "8+8*2+6"],
    ["3, 4 and 5", "a=3*4; b=a+5", 17, "3*4+5"],
    ["2 and 25", "2 (quarter)*25 (cent/quarter) = 50 (cent)", "50 (cents)", "2*25"],
    ["6, 2 and 3", "", "6/2=<<6/2=3>>3\n3*3=<<3*3=9>>9\n#### 9", "6/2*3"],
    ["$1,000 and 4", "", "<<1000*4=4000>>\nSo 4,000 pens / 2 boxes = 2,000 each.\n#### 2,000", "1000*4/2"],
    ["3 and 4", "", "<<3*4=12>>12\n#### 24", /do not lead to its answer/],
  ]));

Deno.test("a percentage or a half matches its quantity, however the equation spells it", () =>
  check([
    ["25% of 360", "25/100*360", 90, "0.25*360"],
    ["80 less 15%", "80-80*15/100", 68, "80-80*0.15"],
    ["80 less 15%", "80*(100-15)/100", 68, "80*(1-0.15)"],
    ["12 is 15 percent", "12/15*100", 80, "12/0.15"],
    ["25% of 100", "100*25/100", 25, "100*0.25"],
    ["80 less 1%", "80*(1-1%)", 79.2, "80*(1-0.01)"],
    ["20% and 30%", "20+30", 50, "(0.2+0.3)*100"],
    ["half of 46", "46/2", 23, "46*0.5"],
  ]));

Deno.test("an answer may be rounded or in words, but not wrong", () =>
  check([
    ["20 and 3", "20/3", "6.67", "20/3"],
    ["20 and 3", "20/3=6.66", "about 6.7 m", "20/3"],
    ["20 and 3", "20/3", "6,67", "20/3"],
    ["1 and 3", "1/3", "33.3%", "1/3"],
    ["20 and 3, to the nearest metre", "20/3", 7, "20/3"],
    ["20 and 3", "20/3", 7, /stated answer is 7/],
    ["20 and 3", "20/3", "6.5", /stated answer is 6.5/],
    ["20 and 3", "20/3", "6.68", /stated answer is 6.68/],
    ["5 and 12", "5*12", "The 5 boxes hold 60 pens.", "5*12"],
    ["5 and 12", "5*12", "Sixty pens", "5*12"],
    ["5 and 2", "5-2", "三", "5-2"],
    ["3万和4万是多少万", "3+4", "答：一共7万。", "3+4"],
    ["5 and 12", "5*12", "There are 12 pens in each of 5 boxes, so 61.", /stated answer is 61/],
    ["5 and 12", "", "3 hours 20 minutes", /several numbers/],
  ]));

Deno.test("a rounded answer and its equation's value are both right, and nothing between them is", () => {
  const cases = [["10/3", "3.33", 3.33], ["10/3=3.3", "", 3.3], ["10/3", "333%", 3.33], ["10/3", "10/3"]];
  for (const [equation, answer, rounded] of cases) {
    assert.equal(
      read({ text: "10 and 3", equation, answer }).roundedAnswer,
      rounded,
      `${equation} | ${answer}`,
    );
  }
  const problem = read({ text: "10 and 3", equation: "10/3", answer: 3.33 });
  const marks = [10 / 3, 3.33, 3.332, 3.3].map((value) => judge(problem, "source", value).correct);
  assert.deepEqual(marks, [true, true, false, false]);
});

Deno.test("an answer is never the number that its digits happen to spell", () => {
  const answerOf = (answer, text = "480 among n guests") => read({ text, answer }).answer;
  const values = {
    "7!": 5040,
    "3000pi": 3000 * Math.PI,
    "2√9": 6,
    "5k": 5000,
    "4.17E+00": 4.17,
    "1e-7 m": 1e-7,
    "12, 000": 12000,
    "$12/h": 12,
    "5 m": 5,
  };
  for (const [answer, value] of Object.entries(values)) assert.equal(answerOf(answer), value, answer);
  for (
    const answer of ["480/n", "480 / n", "3n", "w − 108", "x < 5", "ln 2", "1 hour 40 min", "\\infty + 1"]
  ) {
    assert.match(read({ text: "480 among n guests", answer }).rejection, /malformed/, answer);
  }
  assert.equal(answerOf("480/m", "480 among m guests"), null);
  const choice = (option, equation) =>
    read({ text: "520 and 20", options: `a ) ${option} , b ) 1`, correct: "a", equation });
  for (const option of ["520 , 380", "520 and 380", "520 or 380"]) {
    assert.match(choice(option).unsupported, /several answers/);
  }
  assert.deepEqual([choice("10 , 400", "520*20").answer, choice("rs . 10 , 400").answer], [10400, 10400]);
});

Deno.test("LaTeX may stand in a text, an equation, an answer and an option", () => {
  check([
    ["$\\frac{3}{5}$ of $9{,}500$", "9{,}500 \\times \\frac{3}{5}", "\\boxed{5{,}700}", "9500*0.6"],
    ["$2\\tfrac12$ hours at 15\\%", "2\\frac{1}{2} \\cdot 15\\%", "$\\frac38$", "2.5*0.15"],
    ["9 and 4", "", "So $9 \\div 4 = 2.25$, or $\\boxed{2\\frac14}$ for each of 4 stalls in 1 row.", "9/4"],
  ]);
  const { quantities, warnings } = read({ text: "Add $-1\\frac{1}{2}$ to $\\frac{x+3}{4}$." });
  assert.deepEqual(quantities.map(({ text }) => text), ["-1\\frac{1}{2}", "3", "4"]);
  assert.match(warnings[0], /x\+3.* a division of its parts/);
  const options = [[[{ key: "A", content: "$1$" }], [{ key: "B", content: "$$\\frac14$$" }]], {
    text: ["1", "1/4"],
    label: ["A", "B"],
  }];
  for (const listed of options) assert.equal(read({ text: "3", options: listed, answer: "B" }).answer, 0.25);
});

Deno.test("Dolphin's lists give the expression for what is asked", () =>
  check([
    ["6 and 80", ["unkn: x", "equ: 6*x=80"], "40/3 | 13.333", "80/6"],
    ["2 and 62", ["unkn: k+2", "equ: 2k+2=62"], "32", "(62-2)/2+2"],
    ["3 and 9", ["unkn: x,y", "equ: x+y=9", "equ: x-y=3"], "{6; 3}", /system of equations/],
  ]));

Deno.test("an answer in accounting's form is negative, unless its equation says otherwise", () => {
  const answers = ["(5)", "($1,250.50)", "$(5)", "5-", "(12%)", "(3/4)"].map((answer) =>
    read({ text: "1", answer }).answer
  );
  assert.deepEqual(answers, [-5, -1250.5, -5, -5, -0.12, 0.75]);
  check([["20 and 25", "20-25", "(5)", "20-25"], ["20 and 25", "25-20", "(5)", "25-20"]]);
});

Deno.test("a date or a time is never computed", () => {
  const dates = ["2026-03-04", "3/4/2026", "04.03.26", "4-Mar", "Mar-04", "3月4日", "2026-03-04 00:00:00"];
  check(dates.flatMap((date) => [["3 and 4", "", date, /is a date/], ["3 and 4", date, 0.75, /is a date/]]));
  check([
    ["3 and 4", "3/4", "4-Mar", "3/4"],
    ["2000, 5 and 3", "2000-5-3", 1992, "2000-5-3"],
    ["24, 3 and 10", "24-3-10", "", "24-3-10"],
    ["20 less 3", "20-3-10", 7, "20-3-10"],
    ["3 and 4", "", "#DIV/0!", /spreadsheet's error/],
    ["3 and 4", "", "3:04:00", /is a time/],
    ["3 and 4", "", "3:30 PM", /is a time/],
    ["11 and 90", "12:30", "", /is a time/],
    ["36 and 12", "36:12", 3, "36/12"],
  ]);
  assert.equal(read({ text: "the ratio of 10 to 24", answer: "5:12" }).answer, 5 / 12);
});

Deno.test("the equation tells how a doubtful text is meant", () => {
  const values = (text: string, equation: string) =>
    read({ text, equation }).quantities.map(({ value }) => value);
  assert.deepEqual(values("一台2.5万元，买4台要多少元？", "2.5*4*10000"), [2.5, 4]);
  assert.deepEqual(values("3 dozen eggs less 5", "3*12-5"), [3, 5]);
  assert.deepEqual(values("2,5 pies for each of 4", "2,5*4"), [2.5, 4]);
  assert.deepEqual(values("( 1 / 3 ) of 9", "9/3*1"), [1, 3, 9]);
});

Deno.test("no equation or answer makes the reader fail", () => {
  const pieces = [
    ..."0123456789 xy=;,.:+-*/^%()[]|#r?",
    "n0",
    "add(",
    "<<",
    ">>",
    "####",
    "const_",
    "half",
    "\n",
  ];
  const cell = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 14, size: "max" });
  fc.assert(
    fc.property(cell, cell, (equation, answer) => {
      const problem = read({ text: "3 and 4 and 50%", equation, answer });
      assert.ok(problem.answer === null || Number.isFinite(problem.answer));
      if (problem.expression !== null) assert.equal(evaluateExpression(problem.expression), problem.answer);
    }),
    { seed: 1, numRuns: 3000 },
  );
});
