import assert from "node:assert/strict";
import * as fc from "fast-check";
import { FormatError, InputError } from "../support/errors.ts";
import { listNumberLength } from "./reading/list_number.ts";
import { BENCHMARK_READING, FIRST_TYPED_READING, languageOf, readStatement } from "./statement.ts";

/** Checks each text's values, and that it gets a warning or that it gets none. */
function check(cases: Record<string, number[]>, warns: boolean, reading?: string) {
  const found = Object.keys(cases).map((text) => {
    const { quantities, warnings } = readStatement(text, reading);
    return [text, quantities.map(({ value }) => value), warnings.length > 0];
  });
  assert.deepEqual(found, Object.entries(cases).map(([text, values]) => [text, values, warns]));
}

Deno.test("digits are read as people type them", () =>
  check({
    "1,250 and 12,345,678.5, then 1,00,000": [1250, 12345678.5, 100000],
    "10 000 or 1\u202f250": [10000, 1250],
    "1, 250 or 1,2,3": [1, 250, 1, 2, 3],
    "$4.50, .5 or $.25. It is 5.": [4.5, 0.5, 0.25, 5],
    "It is far.7 go": [7],
    "3/4, (3/5), 2 1/2, 1(1/4), 2½, ¾, 1 and 1/2, 2-1/2 inches": [0.75, 0.6, 2.5, 1.25, 2.5, 0.75, 1.5, 2.5],
    "5-1/2 or 3 5/4 or 12/4 or 3/0": [5, 0.5, 3, 1.25, 12, 4, 3, 0],
    "on 12/25/2024, 4/2.5": [12, 25, 2024, 4, 2.5],
    "15%, 15 %, 1.1 percent, 5‰": [0.15, 0.15, 0.011, 0.005],
    "-5, −2.5, (-3), -$4 and $-6": [-5, -2.5, -3, -4, -6],
    "3-5, 3 - 5, 3–5, $3-$5, 10%-20%, 2kg-4kg": [3, 5, 3, 5, 3, 5, 3, 5, 0.1, 0.2, 2, 4],
    "１，２５０元的１５％是４．５的３／４吗，－５": [1250, 0.15, 4.5, 0.75, -5],
    "气温是-5℃，绳长3米-5米，2又1/2": [-5, 3, 5, 2.5],
    "用了(3/5)．5天卖了39，43，44个．": [0.6, 5, 39, 43, 44],
    "17/5的商": [17, 5],
    "3×4÷2 in 5 m²": [3, 4, 2, 5],
  }, false));

Deno.test("ambiguous digits get a warning", () => {
  check({
    "4,5 pears": [4, 5],
    "1.250,50": [1.25, 50],
    "1.2.3": [1.2, 3],
    "100,200,300": [100200300],
    "有1，250个": [1, 250],
    "1 250 apples": [1, 250],
    "长4．5米": [4.5],
    "重.5千克": [5],
    "3 1/2-pound bags": [3.5],
    "at 8:30": [8, 30],
    "5²": [5],
    "٣ apples": [],
    "the sum of 3 and 1/2": [3.5],
    "day 1 -5": [1, 5],
  }, true);
  assert.deepEqual(readStatement("4,5 pears").warnings, [
    '"4,5" was read as 4 and 5. If it is a decimal, write it with a point.',
  ]);
});

Deno.test("numbers in words are read where they are quantities", () =>
  check({
    "Twelve hens, twenty-five ducks and 3 geese": [12, 25, 3],
    "a hundred and five, two thousand three hundred forty-one, three and four": [105, 2341, 3, 4],
    "two dozen eggs, a dozen rolls, half a dozen pies": [24, 12, 6],
    "two-thirds, three quarters of it, two and a half, ten percent, one point five": [
      2 / 3,
      0.75,
      2.5,
      0.1,
      1.5,
    ],
    "Ann has 5 hats and buys one more.": [5, 1],
    "One box holds 6 eggs, and each one of the two shops has 4. Someone often weighs one?": [6, 4],
    "小明有三十个苹果，吃了十二个，又买了一百零五个": [30, 12, 105],
    "小明有五个苹果，吃了两个，还剩几个？": [5, 2],
    "小明有一个苹果，又买了3个": [1, 3],
    "两千克是一百五十千克的三分之一或百分之二十，一万二千元，三点五米": [150, 1 / 3, 0.2, 12000, 3.5],
    "三年级一班第二天画了5个三角形和4个四边形，一共多少个？": [5, 4],
    "甲乙两个车间有40人和50人，3万元是多少万元？": [40, 50, 3],
  }, false));

Deno.test("numbers in words that may be needed get a warning", () =>
  check({
    "He has 5 pears, buys 3 and eats one.": [5, 3],
    "the other half of 8": [8],
    "twice as many as 4": [4],
    "20个苹果和10个梨平均分给三个人": [20, 10],
    "有5个，买了3个，吃了一个，还剩几个？": [5, 3],
    "80米的绳子对折": [80],
  }, true));

Deno.test("amounts are read as they are spoken", () =>
  check({
    "3 and a half hours, two and three quarters miles, 1 and a third cups": [3.5, 2.75, 4 / 3],
    "an hour and a half, 2 days and a half, half an hour, half of 8": [1.5, 2.5, 0.5, 0.5, 8],
    "3 dozen eggs, half a dozen pies, 1 and a half dozen": [36, 6, 18],
    "$2.5 million, 3 thousand, half a million, $40k, -2 million": [2.5e6, 3000, 5e5, 40000, -2e6],
    "2 million and 5 million. How many million?": [2, 5],
    "3千只，2.5万元，1万2千人，1万5，3千万，1亿2000万，2百个": [3000, 25000, 12000, 15000, 3e7, 1.2e8, 200],
    "3千米，5 千 克，2千瓦，3个百分点": [3, 5, 2, 3],
    "1个半小时，两个半月，3斤半，半小时，80的一半，3块5一斤": [1.5, 2.5, 3.5, 0.5, 80, 0.5, 3.5],
    "打八折，八五折，7.5折，95折，打 九 折，打对折，增产二成五": [0.8, 0.85, 0.75, 0.95, 0.9, 0.5, 0.25],
    "半径3米的2个半圆，5分之2": [3, 2, 0.4],
  }, false));

Deno.test("decimal commas, spaced fractions and list numbers are told from what they resemble", () =>
  check({
    "2,5 kg, €3,20, 4,5€, 12,5 %, 0,75 litres, 1.250,50 euros, 1,5米": [
      2.5,
      3.2,
      4.5,
      0.125,
      0.75,
      1250.5,
      1.5,
    ],
    "1,250 kg or 1,2,3 kg": [1250, 1, 2, 3],
    "( 1 / 3 ) ， 2 ( 1 / 2 ) ， （ 3 / 4 ）": [1 / 3, 2.5, 0.75],
    "2 / 5 of 12 / 4": [0.4, 12, 4],
    "3. 56 scouts in 8 teams": [56, 8],
    "12) Add 3 and 4": [3, 4],
    "(2)小明有3个和4个": [3, 4],
    "Question 7: Add 3 and 4": [3, 4],
    "第5题 有3个和4个": [3, 4],
    "1、56名学生分8组": [56, 8],
    "12、18和24的和": [12, 18, 24],
    "3.5 kg and 4 kg": [3.5, 4],
    "(3) + 4": [3, 4],
  }, false));

Deno.test("the first rules read as they always have", () =>
  check(
    { "1. 2,5 kg": [1, 2, 5], "Half of 8": [8], "80元打八折": [80], "3万元和500元一共是多少元？": [3, 500] },
    true,
    FIRST_TYPED_READING,
  ));

Deno.test("the benchmarks' conventions leave signs, commas and bare fractions alone", () =>
  check(
    { "1,250的3/4是-5．2，(3/5)，1(5/6)，20%，三十": [1, 250, 3, 4, 5, 2, 0.6, 11 / 6, 0.2] },
    false,
    BENCHMARK_READING,
  ));

Deno.test("quantities are finite, in order, and where they say they are", () => {
  const pieces = [
    ..."0123456789 .,/-%()$½又，．５一两十百千万分之个半折成",
    "one",
    "twenty",
    " hundred",
    " and ",
    "a half",
    "-third",
    "😀",
  ];
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 24, size: "max" }), (text) => {
      let at = listNumberLength(text);
      for (const { text: written, value, start, end } of readStatement(text).quantities) {
        assert.ok(Number.isFinite(value) && at <= start && start < end);
        assert.equal(text.slice(start, end), written);
        assert.doesNotMatch(text.slice(at, start), /\d/);
        at = end;
      }
      assert.doesNotMatch(text.slice(at), /\d/);
    }),
    { seed: 1, numRuns: 5000 },
  );
});

Deno.test("text past the limits, and rules from a newer version, are refused", () => {
  for (const text of ["a".repeat(2001), "1, ".repeat(101), "9".repeat(400)]) {
    assert.throws(() => readStatement(text), InputError);
  }
  assert.throws(() => readStatement("1", "typed-3"), FormatError);
});

Deno.test("Chinese and English are told from each other and from other languages", () => {
  const languages = {
    "Tom有3个iPad，A、B各买几个？": "zh",
    "What is 3 times 4?": "en",
    "José and 李 have 3 pears. How many?": "en",
    "3+4=": null,
    "Ana tiene 3 manzanas y compra 2. ¿Cuántas tiene?": null,
    "Tom hat 3 Äpfel und kauft 2. Wie viele hat er?": null,
    "У Тома 3 яблока. Сколько?": null,
    "太郎はりんごを3個持っています。": null,
  };
  for (const [text, language] of Object.entries(languages)) assert.equal(languageOf(text), language, text);
});
