/** People and things for the templates. */
import type { Words } from "./topic.ts";

function people(names: string, pronouns: Words): Words[] {
  return names.split(" ").map((name) => ({ name, ...pronouns }));
}

export const PEOPLE = {
  en: [
    ...people("Tom Ben Sam Jack John Leo Omar Ravi Kenji Diego Noah Tim Bob Peter Ali Max Ivan Kofi", {
      he: "he",
      him: "him",
      his: "his",
    }),
    ...people("Mia Anna Lily Sara Emma Mary Priya Yuki Amy Lucy Zoe Nina Alice Maria Kate Ada Jane Lena", {
      he: "she",
      him: "her",
      his: "her",
    }),
  ],
  zh: [
    ...people("小明 小刚 小强 小军 小华 小亮 小东 小林 张伟 李雷 王磊 哥哥 弟弟 爸爸", { he: "他" }),
    ...people("小红 小丽 小芳 小英 小兰 小美 小雨 小云 王芳 李娜 刘敏 姐姐 妹妹 妈妈", { he: "她" }),
  ],
} as const;

/** Nouns whose plural takes an s, each with the same further words. */
export function nouns(singulars: string, shared: Words = {}): Words[] {
  return singulars.split(",").map((thing) => ({ thing, things: `${thing}s`, ...shared }));
}

/** Chinese nouns, each written after its measure word, with the same further words. */
export function measured(phrases: string, shared: Words = {}): Words[] {
  return phrases.split(" ").map((phrase) => ({ unit: phrase[0], things: phrase.slice(1), ...shared }));
}

/** Small countable things, with ways to get and to lose them. */
export const THINGS = {
  en: [
    ...nouns("apple,orange,pear,banana,plum,cookie,sweet,egg,muffin,grape,cupcake,nut", {
      gets: "[<buys/bought>|<gets/got>|<receives/received>]",
      loses: "[<eats/ate>|<eats/ate>|<gives/gave> away|<sells/sold>]",
    }),
    ...nouns("marble,sticker,pencil,book,stamp,coin,balloon,card,shell,toy,pen,ball,crayon,flower", {
      gets: "[<buys/bought>|<gets/got>|<finds/found>|<collects/collected>|<wins/won>]",
      loses: "[<loses/lost>|<gives/gave> away|<sells/sold>]",
    }),
  ],
  zh: [
    ...measured("个苹果 个橘子 个梨 根香蕉 个桃子 块饼干 颗糖 个鸡蛋 个面包 颗草莓 块巧克力 个包子", {
      gets: "[买了|买来|得到]",
      loses: "[吃了|吃掉|送出|卖出]",
    }),
    ...measured(
      "颗弹珠 张贴纸 支铅笔 本书 张邮票 枚硬币 个气球 张卡片 个贝壳 个玩具 支钢笔 个皮球 支蜡笔 朵花",
      {
        gets: "[买了|买来|得到|收到]",
        loses: "[丢了|送出|卖了|卖掉]",
      },
    ),
  ],
} as const;

/** Things that cost a few dollars or yuan. */
export const GOODS = {
  en: nouns("pen,book,notebook,ticket,toy,cake,ball,cup,hat,pizza,melon,kite,shirt,puzzle"),
  zh: measured("支钢笔 本书 个笔记本 张门票 个玩具 个蛋糕 个皮球 个杯子 顶帽子 个西瓜 只风筝 条毛巾 盒彩笔"),
} as const;
