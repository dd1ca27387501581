import assert from "node:assert/strict";
import { wilsonInterval } from "../../support/interval.ts";
import { Random } from "../../support/random.ts";
import { compare } from "./compare.ts";
import { fisherP, mcNemarP, t95, tTestP } from "./distributions.ts";
import { intervalOf } from "./interval.ts";
import scipy from "./testdata/scipy.json" with { type: "json" };

function close(actual: number[], expected: number[], tolerance = 1e-5) {
  assert.equal(actual.length, expected.length);
  actual.forEach((x, i) =>
    assert(Math.abs(x - expected[i]) <= tolerance * Math.abs(expected[i]) + 1e-12, `${actual} ≠ ${expected}`)
  );
}

/** A string a seed: 1 is a hit, 0 a miss, and a dot does not count. */
const sample = (...rows: string[]) =>
  new Map(
    rows.map((row, s) => [s + 1, new Map([...row].map((c, i) => [`p${i}`, c === "." ? null : c === "1"]))]),
  );

Deno.test("intervals and tail probabilities are SciPy's", () => {
  for (const [k, n, ...bounds] of scipy.wilson) close(wilsonInterval(k, n), bounds);
  for (const [t, freedom, ...expected] of scipy.t) close([tTestP(t, freedom), t95(freedom)], expected);
  for (const [b, c, p] of scipy.mcNemar) close([mcNemarP(b, c), mcNemarP(c, b)], [p, p]);
  for (const [a, m, b, n, p] of scipy.fisher) close([fisherP(a, m, b, n)], [p]);
});

Deno.test("with several seeds, tests and intervals follow SciPy's analysis of variance", () => {
  for (const { first, second, p, interval, firstInterval } of scipy.severalSeeds) {
    const found = compare([sample(...first), sample(...second)])!;
    assert.equal(found.test, "t over problems and seeds");
    close([found.p, ...found.interval], [p, ...interval]);
    close(intervalOf(sample(...first)), firstInterval);
  }
});

Deno.test("a difference of differences on two splits is Welch's test", () => {
  const [a, b, c, d] = scipy.twoSplits.grids.map((rows) => sample(...rows));
  const { p, interval } = compare([a, b], [c, d])!;
  close([p, ...interval], [scipy.twoSplits.p, ...scipy.twoSplits.interval]);
});

Deno.test("one seed on the same problems gets McNemar's test, on the seeds that both have", () => {
  const found = compare([sample("1111111100", "0000000000"), sample("0000001100")])!;
  assert.deepEqual([found.test, found.seeds, found.scores, found.value], ["McNemar", 1, [80, 20], 60]);
  // Six wins and no losses. Half a problem added to each cell gives 6/12 ± 1.96·√(7 − 36/12)/12.
  close([found.p, ...found.interval], [2 / 64, 50 - 32.66607, 50 + 32.66607]);
});

Deno.test("two groups of problems get Fisher's test and Newcombe's interval", () => {
  const first = "1".repeat(56) + "0".repeat(14) + ".".repeat(80);
  const second = ".".repeat(70) + "1".repeat(48) + "0".repeat(32);
  const found = compare([sample(first), sample(second)])!;
  assert.equal(found.test, "Fisher");
  // The first worked example of Newcombe (1998).
  close([found.value, ...found.interval, found.p], [20, 5.24, 33.39, scipy.fisher[2][4]], 1e-3);
});

Deno.test("there is no test without a shared seed or enough problems, and equal scores do not differ", () => {
  assert.equal(compare([sample("10"), new Map([[9, new Map([["p0", true]])]])]), null);
  assert.equal(compare([sample("111", "111"), sample("000", "000")]), null);
  const same = sample("101010101010", "111010101010");
  assert.deepEqual([compare([same, same])!.p, compare([same, same])!.value], [1, 0]);
  assert(compare([same, same])!.interval[1] > 0, "nor are they known to be equal");
});

Deno.test("seeds that copy each other do not narrow the interval, even at 100%", () => {
  close(intervalOf(sample(...Array(3).fill("1".repeat(40)))), wilsonInterval(40, 40));
  close(intervalOf(sample(...Array(3).fill("1110".repeat(100)))), wilsonInterval(300, 400), 1e-3);
});

Deno.test("equal methods are seldom told apart, however much their seeds differ", () => {
  const random = new Random("calibration");
  const trials = 300;
  for (const seedNoise of [0, 0.6]) {
    let [crossed, oneSeed, covered] = [0, 0, 0];
    for (let trial = 0; trial < trials; trial++) {
      const ease = Array.from({ length: 200 }, () => 2 * random.normal());
      const train = () => {
        const luck = seedNoise * random.normal();
        return ease.map((e) => +(e + luck + random.normal() > 0)).join("");
      };
      const [a, b] = [0, 1].map(() => [train(), train(), train()]);
      crossed += +(compare([sample(...a), sample(...b)])!.p < 0.05);
      oneSeed += +(compare([sample(a[0]), sample(b[0])])!.p < 0.05);
      const [low, high] = intervalOf(sample(...a));
      covered += +(low < 50 && 50 < high);
    }
    assert(crossed / trials < 0.1, `${crossed} false alarms`);
    assert(covered / trials > 0.88, `${covered} intervals covered the truth`);
    // This is why a verdict from one seed carries a warning.
    assert.equal(oneSeed / trials > 0.2, seedNoise > 0);
  }
});

Deno.test("no interval of a difference passes ±100 points", () => {
  const sample = (seeds, problems, isRight) =>
    new Map(
      seeds.map((seed) => [seed, new Map(Array.from({ length: problems }, (_, i) => [`${i}`, isRight]))]),
    );
  for (const [seeds, problems] of [[[1], 1], [[1], 4], [[1], 100], [[1, 2], 10]]) {
    const [right, wrong] = [true, false].map((isRight) => sample(seeds, problems, isRight));
    assert.equal(compare([right, wrong]).interval[1], 100);
    assert.equal(compare([wrong, right]).interval[0], -100);
  }
});
