import assert from "node:assert/strict";
import { readStatement } from "../data/statement.ts";
import { formOf } from "./forms.ts";

Deno.test("a quantity's form follows how it is written and its size, in both languages", () => {
  const cases = {
    "Take 40% of 40, and 0.4 of 2/5.": "percent-below-1 digits-2 decimal-below-1 fraction-below-1",
    "It grew to 120% of 7/2, or 2.5 of 12.75.": "percent fraction decimal-below-10 decimal",
    "In 2019 a wheel turned 2019 times, with pi as 3.14.": "year digits-4 pi",
    "She packed them in 2000 boxes of 0, 1, 4, 5, 100, 101, 1000 or 250000 pens.":
      "digits-4 0 1 4 digits-1 100 digits-3 1000 digits-5",
    "2008年有2008人，其中百分之二十走了，三分之一留下。": "year digits-4 percent-below-1 fraction-below-1",
    "The temperature is -5 degrees.": "negative",
  };
  for (const [text, forms] of Object.entries(cases)) {
    const statement = readStatement(text);
    assert.equal(statement.quantities.map((quantity) => formOf(statement, quantity)).join(" "), forms, text);
  }
});
