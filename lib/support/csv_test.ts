import assert from "node:assert/strict";
import * as fc from "fast-check";
import { fromCsv, toCsv } from "./csv.ts";
import { FormatError } from "./errors.ts";

Deno.test("cells are quoted where they must be, and null is empty", () => {
  const rows = [{ id: "007", text: 'a, "b"', value: null }, { id: "x", text: "a;=b", value: -1.5 }];
  assert.equal(toCsv(rows, ["id", "text", "value"]), 'id,text,value\n007,"a, ""b""",\nx,"a;=b",-1.5\n');
});

Deno.test("formulas are guarded, and arithmetic is not", () => {
  const cell = (a: string) => toCsv([{ a }], ["a"]).split("\n")[1];
  for (const text of ["=1+1", "@SUM(A1)", "+cmd|x", "-2+A1", "-e1"]) assert.equal(cell(text), `'${text}`);
  for (const text of ["-5+3", "-1e-7*(2/3)", "3-2"]) assert.equal(cell(text), text);
});

Deno.test("any text reads back unchanged", () => {
  const cell = fc.string({ unit: fc.constantFrom(..."'\"=-+,;\n\r\t 1a多") });
  fc.assert(
    fc.property(fc.array(fc.record({ a: cell, b: cell }, { noNullPrototype: true })), (rows) => {
      assert.deepEqual(fromCsv(toCsv(rows, ["a", "b"])), rows);
      assert.deepEqual(fromCsv(toCsv(rows, ["a"])), rows.map(({ a }) => ({ a })));
    }),
    { seed: 1, numRuns: 500 },
  );
});

Deno.test("a file that was cut short is refused", () => {
  for (const text of ["a,b\n1", 'a,b\n1,"2']) assert.throws(() => fromCsv(text), FormatError);
});
