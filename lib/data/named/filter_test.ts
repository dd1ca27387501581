import assert from "node:assert/strict";
import { problemOf } from "../records/record.ts";
import { paperFilter } from "./filter.ts";

const problems = (rows: string[][]) =>
  rows.map(([text, equation], i) => problemOf({ place: "", text, equation }, `${i + 1}`).problem);

Deno.test("the paper's filter keeps sound, short problems with common constants and no repeated number", () => {
  const train = problems(Array.from({ length: 11 }, (_, i) => ["有99个", `99${`*${i + 1}`.repeat(11 - i)}`]));
  const test = problems([
    ["有20个", "20*10"],
    ["有20个", "20*11"],
    ["有20个和20个", "20*2"],
    ["有20个", "20*"],
    [`${"有".repeat(149)}12345`, "12345"],
    [`${"有".repeat(150)}12345`, "12345"],
    ["有20个", `20${"+1".repeat(25)}`],
  ]);
  assert.deepEqual(paperFilter(test, train).map(({ id }) => id), ["1", "5"]);
});
