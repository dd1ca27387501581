/** Reads arithmetic by recursive descent. Nothing in an expression is ever run as code. */
import { wrongArgument } from "../support/arguments.ts";
import { InputError } from "../support/errors.ts";
import { fractionValue, scaled, type Token, tokensOf } from "./lexer.ts";
import type { Expression, Operator } from "./tree.ts";

/** The most brackets, signs and powers that may enclose one another. */
export const MAX_NESTING = 200;

/** Something that may be one number or arithmetic on its parts. */
export interface Compound {
  /** Its written form, such as `-5`, `3/4`, `(3/4)` or `2(1/2)`, which also stands for `2 1/2`. */
  readonly text: string;
  readonly value: number;
  /** The numbers that it is written with. */
  readonly parts: readonly number[];
}

export interface ParseOptions {
  /** Says which compounds are single numbers. By default only negative numbers are. */
  readonly isNumber?: (compound: Compound) => boolean;
}

const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };

class Parser {
  #at = 0;
  #depth = 0;
  readonly #tokens: readonly Token[];
  readonly #isNumber: (compound: Compound) => boolean;

  constructor(tokens: readonly Token[], isNumber: (compound: Compound) => boolean) {
    this.#tokens = tokens;
    this.#isNumber = isNumber;
  }

  /** sum = product (("+" | "-") product)*, up to and including `closer`. */
  sum(closer: string): Expression {
    let left = this.#product();
    while (this.#sees("+") || this.#sees("-")) {
      left = { op: this.#next().kind as Operator, left, right: this.#product() };
    }
    if (!this.#take(closer)) this.#fail(closer === "end" ? "an operator" : `an operator or "${closer}"`);
    return left;
  }

  /** product = factor (("*" | "/") factor)* */
  #product(): Expression {
    let left = this.#factor(true);
    while (this.#sees("*") || this.#sees("/") || this.#sees("÷")) {
      const { kind } = this.#next();
      // `12 / 3/4` and `12÷3/4` may divide by a fraction, but `12/3/4` divides twice.
      const apart = this.#tokens[this.#at].spaced && this.#tokens[this.#at + 1]?.spaced === false;
      left = { op: kind === "*" ? "*" : "/", left, right: this.#factor(kind !== "/" || apart) };
    }
    return left;
  }

  /** factor = ("+" | "-") factor | atom "%"? ("^" factor)?. `bare` says whether `3/4` may be one number here. */
  #factor(bare: boolean): Expression {
    if (++this.#depth > MAX_NESTING) throw new InputError(`it is nested more than ${MAX_NESTING} deep`);
    let node: Expression;
    if (this.#take("+")) node = this.#factor(bare);
    else if (this.#take("-")) node = this.#negated(this.#factor(bare));
    else {
      node = this.#atom(bare);
      if (this.#take("%")) node = { op: "/", left: node, right: 100 };
      if (this.#take("^")) node = { op: "^", left: node, right: this.#factor(false) };
    }
    this.#depth--;
    return node;
  }

  #negated(right: Expression): Expression {
    const isNumber = typeof right === "number" &&
      this.#isNumber({ text: `-${right}`, value: -right, parts: [right] });
    return isNumber ? 0 - right : { op: "-", left: 0, right };
  }

  /** atom = mixed number | fraction | number | bracketed sum */
  #atom(bare: boolean): Expression {
    if (this.#sees("(", "number", "/", "number", ")")) return this.#fraction(true);
    if (Object.hasOwn(CLOSERS, this.#tokens[this.#at].kind)) return this.sum(CLOSERS[this.#next().kind]);
    if (this.#sees("number", "(", "number", "/", "number", ")")) return this.#mixed(true);
    if (this.#sees("number", "number", "/", "number")) return this.#mixed(false);
    if (
      bare && this.#sees("number", "/", "number") && !/^(number|[(^%])$/.test(this.#tokens[this.#at + 3].kind)
    ) {
      const start = this.#at;
      const fraction = this.#fraction(false);
      if (typeof fraction === "number") return fraction;
      this.#at = start;
    }
    if (!this.#sees("number")) this.#fail("a number");
    const { text } = this.#next();
    return this.#take("%") ? scaled(text, -2) : Number(text);
  }

  #fraction(bracketed: boolean, whole?: number): Expression {
    const [left, right] = [0, 2].map((i) => Number(this.#tokens[this.#at + i + Number(bracketed)].text));
    this.#at += bracketed ? 5 : 3;
    const text = `(${left}/${right})`;
    if (whole !== undefined) {
      const value = fractionValue(whole, left, right);
      if (this.#isNumber({ text: whole + text, value, parts: [whole, left, right] })) return value;
    }
    const compound = {
      text: bracketed ? text : `${left}/${right}`,
      value: left / right,
      parts: [left, right],
    };
    const fraction: Expression = this.#isNumber(compound) ? compound.value : { op: "/", left, right };
    return whole === undefined ? fraction : { op: "+", left: whole, right: fraction };
  }

  #mixed(bracketed: boolean): Expression {
    return this.#fraction(bracketed, Number(this.#next().text));
  }

  #sees(...kinds: readonly string[]): boolean {
    return kinds.every((kind, i) => this.#tokens[this.#at + i]?.kind === kind);
  }

  #next(): Token {
    return this.#tokens[this.#at++];
  }

  #take(kind: string): boolean {
    if (this.#tokens[this.#at].kind !== kind) return false;
    this.#at++;
    return true;
  }

  #fail(expected: string): never {
    const { kind, text } = this.#tokens[this.#at];
    throw new InputError(`expected ${expected}, but found ${kind === "end" ? "the end" : `"${text}"`}`);
  }
}

/**
 * Reads infix arithmetic as people write it: `×`, `÷`, `:`, `**`, `[ ]`, `15%`, `1,250`, `2 1/2` and `2(1/2)`.
 * A minus before anything but a number is `0 - x`. Throws an `InputError` that says what is wrong.
 *
 * ```ts
 * parseExpression("3 × (2 + 50%)"); // { op: "*", left: 3, right: { op: "+", left: 2, right: 0.5 } }
 * ```
 */
export function parseExpression(text: string, options: ParseOptions = {}): Expression {
  if (typeof text !== "string") throw wrongArgument("parseExpression", 'a text, such as "(5+3)*65"', text);
  const { isNumber = ({ parts }) => parts.length === 1 } = options;
  try {
    return new Parser(tokensOf(text), isNumber).sum("end");
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      `Cannot read "${text.length > 60 ? `${text.slice(0, 60)}…` : text}": ${error.message}.`,
    );
  }
}
