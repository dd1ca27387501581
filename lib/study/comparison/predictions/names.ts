/** What evaluation harnesses call their columns. */
import { fold, namesOf } from "../../../data/files/names.ts";

export type Kind =
  | "id"
  /** The problem's text, or a prompt that holds it. */
  | "text"
  | "body"
  | "gold"
  /** A system's answer or expression, as `pred` and `extracted_answer` are. */
  | "prediction"
  /** What a system wrote, as `response` is. */
  | "output"
  /** `answer` and `equation` are the system's in some files, and gold in more. */
  | "answer"
  | "equation"
  /** About the problem or the run, as `score` and `difficulty` are. */
  | "note"
  | "unknown";

function anyWord(words: string): RegExp {
  return new RegExp(`(?:^| )(?:${words.trim().replace(/\s+/g, "|")})\\d*(?: |$)`);
}

const NOTE = anyWord(`
  (?:is)?correct(?:ness)? right wrong match(?:es)? em acc(?:uracy)? scores? pass(?:ed)? flag valid success reward
  judge?(?:ment)? (?:log)?probs? probability logits? confidence loss perplexity ppl entropy rank len(?:gth)? count n
  tokens? usage cost time(?:stamp)? latency seconds ms duration elapsed date created seed temperature epoch steps fold
  split network same type level grade difficulty category topic subject dataset source name version hash fingerprint
  finish stop status errors? role args arguments filter metrics? options choices$ numbers nums list quantities tags
  是否正确 得分`);
const GOLD = anyWord(`
  gold(?:en)? gt ground(?:truth)? truth true targets? tgt ref(?:erence)?s? labels? expected standard ideal`);
const PREDICTION = anyWord(`
  pred(?:ict(?:ed|ion)?)?s?(?:answer|ans|value|equation|expression)? extract(?:ed|ion)? parsed filtered guess
  hyp(?:othesis)? 预测.* 模型答案`);
const OUTPUT = anyWord(`
  outputs? responses? resps? completions? generations? generated reply assistant content 模型输出 输出 回答`);

/** Each pattern is tried on a name's words, in this order. */
const KINDS: readonly (readonly [Kind, RegExp])[] = [
  ["gold", /^(?:correct|right|true) (?:answer|ans|value|result)$|^(?:正确|标准|参考)答案$/],
  // Which of a problem's samples a record is.
  ["note", /^(?:sample|trial|attempt|repeat)(?: no| number)?$/],
  ["output", /^samples$/],
  ["id", /^(?:.* )?(?:[qpu]?id|idx|index|uuid)$|^(?:i|no|key|unnamed 0|(?:problem|question) (?:no|number))$/],
  ["note", NOTE],
  ["text", /(?:^| )(?:prompt|question|problem|query|instruction|inputs?|user)(?: text)?$/],
  ["prediction", PREDICTION],
  ["gold", GOLD],
  [
    "prediction",
    /^(?:model|system|sys|llm|lm|ai|generated|gen|output|response|our|my) (?:final )?(?:answer|ans|value|result|solution|equation|expression)$/,
  ],
  ["output", OUTPUT],
];

const ROLES = ["id", "text", "body", "answer", "equation"] as const;

/** `predAnswer` and `doc.pred_answer` have the words `pred answer` and `doc pred answer`. */
function wordsOf(name: string): string {
  return name.slice(0, 200).normalize("NFKC").replace(/(?<=[a-z])(?=[A-Z])/g, " ").toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ").trim();
}

export function kindOf(name: string): Kind {
  const field = name.split(".").at(-1)!;
  const [kind] = KINDS.find(([, pattern]) => pattern.test(wordsOf(name))) ?? [];
  const role = ROLES.find((role) => namesOf(role).some((names) => names.includes(fold(field))));
  // lm-evaluation-harness keeps the dataset's own record under `doc`.
  if (!name.startsWith("doc.")) return kind ?? role ?? "unknown";
  if (kind === "gold" || role === "answer" || role === "equation") return "gold";
  return role ?? (kind === "text" || kind === "id" ? kind : "note");
}

export function namesAnEquation(name: string): boolean {
  return /equation|expr|formula|prefix|infix|(?:^| )equ?(?: |$)|算式/.test(wordsOf(name));
}
