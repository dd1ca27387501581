/** Refuses an idea with a part that would never run, since its runs would bear the name of something not tried. */
import type { Config } from "../config/config.ts";
import type { Idea } from "../method/idea.ts";
import { VARIANTS } from "../method/variants.ts";
import { InputError } from "../support/errors.ts";
import { didYouMean } from "../support/suggest.ts";
import { optionsFor, schemasOf } from "./idea_options.ts";

// deno-fmt-ignore
const HOOKS = [
  "weights", "trainingProblems", "beforeEpoch", "afterEpoch", "batch", "beforeStep", "afterStep", "beforeLoss",
  "loss", "afterLoss", "mask", "importance", "consistency", "scoredWeights",
] as const satisfies readonly (keyof Idea)[];

/** An object's members, with those that it has from its class. */
function membersOf(object: object): Map<string, unknown> {
  const members = new Map<string, unknown>();
  for (let owner = object; owner && owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
    for (const key of Object.getOwnPropertyNames(owner)) members.set(key, Reflect.get(object, key));
  }
  members.delete("constructor");
  return members;
}

function checkSchemas(idea: Idea<object>): void {
  const declared = Object.keys(schemasOf(idea));
  const wrong = Object.keys(idea.options ?? {}).find((name) =>
    !declared.includes(name) || name.includes(".")
  );
  if (declared.length === 0 || wrong === undefined) return;
  throw new InputError(
    `In the idea "${idea.name}", the option "${wrong}" must be a zod schema such as z.number().default(1), ` +
      `under a name with no dot.`,
  );
}

/** Throws unless `idea` has a name and a hook, and nothing that only looks like a hook. `where` says what it is. */
export function checkIdea(idea: unknown, where: string): asserts idea is Idea<object> {
  const members = membersOf(Object(idea)), name = members.get("name");
  if (typeof idea !== "object" || typeof name !== "string" || name === "") {
    throw new InputError(`${where} must be an object with a name, such as { name: "my-idea", loss: … }.`);
  }
  const refuse = (fault: string): InputError =>
    new InputError(`The idea "${name}" ${fault} The hooks are ${HOOKS.join(", ")}.`);
  const known: readonly string[] = ["name", "state", "options", "refuses", ...HOOKS];
  const code = [...members.values()].filter((value) => typeof value === "function").join("\n");
  const used = new Set(Array.from(code.matchAll(/\bthis\s*\??\.\s*([\w$]+)/g), ([, member]) => member));
  for (const [key, value] of members) {
    if (known.includes(key) || used.has(key)) continue;
    const hint = didYouMean(key, known);
    if (typeof value === "function") throw refuse(`has the hook "${key}", which is never called.${hint}`);
    if (hint) throw refuse(`has "${key}", which is never read.${hint}`);
  }

  const hooks = HOOKS.filter((hook) => members.get(hook) !== undefined);
  const wrong = [...hooks, "refuses"].find((key) =>
    !["function", "undefined"].includes(typeof members.get(key))
  );
  if (wrong) throw new InputError(`In the idea "${name}", ${wrong} must be a function.`);
  if (hooks.length === 0) throw refuse("has no hook, so it would change nothing.");
  if (String(hooks) === "weights") throw refuse("has weights, but no hook that could use them.");
  if (hooks.includes("mask") && hooks.includes("importance")) {
    throw new InputError(
      `The idea "${name}" gives the whole mask, so its importance is never called. Keep one.`,
    );
  }
  checkSchemas(idea as Idea<object>);
}

/** Throws unless a run of `config` calls each of the idea's hooks, and the idea does not refuse it. */
export function checkHooksAreCalled(idea: Idea<object>, config: Config): void {
  for (
    const [hook, setting] of [["consistency", "alpha"], ["mask", "pruningRate"], [
      "importance",
      "pruningRate",
    ]] as const
  ) {
    if (!idea[hook] || config[setting] > 0) continue;
    throw new InputError(
      `The idea "${idea.name}" has the hook ${hook}, which is never called where ${setting} is 0, as it is in this ` +
        `run's arm. Use it with an arm such as "scr", and train the others without the idea.`,
    );
  }
  if (idea.scoredWeights && VARIANTS[config.variant].owners.length > 1) {
    throw new InputError(
      `The idea "${idea.name}" chooses the source network's scored weights, but this run's arm reports a second ` +
        `network, with weights of its own. Use it with an arm such as "scr" or "plain".`,
    );
  }
  const reason = idea.refuses?.(config, optionsFor(idea, config));
  if (reason) throw new InputError(`The idea "${idea.name}" refuses these settings. ${reason}`);
}
