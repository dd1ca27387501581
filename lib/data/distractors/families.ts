/** Model-written families of words. One member can take another's place in a sentence, and names something else. */
import type { Language } from "../problem.ts";

export interface Family {
  /** `thing`s are counted. A `part`, such as a day or a grade, is a share of some whole. */
  readonly kind: "person" | "thing" | "part";
  readonly words: readonly string[];
  /** Finds the members in a text. It may know more of them than `words`. */
  readonly pattern: RegExp;
}

function family(kind: Family["kind"], list: string, more?: RegExp): Family {
  const words = list.split(" ");
  const longestFirst = words.toSorted((a, b) => b.length - a.length);
  const any = [...longestFirst, ...more ? [more.source] : []].join("|");
  return { kind, words, pattern: new RegExp(/^[a-z]/i.test(list) ? `\\b(?:${any})\\b` : any, "giu") };
}

const CHINESE = [
  family(
    "person",
    "小明 小红 小华 小刚 小丽 小军 小芳 小强 小宇 小雨 乐乐 丁丁 芳芳 东东 贝贝 笑笑 淘气 表哥 表妹 哥哥 姐姐 弟弟 妹妹",
    /小[东林亮兰英玲敏李王张云青伟杰平方力勇燕娟梅]|[明红丽亮玲兰冬强欢军聪佳宁晶婷]{2}|[王李张刘赵陈][明华强红丽芳刚军平]/,
  ),
  family(
    "person",
    "王叔叔 李阿姨 张师傅 刘老师 赵大伯 陈奶奶 周伯伯 舅舅 姑姑 爸爸 妈妈 爷爷 奶奶",
    /[王李张刘赵陈杨黄](?:老师|叔叔|阿姨|师傅|大伯|伯伯|大爷|大叔|爷爷|奶奶)/,
  ),
  family("person", "甲 乙 丙 丁"),
  family("thing", "苹果 梨 桃子 橘子 香蕉 西瓜 橙子 葡萄 草莓 芒果 菠萝 柚子", /桔子|梨子|桃/),
  family("thing", "苹果树 梨树 桃树 杏树 枣树 杨树 柳树 松树 柏树 槐树 樟树 梧桐树"),
  family("thing", "白菜 萝卜 黄瓜 西红柿 茄子 土豆 青菜 辣椒 南瓜 豆角"),
  family("thing", "大米 面粉 小麦 玉米 水稻 大豆 花生 黄豆 绿豆 高粱 棉花"),
  family("thing", "故事书 科技书 连环画 文艺书 漫画书 童话书 字典 画册 杂志 练习本 笔记本 日记本"),
  family("thing", "铅笔 钢笔 圆珠笔 毛笔 水彩笔 蜡笔 橡皮 尺子 文具盒 书包"),
  family("thing", "足球 篮球 排球 乒乓球 羽毛球 皮球 网球 毽子 跳绳"),
  family("thing", "鸡 鸭 鹅 鸽子 鹌鹑"),
  family("thing", "白兔 黑兔 灰兔 山羊 绵羊 猴子 松鼠 熊猫 孔雀 小猫 小狗 梅花鹿"),
  family("thing", "蜜蜂 蝴蝶 蜻蜓 蚂蚁 燕子 麻雀 青蛙"),
  family("thing", "红花 黄花 蓝花 紫花 白花 菊花 月季花 玫瑰花 兰花 百合花"),
  family("thing", "红气球 黄气球 蓝气球 绿气球 红球 白球 黄球 黑球 红旗 黄旗 绿旗"),
  family("thing", "客车 货车 轿车 面包车 摩托车 自行车 卡车 电动车 快车 慢车"),
  family("thing", "上衣 裤子 裙子 毛衣 衬衫 外套 帽子 围巾 运动鞋"),
  family("thing", "桌子 椅子 凳子 书架 柜子 沙发 台灯"),
  family("thing", "电视机 洗衣机 冰箱 空调 电脑 电风扇 微波炉 手机"),
  family("thing", "邮票 卡片 画片 贴纸 明信片 书签 照片"),
  family("thing", "面包 蛋糕 饼干 巧克力 糖果 包子 饺子 月饼 鸡蛋 牛奶 果汁"),
  family("thing", "水泥 黄沙 石子 钢材 木材 化肥 煤"),
  family("part", "一年级 二年级 三年级 四年级 五年级 六年级"),
  family("part", "一班 二班 三班 四班 五班"),
  family("part", "合唱队 舞蹈队 田径队 美术组 书法组 航模组 科技组 音乐组"),
  family("part", "第一天 第二天 第三天 第四天 第五天"),
  family("part", "上午 下午 晚上 中午"),
  family("part", "今天 昨天 前天 明天"),
  family("part", "今年 去年 前年 明年"),
  family("part", "三月份 四月份 五月份 六月份 七月份 八月份 九月份 十月份"),
];

/** The plural nouns. They also stand in for a counted noun that is in no family. */
export const ENGLISH_THINGS: readonly Family[] = [
  "apples oranges pears peaches bananas plums lemons melons mangoes cherries strawberries",
  "carrots potatoes tomatoes turnips onions pumpkins cucumbers peppers",
  "cookies cakes cupcakes muffins brownies pies candies sandwiches donuts crackers pastries",
  "pencils pens crayons erasers markers rulers notebooks folders",
  "books magazines comics newspapers letters postcards photos posters",
  "marbles stickers stamps cards balloons blocks beads buttons seashells rocks dolls kites",
  "birds ducks geese storks pigeons frogs turtles bees butterflies squirrels",
  "dogs cats rabbits hamsters horses cows goats pigs chickens",
  "roses tulips daisies lilies orchids sunflowers",
  "shirts sweaters hats socks scarves dresses jackets",
  "cars trucks buses bikes vans boats",
  "chairs tables lamps benches plates bowls spoons",
].map((list) => family("thing", list));

const ENGLISH = [
  family(
    "person",
    "Ada Ben Carla Dev Elena Femi Gus Hana Ivan Jill Kofi Lena Marco Nina Omar Priya Rosa Sam Tom Vera Wendy " +
      "Amy Dan Emma Fred Jack Joan John Kate Lucy Mary Mike Paul Sara Tim",
  ),
  ...ENGLISH_THINGS,
  family("part", "red blue green yellow purple white black pink brown"),
  family("part", "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"),
  family("part", "morning afternoon evening"),
  family("part", "today yesterday"),
  family("part", "first second third fourth fifth"),
];

export const FAMILIES: Readonly<Record<Language, readonly Family[]>> = { zh: CHINESE, en: ENGLISH };

/** The family with further members, which a problem's own text gives. */
export function widened({ kind, words }: Family, more: readonly string[]): Family {
  return family(kind, words.join(" "), more.length > 0 ? new RegExp(more.join("|")) : undefined);
}
