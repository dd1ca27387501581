/** Equations that point at the text's numbers, as `n0 * N_1` and `temp_a + number1` do. */
import type { Statement } from "../problem.ts";

const SLOT = /\b(?:(?:n|num|number)_?(\d+)|temp_([a-z]))\b/gi;
/** `const_100`, `const_0_25`, `C_1` and, beside slots, `x3_1416`. */
const CONSTANT = /\b(?:const_|c_)(\d+(?:[_.]\d+)?|pi)\b/gi;
const SHORT_CONSTANT = /\bx(\d+(?:_\d+)?)\b/g;

function constantOf(_: string, digits: string): string {
  return /pi/i.test(digits) ? String(Math.PI) : digits.replace("_", ".");
}

/** The answer beside a formula in π was often worked out with 3.14. */
function withSchoolPi(equation: string): string {
  return equation.replace(/\b3\.141[56]\d*/g, "3.14");
}

export function hasSlots(equation: string): boolean {
  return equation.search(SLOT) >= 0;
}

/** The ways to count a text's numbers: its quantities, those in digits, and bare runs of digits. */
function numberingsOf({ text, quantities }: Statement): number[][] {
  return [
    quantities.map(({ value }) => value),
    quantities.filter(({ text }) => /\d/.test(text)).map(({ value }) => value),
    (text.match(/\d+(?:,\d{3})*(?:\.\d+)?/g) ?? []).map((digits) => Number(digits.replaceAll(",", ""))),
  ];
}

/**
 * The equation with numbers for its slots and constants, in each way that it may be meant, likeliest first.
 * Slots count from 0 or else from 1, in the `listed` numbers if the record has them.
 */
export function withSlotsFilled(
  equation: string,
  statement: Statement,
  listed?: readonly number[],
): string[] {
  const named = equation.replace(CONSTANT, constantOf);
  if (!hasSlots(named)) {
    const plain = listed ? named.replace(SHORT_CONSTANT, constantOf) : named;
    return [...new Set([plain, withSchoolPi(plain)])];
  }
  const template = named.replace(SHORT_CONSTANT, constantOf);
  const numberings = listed ? [listed] : numberingsOf(statement);
  const filled = [0, 1].flatMap((first) =>
    numberings.map((numbers) =>
      template.replace(SLOT, (slot, digits?: string, letter?: string) => {
        const value = numbers[letter ? parseInt(letter, 36) - 10 : Number(digits) - first];
        return Number.isFinite(value) ? `[${value}]` : slot;
      })
    )
  );
  const whole = filled.filter((candidate) => !hasSlots(candidate));
  return [...new Set(whole.concat(whole.map(withSchoolPi)))];
}
