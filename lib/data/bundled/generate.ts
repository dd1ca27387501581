/** The bundled problems: a seeded generator with a planted shortcut from a topic's words to one expression shape. */
import type { Story, Topic } from "../../../data/bundled/topic.ts";
import { TOPICS } from "../../../data/bundled/topics.ts";
import { evaluateExpression } from "../../expression/evaluate.ts";
import { shapeOf } from "../../expression/print.ts";
import { InputError } from "../../support/errors.ts";
import { Random } from "../../support/random.ts";
import type { Language, Problem } from "../problem.ts";
import { FIRST_TYPED_READING, readStatement } from "../statement.ts";
import { drawNumbers, fillTemplate, inTextOrder } from "./template.ts";

export interface BundledSettings {
  /** The share of each topic's problems that have its usual shape, in all but the balanced splits. */
  readonly shortcutShare?: number;
  /** How many training problems to write for each topic in each language. */
  readonly perTopic?: number;
  /** Draws the numbers and words. The phrasings that are held out do not depend on it. */
  readonly seed?: number;
}

export type BundledSplits = Record<
  "train" | "validation" | "balancedValidation" | "test" | "balanced",
  Problem[]
>;

type Phrasings = "train" | "validation" | "test";

const LANGUAGES = ["en", "zh"] as const;
const MAX_PER_TOPIC = 2000;

/** The places in `facts` of the phrasings that a split may use. A seeded draw holds one out for validation and one for testing. */
function phrasingsOf(facts: readonly string[], use: Phrasings, topic: Topic, language: Language): number[] {
  const [validation, test, ...train] = new Random("phrasings", topic.name, language).shuffled([
    ...facts.keys(),
  ]);
  return use === "train" ? train : [use === "test" ? test : validation];
}

/** `count` stories of a topic: the usual one for `share` of them, and the others in turn. */
function storiesOf(
  { usual, others }: Topic,
  count: number,
  share: number | "balanced",
  random: Random,
): Story[] {
  const usualCount = Math.round(count * (share === "balanced" ? 1 / (others.length + 1) : share));
  const turns = random.shuffled(others);
  return Array.from({ length: count }, (_, i) => i < usualCount ? usual : turns[i % turns.length]);
}

function writeProblem(
  topic: Topic,
  story: Story,
  language: Language,
  use: Phrasings,
  random: Random,
): Omit<Problem, "id"> {
  const { facts, questions } = story[language];
  const phrasing = random.pick(phrasingsOf(facts, use, topic, language));
  const template = [facts[phrasing], random.pick(questions)].join(language === "en" ? " " : "");
  const drawn = drawNumbers(story, random);
  const words = { ...random.pick(topic.words[language]), ...drawn.numbers };
  const { text, quantities } = readStatement(
    fillTemplate(template, words, language, random),
    FIRST_TYPED_READING,
  );
  const expression = inTextOrder(drawn.expression, quantities);
  const tags = {
    topic: topic.name,
    shape: shapeOf(expression),
    shortcut: story === topic.usual ? "keeps" : "breaks",
    language,
    phrasing: String(phrasing),
  };
  return { text, quantities, expression, answer: evaluateExpression(expression), rejection: null, tags };
}

/**
 * Writes the bundled problems. `validation` and `test` keep the training mix, and the two balanced splits give each
 * of a topic's shapes an equal share. The validation splits and the test splits each have phrasings of their own.
 *
 * ```ts
 * const { train, balancedValidation } = generateBundled({ shortcutShare: 0.99 });
 * ```
 */
export function generateBundled(settings: BundledSettings = {}): BundledSplits {
  const { shortcutShare = 0.9, perTopic = 120, seed = 1 } = settings;
  if (!(shortcutShare >= 0 && shortcutShare <= 1)) {
    throw new InputError(`shortcutShare must be from 0 to 1, but is ${shortcutShare}.`);
  }
  if (!(Number.isInteger(perTopic) && perTopic >= 1 && perTopic <= MAX_PER_TOPIC)) {
    throw new InputError(`perTopic must be a whole number from 1 to ${MAX_PER_TOPIC}, but is ${perTopic}.`);
  }
  const texts = new Set<string>();
  const split = (name: string, use: Phrasings, count: number, share: number | "balanced"): Problem[] => {
    const problems = TOPICS.flatMap((topic) =>
      LANGUAGES.flatMap((language) => {
        const random = new Random("bundled", seed, name, topic.name, language);
        return storiesOf(topic, count, share, random).map((story) => {
          let problem;
          do problem = writeProblem(topic, story, language, use, random); while (texts.has(problem.text));
          texts.add(problem.text);
          return problem;
        });
      })
    );
    return new Random("bundled", seed, name).shuffled(problems).map((problem, i) => ({
      id: `${name}-${i + 1}`,
      ...problem,
    }));
  };
  return {
    validation: split("validation", "validation", 10, shortcutShare),
    balancedValidation: split("balanced-validation", "validation", 15, "balanced"),
    test: split("test", "test", 20, shortcutShare),
    balanced: split("balanced", "test", 15, "balanced"),
    train: split("train", "train", perTopic, shortcutShare),
  };
}
