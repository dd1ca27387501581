import assert from "node:assert/strict";
import * as tf from "@tensorflow/tfjs";
import { resolveConfig } from "../config/settings.ts";
import { checkHooksAreCalled, checkIdea } from "./idea_check.ts";
import { loadIdea } from "./idea_file.ts";
import { noteTraining, sourceOfObject } from "./idea_object.ts";
import { scratch } from "./testdata/runs.ts";

const loss = () => null;

Deno.test("an idea with a part that would never run is refused", () => {
  const refused = [
    [{ consistancy: loss }, /"consistancy".*Did you mean "consistency"/],
    [{ loss, regulariser: loss }, /"regulariser", which is never called/],
    [{ loss, stat: {} }, /Did you mean "state"/],
    [{}, /has no hook/],
    [{ state: {}, loss: undefined }, /has no hook/],
    [{ weights: () => ({}) }, /no hook that could use them/],
    [{ mask: loss, importance: loss }, /importance is never called/],
  ];
  for (const [parts, message] of refused) {
    assert.throws(() => checkIdea({ name: "mine", ...parts }, "An idea"), message);
  }
  class Misspelt {
    name = "mine";
    afterStpe() {}
  }
  assert.throws(() => checkIdea(new Misspelt(), "An idea"), /Did you mean "afterStep"/);
  checkIdea({
    name: "mine",
    about: "a note",
    term: loss,
    loss() {
      return this.term();
    },
  }, "An idea");
});

Deno.test("a hook is refused in the arms that never call it", () => {
  const armsRefusing = (hook) =>
    ["scr", "without-pruning", "without-mutual-learning", "plain"].filter((arm) => {
      try {
        return void checkHooksAreCalled({ name: "mine", [hook]: loss }, resolveConfig({ arm }));
      } catch (error) {
        return /never called/.test(error.message);
      }
    });
  assert.deepEqual(armsRefusing("consistency"), ["without-mutual-learning", "plain"]);
  assert.deepEqual(armsRefusing("importance"), ["without-pruning", "plain"]);
  assert.deepEqual(armsRefusing("mask"), ["without-pruning", "plain"]);
  assert.deepEqual(armsRefusing("loss"), []);
});

Deno.test("a change to any file that an idea imports changes its hash, and what is loaded", async () => {
  using dir = scratch();
  const write = (name, text) => Deno.writeTextFileSync(dir.at(name), text);
  write("deep.json", "1");
  write("late.ts", "export const late = 10;");
  write("near.ts", 'import deep from "./deep.json" with { type: "json" };\nexport const near = deep;');
  write(
    "idea.ts",
    `import { near } from "./near.ts";
    export default { name: "mine", beforeEpoch: async () => near + (await import("./late.ts")).late };`,
  );
  const load = async () => {
    const { idea, source } = await loadIdea(dir.at("idea.ts"));
    return [await idea.beforeEpoch(), source];
  };
  const seen = [await load()];
  write("deep.json", "2");
  seen.push(await load());
  write("late.ts", "export const late = 20;");
  seen.push(await load(), await load());
  assert.deepEqual(seen.map(([value]) => value), [11, 12, 22, 22]);
  assert.equal(new Set(seen.map(([, source]) => source)).size, 3);
});

Deno.test("an idea that is an object is known by its code and by all that the code reads", async () => {
  const scaled = (weight) => ({ logP }) => tf.mean(logP).mul(weight);
  const term = (weight, { logP }) => logP.mean().mul(weight);
  class Private {
    #weight;
    name = "mine";
    constructor(weight) {
      this.#weight = weight;
    }
    loss({ logP }) {
      return logP.mean().mul(this.#weight);
    }
  }
  const makers = [
    (weight) => ({ name: "mine", loss: scaled(weight) }),
    (weight) => ({ name: "mine", loss: term.bind(null, weight) }),
    (weight) => ({ name: "mine", loss, state: { weight } }),
    (weight) => ({ name: "mine", loss: new Function(`return ${weight};`) }),
    (weight) => new Private(weight),
    (weight) => {
      const options = { by: new Map([["weight", weight]]) }, helper = () => options.by.get("weight");
      return { name: "mine", loss: ({ logP }) => logP.mean().mul(helper()) };
    },
  ];
  for (const make of makers) {
    const [first, again, other] = await Array.fromAsync([0.1, 0.1, 0.2], (w) => sourceOfObject(make(w)));
    assert.deepEqual([first === again, first === other], [true, false], String(make));
  }
});

Deno.test("what an idea's own hooks count or cache does not make it another idea", async () => {
  let calls = 0, weight = 1;
  const cache = {};
  const idea = {
    name: "mine",
    beforeStep: () => void calls++,
    afterStep: ({ step }) => cache[step] ??= weight,
  };
  const source = await sourceOfObject(idea);
  idea.beforeStep();
  assert.deepEqual([calls, await sourceOfObject(idea)], [1, source]);
  idea.afterStep({ step: 0 });
  await noteTraining(idea, source);
  assert.equal(await sourceOfObject(idea), source);
  weight = 2;
  assert.notEqual(await sourceOfObject(idea), source);
});
