/** Several datasets as one, perhaps with the user's own validation and test problems. */
import { basename } from "node:path";
import { InputError } from "../support/errors.ts";
import type { Dataset, Problem } from "./problem.ts";

export type Member = Omit<Dataset, "languages" | "fingerprint">;

type BySplit<T> = { readonly validation?: T; readonly test?: T };

/** Each dataset's name without its folder, numbered where that is taken. It names the dataset's test split. */
function labelsOf(members: readonly Member[]): string[] {
  const labels = ["train", "validation", "test", "all"];
  for (const { name } of members) {
    const short = basename(name);
    labels.push(labels.includes(short) ? `${short} (${labels.length - 3})` : short);
  }
  return labels.slice(4);
}

/**
 * Each split is the members' together, unless `own` has it. Each member's test split is also scored by itself.
 * Among several members, a problem's id starts with its dataset's name, which is its tag `dataset` too.
 */
export function mixtureOf(
  members: readonly Member[],
  own: BySplit<readonly Problem[]>,
  ownNames: BySplit<string | null>,
): Member {
  const twice = members.find(({ name }, i) => members.findIndex((other) => other.name === name) < i);
  if (twice) throw new InputError(`${twice.name} is given twice. Name each dataset once.`);
  const labels = labelsOf(members);
  const isSeveral = members.length > 1;
  function marked(problems: readonly Problem[], i: number): readonly Problem[] {
    if (!isSeveral) return problems;
    return problems.map((p) => ({
      ...p,
      id: `${labels[i]}:${p.id}`,
      tags: { ...p.tags, dataset: labels[i] },
    }));
  }
  const pooled = (split: "train" | "validation" | "test"): Problem[] =>
    members.flatMap((member, i) => marked(member[split], i));
  const extraTests = members.flatMap(({ test, extraTests }, i) => [
    ...(isSeveral || own.test) && test.length > 0 ? [[labels[i], marked(test, i)]] : [],
    ...Object.entries(extraTests).map((
      [name, split],
    ) => [isSeveral ? `${labels[i]} ${name}` : name, marked(split, i)]),
  ]);
  const notes = (["validation", "test"] as const).flatMap((split) =>
    ownNames[split] ? `${split} ${basename(ownNames[split])}` : []
  );
  return {
    name: labels.join(" + ") + (notes.length > 0 ? ` (${notes.join(", ")})` : ""),
    reading: members[0].reading,
    train: pooled("train"),
    validation: own.validation ?? pooled("validation"),
    test: own.test ?? pooled("test"),
    extraTests: Object.fromEntries(extraTests),
  };
}
