/** MathQA's formulas, rewritten as arithmetic: `divide(add(3, 4), const_2)` and `add(3,4)|divide(#0,const_2)|`. */
import { MAX_EXPRESSION_LENGTH } from "../../expression/lexer.ts";
import { InputError } from "../../support/errors.ts";
import { REASONS, Unsupported } from "./unsupported.ts";

/** Each function in terms of its arguments `a`, `b` and `c`. `P` is π. */
const FUNCTIONS = new Map(Object.entries({
  add: "a+b",
  subtract: "a-b",
  multiply: "a*b",
  divide: "a/b",
  power: "a^b",
  sqrt: "a^0.5",
  inverse: "1/a",
  negate: "0-a",
  negate_prob: "1-a",
  speed: "a/b",
  stream_speed: "[a+b]/2",
  square_area: "a^2",
  square_perimeter: "4*a",
  square_edge_by_area: "a^0.5",
  square_edge_by_perimeter: "a/4",
  rectangle_area: "a*b",
  rectangle_perimeter: "2*[a+b]",
  triangle_area: "a*b/2",
  triangle_perimeter: "a+b+c",
  rhombus_area: "a*b/2",
  rhombus_perimeter: "4*a",
  quadrilateral_area: "a*[b+c]/2",
  diagonal: "[a^2+b^2]^0.5",
  circle_area: "P*a^2",
  circumface: "2*P*a",
  surface_cube: "6*a^2",
  surface_sphere: "4*P*a^2",
  surface_cylinder: "2*P*a*[a+b]",
  surface_rectangular_prism: "2*[a*b+b*c+a*c]",
  volume_cube: "a^3",
  volume_sphere: "4/3*P*a^3",
  volume_cylinder: "P*a^2*b",
  volume_cone: "P*a^2*b/3",
  volume_rectangular_prism: "a*b*c",
  cube_edge_by_volume: "a^[1/3]",
}));

const CALL = /\b([a-z_]{3,})[([]([^()]*?)(?:\)|\](?==|$))/i;

export function isFormula(equation: string): boolean {
  return /(?<![\w.])[a-z_]{3,}[([]\s*[-\w#(]/i.test(equation);
}

/** Square brackets mark what is already arithmetic. */
function applied(name: string, list: string): string {
  const template = FUNCTIONS.get(name.toLowerCase());
  if (template === undefined) throw new Unsupported(REASONS.functions);
  const operands = list.split(",");
  const needed = "abc".split("").filter((letter) => template.includes(letter)).length;
  if (operands.length !== needed) {
    throw new InputError(`${name} takes ${needed} numbers, but has ${operands.length}.`);
  }
  const filled = template.replace(/[abcP]/g, (letter) => `[${operands["abc".indexOf(letter)] ?? Math.PI}]`);
  return `[${filled.replace(/\[\s*([\d.]+)\s*\]/g, "$1")}]`;
}

function withinLimit(arithmetic: string): string {
  if (arithmetic.length <= MAX_EXPRESSION_LENGTH) return arithmetic;
  throw new InputError(`Written out, it has over ${MAX_EXPRESSION_LENGTH} characters.`);
}

export function formulaAsArithmetic(formula: string): string {
  const results: string[] = [];
  // Where a space follows the commas between arguments, the others stand between thousands.
  const plain = formula.includes(", ") ? formula.replace(/(?<=\d),(?=\d{3}\b)/g, "") : formula;
  for (const line of plain.split(/\||(?<=\)),(?= ?\w+\([^()]*#)/).filter((line) => line.trim() !== "")) {
    let rest = line.replace(/(?<![a-z_])\(([^(),]*)\)/gi, "[$1]");
    while (CALL.test(rest)) rest = withinLimit(rest.replace(CALL, (_, name, list) => applied(name, list)));
    results.push(withinLimit(rest.replace(/#(\d+)/g, (written, step) => results[step] ?? written)));
  }
  return results.at(-1) ?? "";
}
