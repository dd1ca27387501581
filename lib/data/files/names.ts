/** What the field calls its columns. */
import type { ReadingVersion } from "../problem.ts";

/** Each role's names in version 1 of the reading. A later list counts only where a file has none of an earlier one. */
const FIRST_NAMES = {
  id: [["id"], ["problemid", "questionid", "qid", "uid", "iindex", "编号", "序号"]],
  text: [
    ["text", "question", "problem", "originaltext"],
    ["squestion", "problemtext", "questiontext", "wordproblem", "题目", "问题"],
  ],
  equation: [["equation", "expression"], ["formula", "expr", "lequations", "算式", "方程", "表达式"]],
  answer: [["answer", "ans"], ["lsolutions", "result", "答案"]],
  split: [["split"]],
  body: [["body"]],
  /** Goes before the text if it holds a number. */
  context: [],
  /** A worked solution or an answer, for a record with no equation. */
  working: [],
  options: [],
  /** The letter of the right option. */
  correct: [],
  // These three mark the layouts of Math23k, of the English benchmarks and of our own export.
  segmented: [["segmentedtext"]],
  numbers: [["numbers"]],
  quantities: [["quantities"]],
  roundedAnswer: [["roundedanswer"]],
  rejection: [["rejection"]],
  unsupported: [["unsupported"]],
  tags: [["tags"]],
  /** The English benchmarks' helper columns, which repeat the text. */
  question: [["ques", "quesstatement"]],
  groups: [["groupnums"]],
} as const;

export type Role = keyof typeof FIRST_NAMES;

/** The names that version 2 adds, best first. */
const LATER_NAMES: Readonly<Partial<Record<Role, string>>> = {
  id: "編號 序號 题号 題號",
  text:
    "題目 問題 题干 試題 试题 应用题 questionconcat newtext input instruction inputs prompt query segmentedtext",
  equation:
    "equations annotatedformula linearformula newequation targettemplate equ eq 列式 等式 公式 表達式",
  answer:
    "answers finalanswer answernumber numericanswer correctanswer goldanswer golden gold groundtruth 得数 结果 結果",
  context: "context passage",
  working: "solution output response completion target targets label 解答 解析",
  options: "options choices 选项",
  correct: "correct correctoption answerkey",
  numbers: "numlist numberlist nums",
};

/** The names that version 3 adds. */
const LATEST_NAMES: Readonly<Partial<Record<Role, string>>> = {
  answer: "answervalue gt gtanswer goldvalue trueanswer",
  options: "answeroptionlist optionlist answeroptions answerchoices",
};

export const ROLES = Object.keys(FIRST_NAMES) as Role[];

/** The roles whose column is not also kept as a tag. The others may well hold a topic or a class. */
export const UNTAGGED: ReadonlySet<Role> = new Set(ROLES).difference(
  new Set(["context", "working", "correct"]),
);

export function namesOf(role: Role, version: ReadingVersion = 3): readonly (readonly string[])[] {
  const later = [LATER_NAMES, LATEST_NAMES].slice(0, version - 1).flatMap((names) =>
    names[role]?.split(" ") ?? []
  );
  return [...FIRST_NAMES[role], ...later.map((name) => [name])];
}

/** A name without its case, spaces and marks. */
export function fold(name: string): string {
  return name.slice(0, 200).normalize("NFKC").toLowerCase().replace(/[\s_\-"'*:#\p{Cf}]/gu, "");
}
