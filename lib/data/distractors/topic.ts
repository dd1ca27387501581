/** The people and things that a problem is about, found by pattern, so that every runtime finds the same. */
import type { Language, Statement } from "../problem.ts";

export interface Topic {
  readonly language: Language;
  readonly people: readonly string[];
  /** What follows a number that counts them: `apples`, or `个苹果` with its measure word. */
  readonly things: readonly string[];
}

const CHINESE_PERSON =
  /小[明红华强丽芳军刚东林亮兰英玲敏李王张]|[王李张刘赵陈](?:老师|叔叔|阿姨|师傅|大伯|大爷|爷爷|奶奶)|爸爸|妈妈|爷爷|奶奶|哥哥|姐姐|弟弟|妹妹|老师/g;
export const MEASURE =
  "平方[千分厘]?米|立方[分厘]?米|[千分厘毫]?米|千?克|小时|分钟|公顷|[吨元个只本棵辆张名人条台支朵件箱页头块袋包盒瓶套把双根筐升天]";
/** A measure word, and the noun after it if that ends the clause. */
const CHINESE_THING = new RegExp(
  `^(?:${MEASURE})(?:(?![的是多少后时长宽高])\\p{sc=Han}{1,3}(?=\\p{P}))?`,
  "u",
);

const ENGLISH_PERSON =
  /\b([a-z]{3,}) (?:has|had|bought|buys|picked|found|made|wants|gave|gives|earned|spent|sold|sells|got|needs)\b/gi;
const NO_NAME =
  /^(?:she|they|you|who|that|which|then|and|also|each|one|now|still|only|already|are|were|was|have|has|had|been)$|s$/i;
const NO_THING =
  /^(?:and|more|less|fewer|each|per|for|from|were|are|was|times|than|the|then|that|his|her|with|new|left)$/i;

function englishTopic({ text, quantities }: Statement): Topic {
  const people = [...text.matchAll(ENGLISH_PERSON)]
    .filter(({ 1: name, index }) =>
      !NO_NAME.test(name) && !/\b(?:an?|the|each|his|her|their|one) $/i.test(text.slice(0, index))
    )
    .map(([, name]) => name);
  const things = quantities.flatMap(({ end }) => text.slice(end).match(/^ ([a-z]{3,})/i)?.[1] ?? [])
    .filter((word) => !NO_THING.test(word));
  return {
    language: "en",
    people: people.length > 0 ? people : ["Robin"],
    things: things.length > 0 ? things : ["boxes"],
  };
}

function chineseTopic({ text, quantities }: Statement): Topic {
  const things = quantities.flatMap(({ end }) => text.slice(end).match(CHINESE_THING)?.[0] ?? []);
  return {
    language: "zh",
    people: text.match(CHINESE_PERSON) ?? ["小宁"],
    things: things.length > 0 ? things : ["个箱子"],
  };
}

/** A problem that names no one, or counts nothing, gets a stranger or some boxes. */
export function topicOf(statement: Statement): Topic {
  return /\p{sc=Han}/u.test(statement.text) ? chineseTopic(statement) : englishTopic(statement);
}
