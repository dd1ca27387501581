/** Where a worked solution gives its answer: after a mark such as `####`, or else in its last sentence. */
import { matchesOf } from "../../expression/matches.ts";
import type { Statement } from "../problem.ts";
import { plainLatex } from "../reading/latex.ts";
import { typedQuantities } from "../reading/typed.ts";

interface Mark {
  /** `hashes` is GSM8K's `####`, and `box` a `\boxed{…}` or an `<answer>` tag. */
  readonly kind: "hashes" | "box" | "final" | "words";
  readonly start: number;
  readonly answer: string;
}

/** No answer, with its sentence, is longer. */
const REACH = 600;
const MAX_MARKS = 200;

const BOX = /\\(?:boxed|fbox)\b|<answer>/.source;
/** Not a heading in Markdown, such as `#### Step 1` or `#### 1. Add`. */
const HASHES = /####(?!#)(?!\s*(?:\**\d+[.):] +\**\p{L}|\**\p{L}{4}))/u.source;
const ANSWER = /(?<![a-z])answer(?: \([a-z ]+\)| to (?:the|this) (?:question|problem))?|答案/.source;
const IS = /\** ?(?:is\b|would be\b|[是为]|=)[:：]?/.source;
/** `Answer:`, or a heading. */
const LABEL = /(?:(?<![a-z])answer|答案?)["*]* ?[:：]|(?<=(?:^|\n|final )[#* ]{0,8})answer\**(?=\n)/.source;
const FINAL = /\bfinal[ _]|最终|最后/.source;
const MARKER = new RegExp(
  `(?<box>${BOX})|(?<hashes>${HASHES})|(?<final>${FINAL})?(?:(?:${ANSWER})${IS}|(?<label>${LABEL}))`,
  "giu",
);

const ASKER =
  /(?:new |next |another )?(?:question|problem|exercise|example|q)(?: ?\d+)?|human|user|问题?|题目/.source;
const LABELLED_QUESTION = new RegExp(
  String.raw`(?<=(?:^|\n|[\d.。] )[#*> ]{0,8})(?:\[question\]|(?:${ASKER})\** ?[:：])` +
    String.raw`(?=\s*(?<question>[^?？\n]{0,${REACH}}))`,
  "gi",
);
/** A paragraph that states facts, works nothing out, and asks. */
const NEW_PROBLEM = /\n\n(?=(?![\W\d]|step)(?<question>[^=?\n]{10,400})\. (?:how|what)[^.?\n]{0,200}\?)/gi;
const QUESTION = /(?:\b(?:how|what)\b|多少|几)[^.。?？\n]{0,200}[?？]/gi;
/** A number alone on the first line, with its explanation below. */
const ANSWER_FIRST = /^\s*([*$]{0,3}-?\d(?:[\d,./]{0,20}\d)?%?(?: \p{L}+)?[*$]{0,2})\.?\n\s*\W{0,3}\p{L}/u;
const END_OF_TURN = /<\|(?:im_end|endoftext|eot_id)\|>|<\/s>/g;
/** A model's words about its own work. A problem may well have a `wait` or a `wrong` answer too. */
const CORRECTION = new RegExp(
  /\b(?:wait|actually|oops|correction)[,.:!]|\b(?:I made an? (?:mistake|error)|on second thought)/.source +
    /|\b(?:that|this|it)(?:'s| is| was) (?:wrong|incorrect|not right)|\bcorrect(?:ed)? answer|不对|更正/
      .source,
  "i",
);
const CONCLUSION = /\b(?:therefore|thus|hence|finally|in total|altogether)\b|所以|因此|综上/i;
const SENTENCE_END = /(?<!\b(?:rs|mrs?|ms|dr|approx|sq))\.(?=\s|$)|[。\n]|(?<=[!?])\s+(?=\p{Lu})/iu;
/** What may follow the number that an answer starts with, and is no part of it. */
const AFTERTHOUGHT =
  /,? (?:because|since|which|as|after|when|if|for|in|on|so|not|but)\b.*| \((?=[^)]*[a-z=+*×]).*|[，,](?![余餘])\p{sc=Han}.*/iu;

/** Without LaTeX, and without Markdown's bold type and code. */
function plain(written: string): string {
  return plainLatex(written).replace(/(?<![\d)] ?)\*\*|\*\*(?! ?[\d(])|`|<<[^<>]*>>/g, "").trim();
}

function hasNumber(text: string): boolean {
  return /[\dπ]/.test(text) || typedQuantities(text).quantities.length > 0;
}

function sentencesIn(text: string): string[] {
  return plain(text).split(SENTENCE_END).map((sentence) => sentence.trim()).filter(hasNumber);
}

/** `53 rolls, left after 2 hours` without what follows `53 rolls`. `3 hours and 20 minutes` stays whole. */
export function leadingNumber(sentence: string): string {
  if (!/^[^\p{L}\d]*\d/u.test(sentence)) return sentence;
  const clause = sentence.replace(AFTERTHOUGHT, "");
  return clause.match(/^([^\p{L}]+\p{L}+),? (?!and |or )\p{L}{2}[^=]*\d[^=]*$/u)?.[1] ?? clause;
}

/** What the braces or the tag at the start of `rest` hold. Without either it is the rest of the formula. */
function boxed(rest: string): string {
  if (!/^\s*\{/.test(rest)) return rest.split(/<\/answer>|\$(?!\d)/)[0];
  let depth = 0;
  const closer = matchesOf(rest, /[{}]/g).find(([brace]) => (depth += brace === "{" ? 1 : -1) === 0);
  return rest.slice(rest.indexOf("{") + 1, closer?.index);
}

/** Whether what follows `Answer:` is the working, and not yet the answer. */
function isWorking(paragraph: string): boolean {
  if (/^\d+[.)] +\**\p{L}.*\n\s*\d+[.)] /u.test(paragraph)) return true;
  const [first = "", ...others] = sentencesIn(paragraph);
  const isBare = /^[^\p{L}\d]*\d[^\p{L}=]*(?:\p{L}+\P{L}*){0,3}$/u.test(first.slice(0, 60)) &&
    !first.includes("=");
  return !isBare && others.length > 0 && (paragraph.includes("=") || CONCLUSION.test(others.join(" ")));
}

/** The answer that follows a marker, or nothing if none does. */
function answerAfter(rest: string, isLabel: boolean): string {
  const [paragraph] = rest.replace(/^[\s*:："]+|\\\[\s*|(?<=\$\$)\s+/g, "").split(/\n\s*\n/);
  if (isLabel && isWorking(paragraph)) return "";
  // The output may be JSON, whose next field is no part of the answer.
  const [sentence] = plain(paragraph.replace(/"\s*[,}][^]*|,\s*"[^]*/, "")).split(SENTENCE_END);
  const isAnswer = hasNumber(sentence) && !/^(?:not|step)\b|[:：]$/i.test(sentence);
  return isAnswer ? leadingNumber(sentence.replace(/(?<=\d)!$/, "")) : "";
}

function marksIn(text: string): Mark[] {
  return matchesOf(text, MARKER).slice(0, MAX_MARKS).flatMap(({ 0: marker, index, groups }): Mark[] => {
    const { box, hashes, final, label } = groups!;
    const rest = text.slice(index + marker.length, index + marker.length + REACH);
    // The marker tells that a box holds LaTeX.
    const answer = box ? plain(`\\boxed{${boxed(rest)}}`) : answerAfter(rest, label !== undefined);
    const kind = box ? "box" : hashes ? "hashes" : final ? "final" : "words";
    return answer === "" ? [] : [{ kind, start: index, answer }];
  });
}

/** Whether `text` has a number that `known` lacks. */
function hasNewNumber(text: string, known: string): boolean {
  const old = new Set(known.match(/\d+/g));
  return (text.match(/\d+/g) ?? []).some((digits) => !old.has(digits));
}

/** Without a model's private reasoning, and without the prompt, where the output repeats it. */
function replyIn(output: string, problem: Statement): string {
  const said = output.split("</think>").findLast((part) => part.trim() !== "") ?? "";
  const at = problem.text.length > 20 ? said.indexOf(problem.text) : -1;
  if (at < 0) return said;
  const [mark] = marksIn(said.slice(0, at));
  const isPrompt = !mark || said.slice(0, mark.start).search(LABELLED_QUESTION) >= 0;
  return isPrompt ? said.slice(at + problem.text.length) : said;
}

/** The reply up to where it runs on into another question. */
function ownPart(output: string, problem: Statement): string {
  const reply = replyIn(output, problem);
  const marked = marksIn(reply)[0]?.start ?? Infinity;
  const worked = reply.match(/\d/)?.index ?? Infinity;
  const first = (pattern: RegExp, isEnd: (match: RegExpExecArray) => boolean): number =>
    matchesOf(reply, pattern).slice(0, MAX_MARKS).find((match) => match.index > worked && isEnd(match))
      ?.index ?? Infinity;
  // Before it marks an answer, a reply may restate its question or ask itself one. Another problem has new numbers.
  const isAnother = ({ index, groups }: RegExpExecArray): boolean =>
    index > marked || hasNewNumber(groups!.question, `${problem.text} ${reply.slice(0, index)}`);
  const end = Math.min(
    first(LABELLED_QUESTION, isAnother),
    first(NEW_PROBLEM, (match) => isAnother(match) && !CORRECTION.test(match.groups!.question)),
    first(QUESTION, ({ index }) => index > marked && !CORRECTION.test(reply.slice(marked, index))),
    first(END_OF_TURN, () => true),
  );
  return reply.slice(0, end);
}

/** Whether a later mark takes the place of the one before it: it corrects it, or that was only a step. */
function supersedes(later: Mark, earlier: Mark, text: string): boolean {
  const between = text.slice(earlier.start, later.start + "answer".length);
  if (CORRECTION.test(between)) return true;
  if (earlier.kind === "words") return later.kind !== "words" || /\bstep \d/i.test(between);
  if (earlier.kind === "final") return later.kind === "box" && !between.includes("\n\n");
  return earlier.kind === "box" && !/\bif\b/i.test(between) &&
    (later.kind === "final" || later.kind === "box" && CONCLUSION.test(between));
}

/** The first answer that a solution marks, in plain text, unless it corrects itself. Null if it marks none. */
export function markedAnswer(solution: string, problem: Statement): string | null {
  const own = ownPart(solution, problem);
  const marks = marksIn(own);
  if (marks.length === 0) return null;
  return marks.reduce((kept, later) => supersedes(later, kept, own) ? later : kept).answer;
}

/**
 * For a solution that marks no answer: the number that it opens with, or else its last sentence with a number,
 * or what is bold there.
 */
export function conclusionOf(solution: string, problem: Statement): string {
  const own = ownPart(solution, problem);
  const [, opening] = own.match(ANSWER_FIRST) ?? [];
  if (opening) return plain(opening);
  const lines = own.slice(-4 * REACH).split("\n");
  const line = lines.findLast((line) => /\d/.test(line)) ?? lines.findLast(hasNumber) ?? "";
  const bold = line.match(/(?<![\d)] ?)\*\*[^*]*\d[^*]*\*\*(?!:)/g) ?? [];
  const sentences = sentencesIn(bold.length === 1 && !/step/i.test(bold[0]) ? bold[0] : line);
  return sentences.findLast((sentence) => /\d/.test(sentence)) ?? sentences.at(-1) ?? "";
}
