/** Numbers in Chinese characters. Most that stand in a problem, as in `一共`, `三角形` and `第二天`, are not quantities. */
import { fractionValue, scaled } from "../../expression/lexer.ts";
import { matchesOf } from "../../expression/matches.ts";
import { type Groups, type Numeral, numeralAt, unreadWords } from "./numerals.ts";

const DIGITS = "零一二三四五六七八九";
const UNITS: Readonly<Record<string, number>> = { 十: 10, 百: 100, 千: 1000, 万: 1e4, 亿: 1e8 };

const DIGIT = "[一二两三四五六七八九]";
/** The `千` of `千克` and `千米` belongs to the unit. */
const BELOW_10000 =
  `(?=${DIGIT}|十)(?:${DIGIT}千(?![克米瓦帕卡焦])零?)?(?:${DIGIT}百(?!分之)零?)?(?:${DIGIT}?十)?${DIGIT}?`;
export const CHINESE_CARDINAL =
  `(?=${DIGIT}|十)(?:${BELOW_10000}亿零?)?(?:${BELOW_10000}万零?)?(?:${BELOW_10000})?`;
const NUMERAL = new RegExp(
  `(?:(?:(?<whole>${CHINESE_CARDINAL})又)?(?<bottom>${CHINESE_CARDINAL}|[百千万])分之)?` +
    `(?<cardinal>${CHINESE_CARDINAL}|零(?=点[${DIGITS}]))(?:点(?<decimals>[${DIGITS}]+)(?![十刻分]))?`,
  "g",
);
const MEASURE =
  /^(?:[个只本支张块元角颗粒朵棵条根件辆台箱盒袋包瓶杯筐篮桶盘头匹人名岁天倍米克吨升页排行组份次层把双套枚道片串捆束盆间节秒周圈步盏部座幢栋顶面封篇首幅册碗粒株尾艘架斤里亩寸尺群堆段]|[千厘分毫][米克升]|公[里斤顷]|小时|分钟|年(?!级)|[平立]方)/;
const UNREAD = new RegExp(
  "一半|半(?:小时|个|天|年|价)|[减过对]半|翻了?[一两]?番|加倍|一打|[一二三四五六七八九对]{1,2}折|(?<![\\d.])\\d(?:\\.?\\d)?折|[一二两三四五六七八九]成(?![人年本绩])|\\d+分之\\d+|" +
    // `3万` is read as 3, which is wrong if the question asks for the unit without its `万`.
    "(?<=\\d)[万亿](?=(?<unit>[^，。．]).*(?:多少|几)\\k<unit>)",
  "g",
);

/** The value of a well-formed numeral. A last digit counts in the next unit down: `一百五` is 150. */
export function chineseValue(numeral: string): number {
  let [total, group, digit, unit] = [0, 0, 0, 10];
  for (const character of numeral.replaceAll("两", "二")) {
    if (!(character in UNITS)) {
      digit = DIGITS.indexOf(character);
      if (digit === 0) unit = 10;
      continue;
    }
    unit = UNITS[character];
    if (unit >= 1e4) [total, group] = [total + (group + digit || 1) * unit, 0];
    else group += (digit || 1) * unit;
    digit = 0;
  }
  return total + group + digit * unit / 10;
}

function valueOf(
  { whole = "", bottom, cardinal = "", decimals = "" }: Groups,
): number {
  const digits = `${chineseValue(cardinal)}.${[...decimals].map(chineseValue).join("")}0`;
  if (bottom === "百" && whole === "") return scaled(digits, -2);
  return bottom ? fractionValue(chineseValue(whole), Number(digits), chineseValue(bottom)) : Number(digits);
}

/** Whether the numeral is an ordinal, a date, a rough guess such as `三四个`, or part of another word. */
function isName(before: string, after: string): boolean {
  return /(第|星期|周|初|[\d几一二两三四五六七八九])$/.test(before) ||
    /^([几折成月号日届位边一二三四五六七八九]|分之|角[形板尺]|年级|人民|次方|天[气空])/.test(after);
}

function needOf(word: string, before: string, after: string): Numeral["need"] | null {
  if (word.includes("分之")) return "sure";
  if (isName(before, after)) return null;
  const isCounted = MEASURE.test(after);
  const isOperand = /^([，。．？、,.?加减乘除与和是等]|的\S*倍|$)/.test(after);
  if (word.length > 1) return isCounted || isOperand ? "sure" : "likely"; // `十一` is as often the holiday
  const followsVerb = /(了|掉|走|[送卖拿借]出|[多少剩给成]|剩下)$/.test(before);
  const isOwned = /.[有买]$/.test(before);
  if (word === "一") { // mostly the article
    if (/[加减][上去]?$/.test(before) && isOperand) return "likely";
    if (!isCounted || before.endsWith("成")) return null;
    if (followsVerb && /^.{1,2}([，。．；,.]|$)/.test(after)) return "likely";
    return (followsVerb || isOwned) && /^.{1,4}[，。．；,.]/.test(after) ? "possible" : null;
  }
  if (followsVerb || (isOperand && /[加减乘除以上去是]$/.test(before)) || /^[加减乘除倍]/.test(after)) {
    return "likely";
  }
  if (!isCounted) return isOwned ? "likely" : null;
  if (/[这那前后甲乙丙丁A-D]$/.test(before)) return "possible"; // it counts what was just named
  return /[两二]/.test(word) && !isOwned ? "possible" : "likely";
}

export function chineseNumerals(text: string): Numeral[] {
  const numerals = matchesOf(text, NUMERAL).flatMap(({ 0: word, index, groups }) => {
    const end = index + word.length;
    const need = needOf(word, text.slice(Math.max(0, index - 2), index), text.slice(end, end + 6));
    return need ? [numeralAt(text, index, word.length, valueOf(groups!), need)] : [];
  });
  return [...numerals, ...unreadWords(text, UNREAD)];
}
