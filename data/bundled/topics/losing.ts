import type { Topic } from "../topic.ts";
import { THINGS } from "../words.ts";

/** Someone loses things, which suggests subtracting. */
export const losing: Topic = {
  name: "losing",
  words: THINGS,
  usual: {
    expression: "a-b",
    numbers: { a: [5, 90], b: [2, 40] },
    en: {
      facts: [
        "{P} <has/had> {a} {things}[. {he}| and] {loses} {b}[| of them].",
        "{P} <has/had> {a} {things}[. {he}| and] <gives/gave> {b} [|of them |{things} ]to [{Q}|{his} friend|{his} sister].",
        "{P} {gets} {a} {things}[. Then {he}| and then|. Later {he}] {loses} {b}[| {things}| of them].",
        "At first {P} <has/had> {a} {things}. Then {he} {loses} {b} {things}.",
        "There <are/were> {a} {things} in {P}'s [bag|basket|box]. {Q} <takes/took> {b} [away|of them].",
        "{P} {loses} {b} of {his} {a} {things}.",
        "{P} <starts/started> with {a} {things}, but {he} {loses} {b}[| of them].",
        "{P} <owns/owned> {a} {things}. Later {he} <gives/gave> {Q} {b} of them.",
        "Of the {a} {things} in {his} box, {P} {loses} {b}.",
        "There <are/were> {a} {things} in a [bag|basket|box]. {P} [<takes/took> out|<uses/used>] {b}[| {things}].",
        "{Q} <takes/took> {b} {things} from {P}, who <has/had> {a} at first.",
      ],
      questions: [
        "How many {things} does {P} have [left|now]?",
        "How many [|{things} ][are left|remain]?",
        "How many [|{things} ]does {P} [still have|have left]?",
      ],
    },
    zh: {
      facts: [
        "{P}[有|原来有]{a}{unit}{things}，{loses}{b}{unit}，",
        "{P}有{a}{unit}{things}，[给了|送给]{Q}{b}{unit}，",
        "{P}{gets}{a}{unit}{things}，[后来|]{loses}{b}{unit}，",
        "一开始{P}有{a}{unit}{things}。后来{he}{loses}{b}{unit}{things}。",
        "{P}的[袋子|篮子|盒子]里有{a}{unit}{things}，{Q}拿走了{b}{unit}，",
        "{P}原有{things}{a}{unit}，{loses}其中的{b}{unit}，",
        "{P}从{a}{unit}{things}中拿出{b}{unit}送给{Q}，",
        "{P}一共有{a}{unit}{things}，今天{loses}{b}{unit}。",
        "[桌上|盒子里]有{a}{unit}{things}，{P}[拿走|用去|拿出]{b}{unit}，",
        "{P}{loses}{b}{unit}{things}，{he}原来有{a}{unit}，",
        "{P}有{things}{a}{unit}，把其中的{b}{unit}给了{Q}，",
      ],
      questions: [
        "还[剩|剩下][多少|几]{unit}[{things}|]？",
        "{P}[现在|]还有[多少|几]{unit}{things}？",
        "现在{P}还剩{things}多少{unit}？",
      ],
    },
  },
  others: [{
    expression: "a+b",
    numbers: { a: [3, 60], b: [2, 40] },
    en: {
      facts: [
        "{P} {loses} {b} {things} and <has/had> {a} left.",
        "After giving {b} {things} to {Q}, {P} <has/had> {a} left.",
        "{P} <has/had> some {things}. {he} {loses} {b} of them. Now {a} {things} are left.",
        "{P} has {a} {things} left after giving away {b}.",
      ],
      questions: [
        "How many {things} did {P} have [at first|before that]?",
        "How many {things} did {P} start with?",
      ],
    },
    zh: {
      facts: [
        "{P}{loses}{b}{unit}{things}，还剩{a}{unit}，",
        "{P}送给{Q}{b}{unit}{things}后，还剩下{a}{unit}，",
        "{P}有一些{things}，{loses}{b}{unit}，这时还有{a}{unit}。",
        "{P}现在还剩{a}{unit}{things}，之前已经{loses}{b}{unit}，",
      ],
      questions: ["{P}原来有[多少|几]{unit}{things}？", "一开始{P}有多少{unit}{things}？"],
    },
  }, {
    expression: "a/b",
    numbers: { a: [6, 90], b: [2, 9] },
    en: {
      facts: [
        "{P} <has/had> {a} {things} and {loses} {b} every day.",
        "{P} <has/had> {a} {things}. Each day {he} <gives/gave> {b} of them to {Q}.",
        "Every day {P} {loses} {b} of {his} {a} {things}.",
        "{P} <starts/started> with {a} {things}. {he} {loses} {b} {things} each day.",
      ],
      questions: [
        "After how many days <are/were> no {things} left?",
        "How many days <do/did> the {things} last?",
      ],
    },
    zh: {
      facts: [
        "{P}有{a}{unit}{things}，每天{loses}{b}{unit}，",
        "{P}有{a}{unit}{things}，每天送给{Q}{b}{unit}，",
        "{P}每天从{a}{unit}{things}中拿出{b}{unit}送人，",
        "{P}原有{things}{a}{unit}，每天都{loses}{b}{unit}。",
      ],
      questions: ["[多少|几]天后{things}就没有剩余了？", "经过多少天，{P}就没有{things}了？"],
    },
  }],
};
