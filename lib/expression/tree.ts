/** The operators, in the order of the decoder's outputs. */
export const OPERATORS = ["+", "-", "*", "/", "^"] as const;

export type Operator = typeof OPERATORS[number];

/** An arithmetic expression: a number, or an operator on two expressions. */
export type Expression = number | Operation;

export interface Operation {
  readonly op: Operator;
  readonly left: Expression;
  readonly right: Expression;
}
