/** Model-written details about a story's own people and things, or in its own units, which no answer needs. */
import type { Random } from "../../support/random.ts";
import type { Language } from "../problem.ts";
import { type Addition, ENGLISH_MEASURE, membersIn, openPassages, type Story } from "./story.ts";

/**
 * Sentences for a story that matches `when` and not `unless`, with `|` between them. `@` is one of its people,
 * `&` one of its things, `~` the unit of one of its counts, and `(a/b)` one of a and b.
 */
interface Details {
  readonly when?: RegExp;
  readonly unless?: RegExp;
  readonly sentences: string;
}

const CHINESE: readonly Details[] = [
  // Another property of the story's people and things.
  { unless: /岁|年龄/, sentences: "@今年#岁|@的(弟弟/妹妹/表姐/同桌)今年#岁|@比(弟弟/表妹)大#岁" },
  {
    unless: /元|钱|价/,
    sentences: "每~&(卖/的价格是/要)#元|这些&(一共值/是花)#元|@(带了/口袋里有/攒了)#元钱|&的单价是#元",
  },
  { unless: /克|吨|重/, sentences: "每~&(重/大约重)#(克/千克)|这些&共重#千克|@的体重是#千克" },
  {
    unless: /时|分钟|秒|速度/,
    sentences:
      "@(用了/花了)#分钟(整理/检查/准备)|@是(上午/下午)#点(出门/到/开始)的|(清点/搬运/整理)&用了#分钟",
  },
  {
    unless: /米|高|长|远/,
    sentences: "@的身高是#厘米|@家离(学校/商店/公园)#米|放&的(架子/桌子/房间)(长/宽/高)#米",
  },
  { unless: /人|名|位|生/, sentences: "@的班上有#名同学|@叫来了#个(朋友/同学)(参观/来看)" },
  {
    unless: /其中|色|[红黄蓝白黑]/,
    sentences: "这些&中有#~是(红色的/大的/新的/小的/蓝色的)|&有#种(颜色/不同的样子/规格)",
  },
  // The story's own unit, for something else.
  {
    sentences:
      "(邻居家/隔壁班/别的学校/另一家店/对面的商店)(也有/有/买了/运来)#~&|(上个月/去年这时候/很久以前)(别人/邻居)(有过/卖了/用了)#~&|@的(同学/朋友/邻居)(有/买了/收集了)#~&|@(希望以后能有/听说别处有)#~&",
  },
  {
    when: /\d元/,
    sentences:
      "@还(看中了/试了)一(件/个)#元的(玩具/外套/书包/台灯)但没有买|(旁边/柜台里/货架上)的(雨伞/水杯/玩具熊/闹钟)标价#元|@的(同学/朋友/邻居)(带了/花了/存了)#元|另一家店的&卖#元|店里最(贵/便宜)的商品是#元|商店这个月的(房租/电费)是#元",
  },
  {
    when: /\d页/,
    sentences:
      "另一本(书/画册/字典)有#页|书里有#(幅插图/个故事/章)|@的(同桌/朋友)(看了/每天看)#页|这本书的(定价是#元/厚度是#毫米)",
  },
  {
    when: /\d千米/,
    sentences:
      "另一条(公路/铁路/河)(全长/长)#千米|路上(要经过/有)#个(收费站/加油站/村庄/路口)|这条路限速每小时#千米|(附近/不远处)有一座长#千米的(隧道/大桥)|车上(坐了#人/装着#箱货物)|油箱里有#升油",
  },
  {
    when: /\d米/,
    sentences:
      "旁边(有一棵树高/的楼房高/的旗杆高/的小河宽)#米|另一(条小路/根竹竿/段围墙)长#米|(附近/对面)的(操场/花坛/水池)(长/宽)#米|这里离(学校/车站/村口)#米",
  },
  {
    when: /\d[厘分]米/,
    sentences:
      "(旁边/桌上)的(尺子/铅笔/纸条)长#厘米|(桌子/书架/窗台)高#厘米|另一个(盒子/图形/零件)的(高/宽)是#厘米",
  },
  {
    when: /\d千克/,
    sentences:
      "(仓库里/旁边/角落里)还放着#千克(食盐/红糖/饲料/杂物)|一辆(手推车/三轮车)能装#千克|(隔壁/另一家)(商店/食堂)(运来/卖出/用了)#千克|店里的秤最多能称#千克",
  },
  {
    when: /\d吨/,
    sentences:
      "(另一个/邻县的)(工厂/仓库/农场)(有/用了/运走了)#吨|(旁边/门口)的(桥/地磅)限重#吨|仓库(占地#平方米/有#名管理员)",
  },
  {
    when: /\d[人名]/,
    sentences:
      "(邻校/另一所学校/别的单位)有#(人/名学生)|(门口/场外/路边)有#名(家长/观众/保安)|学校有#(间教室/层楼/个花坛)|活动(持续了#分钟/在#号教室举行)",
  },
  {
    when: /\d天/,
    sentences:
      "(另一项工程/别的任务/上一次)用了#天|开始前(准备了/下了)#天(的雨/)|(工地上/车间里/队里)有#(台备用机器/名后勤人员)",
  },
  {
    when: /\d(?:小时|分钟)/,
    sentences: "(别人/另一组/上一次)用了#(小时/分钟)|(出发/开始)前(等了/准备了)#分钟",
  },
  {
    when: /\d棵/,
    sentences:
      "(邻村/另一个果园/河对岸)(种了/有)#棵树|最高的一棵树高#米|树上(有/停着)#只(小鸟/喜鹊)|(浇水/除草)用了#小时",
  },
  {
    when: /平方米|公顷/,
    sentences: "(旁边/邻村)的(空地/池塘/广场)有#(平方米/公顷)|这里离(公路/村口)#米|边上(种着#棵树/有#盏路灯)",
  },
  {
    when: /%|\d\/\d/,
    sentences:
      "(别处/另一家/邻县)的(产量/销量/人数)(增加/减少)了%|@的(同学/邻居)(用了/完成了)自己那份的%|(别处/邻居家)的&比这里(多/少)%|(隔壁班/另一个小组)完成了自己任务的%",
  },
];

const ENGLISH: readonly Details[] = [
  {
    unless: /years|\bage|\bold/i,
    sentences:
      "@ is # years old|@ has a (brother/sister/cousin) who is # years old|@ is # years older than a (cousin/friend)",
  },
  {
    unless: /\$|dollar|cent|money|cost|price|pay/i,
    sentences:
      "The & cost # (dollars/cents) each|@ has # dollars in a (wallet/piggy bank)|The & are worth # dollars|A (box/bag/shelf) for the & costs $#",
  },
  {
    unless: /pound|ounce|gram|weigh|\btons?\b/i,
    sentences: "The & weigh # (pounds/ounces/grams) (each/in all)|@ weighs # (pounds/kilograms)",
  },
  {
    unless: /minute|hour|second|time|long/i,
    sentences:
      "It took # minutes to (count/sort/carry) the &|@ (rested/waited/read) for # minutes|@ (got up/left home/arrived) at # o'clock",
  },
  {
    unless: /mile|meter|feet|foot|inch|tall|far/i,
    sentences:
      "@ lives # (miles/blocks) from the (school/store/park)|@ is # inches tall|The (shelf/table/room) with the & is # feet (long/wide)",
  },
  {
    unless: /color|colour|kind|\b(?:red|blue|green|small|large|big)\b/i,
    sentences: "The & come in # (colors/sizes/kinds)",
  },
  { unless: /friend|people|student|class|child|kid/i, sentences: "@ has # (cousins/classmates/neighbors)" },
  {
    unless: /\b(?:they|together|neighbor|friend)/i,
    sentences:
      "@'s (neighbor/cousin/teacher/uncle) (has/bought/found/lost) # &|(Another school/A different store/The family next door) (has/ordered/sold) # &|@ (hopes to have/once dreamed of having) # & (one day/some day)",
  },
  {
    when: /\$|dollars/i,
    sentences:
      "@ also looked at a (hat/lamp/game) for $# but did not buy it|The most expensive thing in the (shop/window) costs # dollars|@'s (neighbor/cousin/teacher) (earned/saved/spent) $#",
  },
  {
    when: /\d pages/i,
    sentences:
      "Another book has # pages|The book has # (pictures/maps)|@'s (cousin/teacher) read # pages of a magazine",
  },
  {
    when: /\d (?:miles|kilometers)/i,
    sentences:
      "Another road is # miles long|There are # (bridges/traffic lights/villages) along the way|@'s (neighbor/cousin) (drove/ran/cycled) # miles",
  },
  {
    when: /\d (?:feet|inches|meters|yards)/i,
    sentences:
      "A (tree/pole/wall) nearby is # (feet/meters) tall|Someone else has a (rope/ladder) that is # (feet/inches) long",
  },
  {
    when: /\d (?:minutes|hours)/i,
    sentences:
      "@'s (neighbor/cousin) (slept/worked/practiced) for # (hours/minutes)|A (film/concert) in town lasts # minutes",
  },
  {
    when: /\d (?:people|students|kids|children|friends)/i,
    sentences:
      "Another school has # students|The building has # (floors/windows/doors)|# (dogs/pigeons) were outside",
  },
  {
    when: /\d (?:pounds|cups|gallons|ounces|liters)/i,
    sentences:
      "A (neighbor/restaurant nearby) used # (pounds/cups/gallons) of (rice/salt/oil)|The (scale/shelf) can hold # pounds",
  },
];

const DETAILS: Readonly<Record<Language, readonly Details[]>> = { zh: CHINESE, en: ENGLISH };

/** Measure words that count, and do not measure. */
const COUNTS = /^[个只本棵辆张条台支朵件箱头块袋包盒瓶套把双根筐颗片枝盆桶]$/;

/** What the story counts, each with its unit. */
function thingsIn({ language, passages, families }: Story): { noun: string; unit: string }[] {
  return passages.flatMap(({ text, amounts }) =>
    amounts.flatMap(({ unit }) => {
      if (language === "en") {
        return /..s$/.test(unit) && !ENGLISH_MEASURE.test(unit) ? [{ noun: unit, unit }] : [];
      }
      const known = families.filter(({ kind }) => kind === "thing").flatMap((family) =>
        membersIn(text, family)
      );
      const noun = known[0] ?? text.match(new RegExp(`\\d${unit}(\\p{sc=Han}{2,3})\\p{P}`, "u"))?.[1];
      return noun && COUNTS.test(unit) ? [{ noun, unit }] : [];
    })
  );
}

/** One sentence from each group of details that suits the story. */
export function details(story: Story, random: Random): Addition[] {
  const { text, people, language, passages } = story;
  const things = thingsIn(story);
  const amounts = passages.flatMap(({ amounts }) => amounts);
  const share = amounts.find(({ text }) => /[%/]/.test(text));
  // Most details read best once the story has begun.
  const places = openPassages(story).map(({ start }) => start).filter((at, _, all) =>
    at > 0 || all.length === 1
  );
  return DETAILS[language].flatMap(({ when, unless, sentences }) => {
    const fitting = sentences.split("|").filter((sentence) =>
      (people.length > 0 || !sentence.includes("@")) && (things.length > 0 || !/[&~]/.test(sentence)) &&
      (share || !sentence.includes("%"))
    );
    if (when?.test(text) === false || unless?.test(text) || fitting.length === 0) return [];
    const sentence = random.pick(fitting).replace(
      /\((.*?)\)/g,
      (_, choices) => random.pick(choices.split("/")),
    );
    const thing = random.pick(things), person = random.pick(people);
    const parts: Record<string, string> = { "@": person, "&": thing?.noun, "~": thing?.unit, "%": "#" };
    const words = sentence.replace(/[@&~%]/g, (mark) => parts[mark]);
    const like = sentence.includes("%")
      ? share
      : amounts.find(({ unit }) => unit && new RegExp(`# ?${unit}`).test(words));
    return [{ at: random.pick(places), words, like }];
  });
}
