/** Numbers that Chinese stories give in passing: a part of an amount that is used whole, or a person's age. */
import type { Random } from "../../support/random.ts";
import { type Addition, openPassages, type Story } from "./story.ts";

/** Model-written. What a part of an amount can be, by its unit. */
const PARTS: readonly (readonly [unit: RegExp, predicates: string])[] = [
  [/^[人名]$/, "戴眼镜 会游泳 是新来的 住在附近 来得很早"],
  [/^[只头]$/, "是白色的 是小的 是花的 特别好看"],
  [/^本$/, "是新的 是精装的 是彩色的 有点旧"],
  [/^棵$/, "长得很高 是小苗 已经开花 靠近路边"],
  [/^页$/, "是插图 是彩页 有批注 印着表格"],
  [/^(?:千克|吨)$/, "是一等品 是外地产的 是用袋子装的 放在门口"],
  [/^千米$/, "是山路 是上坡路 在河边 很难走"],
  [/^天$/, "是晴天 是阴天 刮着大风"],
  [/^[个辆张条台支朵件箱块袋包盒瓶套把双根筐颗盆桶]$/, "是红色的 是大的 是小的 贴着标签 是别人送的 放在左边"],
];

/** After a part, these words could mean the part, or what it leaves. */
const TAKES_A_PART = /其[中余他它]|剩下的|余下的|[一另]部分|一半/;
/** A rate, a difference or a size has no parts. */
const IS_NO_WHOLE = /[每比倍多少距宽高时]|平均|一[个只本辆台]/;

/** A part of one of the story's amounts, said right after it: "of which 5 are red". */
export function parts(story: Story, random: Random): Addition[] {
  if (story.language !== "zh" || TAKES_A_PART.test(story.text)) return [];
  const open = openPassages(story).map(({ start }) => start);
  return story.passages.slice(0, -1).flatMap(({ start, text, amounts }) => {
    const at = start + text.length, [whole] = amounts;
    if (amounts.length !== 1 || !open.includes(at) || !/[，．。]$/.test(text) || IS_NO_WHOLE.test(text)) {
      return [];
    }
    const predicates = PARTS.find(([unit]) => unit.test(whole.unit))?.[1];
    if (!predicates || !/^\d+$/.test(whole.text) || whole.value < 8) return [];
    const lead = random.pick(["其中", "其中有", "里面有"]);
    const words = `，${lead}#${whole.unit}${random.pick(predicates.split(" "))}`;
    // A new number is at most twice the one that it imitates.
    return [{ at: at - 1, words, like: { ...whole, value: Math.floor(whole.value / 2) }, isInline: true }];
  });
}

/** An age before a name that starts a clause: "9-year-old Mia". */
export function ages({ language, text, passages, people }: Story): Addition[] {
  if (language !== "zh" || /岁|年龄/.test(text)) return [];
  return passages.slice(0, -1)
    .filter(({ start }) => people.some((name) => text.indexOf(name) === start))
    .map(({ start }) => ({ at: start, words: "#岁的", isInline: true }));
}
