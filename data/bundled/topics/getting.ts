import type { Topic } from "../topic.ts";
import { THINGS } from "../words.ts";

/** Someone gets more things, which suggests adding. */
export const getting: Topic = {
  name: "getting",
  words: THINGS,
  usual: {
    expression: "a+b",
    numbers: { a: [3, 60], b: [2, 40] },
    en: {
      facts: [
        "{P} <has/had> {a} {things}[. {he}| and] {gets} {b} more.",
        "{P} <has/had> {a} {things}. {Q} <gives/gave> {him} {b} more[| {things}].",
        "{P} {gets} {a} {things}[| in the morning][. Then {he}| and then|. Later {he}] {gets} {b} more[| {things}].",
        "At first {P} <has/had> {a} {things}. Then {he} {gets} another {b}[| {things}].",
        "There <are/were> {a} {things} in {P}'s [bag|basket|box]. {he} [<puts/put> in|<adds/added>] {b} more[| {things}].",
        "{P} {gets} {b} {things} to add to the {a} that {he} already <has/had>.",
        "{P} <starts/started> with {a} {things} and <gets/got> {b} [more|{things}] from [{Q}|{his} friend|{his} mother].",
        "{P} already <has/had> {a} {things} and <gets/got> another {b} from {Q}.",
        "{P} <owns/owned> {a} {things}. Later {his} [mother|friend|teacher] <gives/gave> {him} {b} {things}.",
        "{Q} <gives/gave> {b} {things} to {P}, who already <has/had> {a}.",
        "In {his} bag {P} <has/had> {a} {things}. {he} <adds/added> {b} to them.",
      ],
      questions: [
        "How many {things} does [{P}|{he}] have [now|in all|in total|altogether]?",
        "How many [|{things} ]does {P} have[| now]?",
        "What is the total number of {things} that {P} has now?",
      ],
    },
    zh: {
      facts: [
        "{P}[有|原来有]{a}{unit}{things}，又{gets}{b}{unit}，",
        "{P}有{a}{unit}{things}，{Q}又[给了|送给]{he}{b}{unit}，",
        "{P}[上午|昨天]{gets}{a}{unit}{things}，[后来|今天]又{gets}{b}{unit}，",
        "一开始{P}有{a}{unit}{things}。后来{he}{gets}{b}{unit}{things}。",
        "{P}的[袋子|篮子|盒子]里有{a}{unit}{things}，{he}又放进去{b}{unit}，",
        "{P}{gets}{b}{unit}{things}，和原来的{a}{unit}放在一起，",
        "{P}原有{things}{a}{unit}，又从{Q}那里得到{b}{unit}，",
        "{P}已经有{a}{unit}{things}，[老师|奶奶|朋友]又给{he}{b}{unit}，",
        "{P}先{gets}{a}{unit}{things}，再{gets}{b}{unit}。",
        "{Q}送给{P}{b}{unit}{things}，{P}原来有{a}{unit}，",
        "{P}的盒子里原有{a}{unit}{things}，今天又增加了{b}{unit}，",
      ],
      questions: [
        "[现在|]一共有[多少|几]{unit}[{things}|]？",
        "{P}现在有[多少|几]{unit}{things}？",
        "现在{P}共有{things}多少{unit}？",
      ],
    },
  },
  others: [{
    expression: "a-b",
    numbers: { a: [12, 80], b: [2, 40] },
    en: {
      facts: [
        "{P} {gets} {b} more {things} and then <has/had> {a}.",
        "After {Q} <gives/gave> {P} {b} more {things}, {P} <has/had> {a} in all.",
        "{P} <has/had> some {things}. {he} {gets} {b} more. Now {he} has {a} {things}.",
        "{P} has {a} {things} now, after getting {b} more from {Q}.",
      ],
      questions: [
        "How many {things} did {P} have [at first|before that]?",
        "How many {things} did {P} start with?",
      ],
    },
    zh: {
      facts: [
        "{P}又{gets}{b}{unit}{things}，现在一共有{a}{unit}，",
        "{Q}给了{P}{b}{unit}{things}后，{P}一共有{a}{unit}，",
        "{P}有一些{things}，又{gets}{b}{unit}，这时有{a}{unit}。",
        "{P}现在有{a}{unit}{things}，其中{b}{unit}是{Q}刚送给{he}的，",
      ],
      questions: ["{P}原来有[多少|几]{unit}{things}？", "一开始{P}有多少{unit}{things}？"],
    },
  }, {
    expression: "a*b",
    numbers: { a: [2, 20], b: [2, 14] },
    en: {
      facts: [
        "{P} {gets} {a} {things} every day for {b} days.",
        "{Q} <gives/gave> {P} {a} more {things} each day for {b} days.",
        "For {b} days, {P} {gets} {a} more {things} each day.",
        "Each day {P} {gets} {a} {things}. This <goes/went> on for {b} days.",
      ],
      questions: [
        "How many {things} <does/did> {P} get [in all|in total|altogether]?",
        "What is the total number of {things} that {P} <gets/got>?",
      ],
    },
    zh: {
      facts: [
        "{P}每天{gets}{a}{unit}{things}，连续{b}天，",
        "{Q}每天给{P}{a}{unit}{things}，给了{b}天，",
        "在{b}天里，{P}每天都{gets}{a}{unit}{things}。",
        "每天{P}都{gets}{a}{unit}{things}，这样过了{b}天，",
      ],
      questions: ["{P}一共得到[多少|几]{unit}{things}？", "这些天{P}共得到{things}多少{unit}？"],
    },
  }],
};
