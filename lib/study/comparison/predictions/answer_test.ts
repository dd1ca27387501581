import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readStatement } from "../../../data/statement.ts";
import { answerOf } from "./answer.ts";

const TEXT = "A ferry takes 14 cars a trip. How many cars cross in 6 trips?";
const PROBLEM = readStatement(TEXT);
const NEXT = "A bus has 30 seats. How many seats do 3 buses have?";

/** Checks that each prediction gives the value, or gives none. */
function check(value, predictions) {
  const rounded = (found) => found === undefined ? null : Number(found.toFixed(4));
  const misread = predictions.map((text) => [text, rounded(answerOf(text, PROBLEM)?.values[0])])
    .filter(([, found]) => found !== value);
  assert.deepEqual(misread, []);
}

Deno.test("a bare answer may be a number, an expression, or have a unit", () =>
  check(84, [
    ...[
      "84",
      "84.0",
      "84.",
      "+84",
      "8.4e1",
      "$84",
      "84 cars",
      "８４",
      "(84)",
      "**84**",
      "['84']",
      "eighty-four",
    ],
    ...["14*6", "x = 14 × 6", "14*6=84", "14*5=84", "N0*N1", "* number0 number1", "multiply(14, 6)", "84辆"],
    ...["x = 84", "≈ 84", "84 km/h", "84 m^2", "\\(14 \\times 6\\)", "84^\\circ", "<answer>84</answer>"],
  ]));

Deno.test("LaTeX is read as the number that it sets", () => {
  check(0.75, [
    "\\frac{3}{4}",
    "$\\tfrac34$",
    "\\boxed{\\dfrac{3}{4}}",
    "\\frac 3 4",
    "{3 \\over 4}",
    "75\\%",
  ]);
  check(0.75, [
    "\\\\boxed{\\\\frac{3}{4}}",
    "The answer is $\\frac{3}{4}$.",
    "\\frac{1.5}{2}",
    "\\frac{1+2}{4}",
  ]);
  check(2.5, [
    "2\\frac{1}{2}",
    "\\boxed{2 \\frac12}",
    "So it takes $2\\tfrac{1}{2}$ hours.",
    "\\boxed{2{,}5}",
  ]);
  check(-2.5, ["-2\\frac{1}{2}", "\\boxed{-\\frac{5}{2}}", "\\frac{-5}{2}", "\\left(-\\frac52\\right)"]);
  check(9500, [
    "9{,}500",
    "\\boxed{\\$9{,}500}",
    "9,\\!500",
    "9\\,500",
    "\\boxed{9.5 \\times 10^{3}}",
    "9.5k",
  ]);
  check(84, ["\\boxed{84 \\text{ cars}}", "\\boxed{\\textbf{84}}", "\\boxed{x = 84}", "$\\boxed 84$"]);
  check(84, ["\\boxed{84\\,\\text{cm}^2}", "\\boxed{\\text{84 cars}}", "\\boxed{84 \\mathrm{~m}}"]);
  check(0.3333, ["0.\\overline{3}"]);
});

Deno.test("a symbol gives its true value, and an unknown or a list gives none", () => {
  check(5040, ["7!", "\\boxed{7!}"]);
  check(9.4248, ["3pi", "3 π", "\\boxed{3\\pi}", "3*pi", "\\boxed{3\\pi \\text{ cm}}"]);
  check(3.4641, ["2\\sqrt{3}", "2√3", "sqrt(12)", "\\boxed{\\sqrt{12}}"]);
  check(null, [
    "480/n",
    "84x",
    "n+84",
    "\\boxed{\\frac{480}{n}}",
    "520, 380",
    "84 or 90",
    "(84, 90)",
    "x > 84",
  ]);
  check(null, ["3 hours 20 minutes", "\\boxed{84 \\pm 2}", "log 84", "I cannot tell.", "[invalid]", "B"]);
  check(null, [
    "The answer is 84 or 90.",
    "It is either 84 or 14 cars.",
    "2026-03-04",
    "\\boxed{\\text{none}}",
  ]);
});

Deno.test("the marked answer counts, whatever follows it", () =>
  check(84, [
    "The result is \\boxed{84} cars, after 2 hours and 1 break.",
    "The answer is 84 cars, which cross in 2 hours with 1 break.",
    "The answer is 84 because 7 * 12 is the same.",
    "The answer is 84 (14 * 6).",
    "The answer is 84!",
    "The answer is: **84**. I hope that these 3 steps help.",
    "Final Answer: The final answer is $84$. I hope it is correct.",
    "**Answer:** 84\n\nCheck: 84 / 6 = 14",
    "Answer: 84\nExplanation: 14 * 6 = 84, and 84 / 2 = 42.",
    "#### Step 1\n14 * 2 = 28\n#### 2. Triple it\n#### Final Answer\n84",
    "### Answer\n\\[\n\\boxed{84}\n\\]\nThat is 7 dozen.",
    '{"answer": 84, "confidence": 0.9}',
    '{"steps": "2 of them", "final_answer": "84"}',
    "14×6=84（辆）\n答：6趟一共运84辆。",
    "所以答案是84，用了2步。",
    "\\boxed{84}. If there were 7 trips, it would thus be \\boxed{98}.",
    "The answer is 84 Q: A bus has 30 seats. How many do 3 have? The answer is 90",
    "#### 84\nTom will wait as he got 3 of 10 wrong. How many were right?\n#### 7",
    "#### 84<|im_end|>\n90",
  ]));

Deno.test("a model that runs on into another question is held to its first answer", () => {
  const own = ["#### 84", "The answer is 84.", "So \\boxed{84}.", "14 * 6 = 84", "Answer: 84", "84"];
  const next = ["#### 90", "The final answer is 90.", "Therefore \\boxed{90}.", "Wait, 30 * 3 = 90"];
  const labels = ["\n\nQuestion: ", "\nQ: ", "\n\n**Problem 2:** ", "\n[Question]", "\n\n"];
  check(
    84,
    own.flatMap((first) =>
      labels.flatMap((label) => next.map((second) => `${first}${label}${NEXT}\n${second}`))
    ),
  );
});

Deno.test("a correction, a step and the prompt are not the answer", () =>
  check(84, [
    "The answer is 80. Wait, is that right? 14 * 6 = 84, so the answer is 84.",
    "The answer is 80. That is wrong. The correct answer is 84.",
    "<think>Perhaps \\boxed{80}?</think>It is \\boxed{84}.",
    "Two trips take \\boxed{28}. Therefore six take \\boxed{84}.",
    "Step 1: two trips.\nAnswer: 28\nStep 2: six trips.\nAnswer: 84",
    "Answer: One trip takes 14 cars. 14 * 6 = 84. So 84 cars cross.",
    "Put the answer in \\boxed{}. It is \\boxed{84}.",
    `Q: ${NEXT}\nA: The answer is 90.\n\nQ: ${TEXT}\nA: The answer is 84.`,
    "Given: 14 cars.\nQuestion: How many cross in 6 trips?\n#### 84",
    "How many cross in 2 trips? 28. How many in 4 more? 56.\n#### 84",
  ]));

Deno.test("with no mark, the last sentence gives the answer", () =>
  check(84, [
    "14 * 6 = 84 cars in 6 trips",
    "So 84 cars cross in 6 trips.",
    "One trip takes 14.\nSo 84 cars cross in 2 hours.\nI hope this helps!",
    "In 2 hours and 3 minutes, **84** of them cross.",
    "14 * 6 = 84. So it is 84 in 2 hours.",
    "84\n\nExplanation: the 6 trips take 2 hours.",
    "```output\n84.0\n```",
  ]));

Deno.test("a percentage may be meant either way", () => {
  assert.deepEqual(answerOf("\\boxed{25\\%}", PROBLEM).values, [0.25, 25]);
});

Deno.test("a list or a remainder answers a problem that asks for one", () => {
  const problem = { ...PROBLEM, unsupported: "The problem has several answers." };
  assert.deepEqual(["4, 7", "4 R 3"].map((text) => answerOf(text, problem).values), [[4], [4]]);
});

Deno.test("no output makes the reader fail", () => {
  const pieces = [
    ..."0179 .,{}$()=-/^!?x\n",
    "\\frac",
    "\\boxed",
    "\\sqrt",
    "\\",
    "[",
    "####",
    "Answer:",
    "Q:",
    "pi",
  ];
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 16, size: "max" }), (text) => {
      assert.ok((answerOf(text, PROBLEM)?.values ?? []).every(Number.isFinite));
      const { quantities } = readStatement(text);
      assert.ok(
        quantities.every(({ start, end, text: own }) => own !== "" && text.slice(start, end) === own),
      );
    }),
    { seed: 1, numRuns: 3000 },
  );
});
