/** Graph2Tree's two graphs over a problem's tokens, found from the raw text. */
import type { Edge } from "../../layers/graph.ts";
import { quantityPositions } from "../../layers/quantities.ts";
import { QUANTITY, type Tokenizer } from "../../tokenizer.ts";

export interface Graphs {
  readonly comparison: readonly Edge[];
  readonly cell: readonly Edge[];
}

/** A quantity is joined to the words of its cell that are fewer than this many tokens away. */
const REACH = 4;

const CLAUSE_END = /^[,.;:?!。、]$/u;

const FUNCTION_WORDS = new Set([
  ..."a an the of to in on at for from by with and or but if so that this these those there then than as"
    .split(" "),
  ..."is are was were be been has have had do does did will would can could s".split(" "),
  ..."i you he she it we they his her its their him them how what".split(" "),
  ..."的了是有在和与把被就也都又还而并但这那其它他她我你们着过地得吗呢",
]);

/** Each clause's token positions. */
function clausesOf(pieces: readonly string[]): number[][] {
  const clauses: number[][] = [[]];
  pieces.forEach((piece, position) => {
    if (CLAUSE_END.test(piece)) clauses.push([]);
    else clauses.at(-1)!.push(position);
  });
  return clauses;
}

/** The ordered pairs of distinct items for which `isJoined` holds. */
function pairsWhere(items: readonly number[], isJoined: (a: number, b: number) => boolean): Edge[] {
  return items.flatMap((a) => items.filter((b) => a !== b && isJoined(a, b)).map((b): Edge => [a, b]));
}

/** A quantity's cell is the content words of its clause: those with a letter, known, and not function words. */
function cellEdges(tokens: readonly number[], tokenizer: Tokenizer): Edge[] {
  const isQuantity = (position: number): boolean => tokens[position] === QUANTITY;
  const pieces = tokens.map((id) => id === QUANTITY || id === tokenizer.unknown ? "" : tokenizer.piece(id));
  const isContent = (position: number): boolean =>
    /\p{L}/u.test(pieces[position]) && !FUNCTION_WORDS.has(pieces[position]);
  const cells = clausesOf(pieces)
    .filter((clause) => clause.some(isQuantity))
    .map((clause) => clause.filter((position) => isQuantity(position) || isContent(position)));
  const near = (a: number, b: number): boolean => isQuantity(a) !== isQuantity(b) && Math.abs(a - b) < REACH;
  return [
    ...cells.flatMap((cell) => pairsWhere(cell, near)),
    ...pairsWhere(cells.flat().filter(isContent), (a, b) => tokens[a] === tokens[b]),
  ];
}

/** From each quantity to each smaller one. */
function comparisonEdges(tokens: readonly number[], values: readonly number[]): Edge[] {
  const positions = quantityPositions(tokens);
  return pairsWhere([...values.keys()], (a, b) => values[a] > values[b])
    .map(([a, b]) => [positions[a], positions[b]]);
}

/** `values` are the quantities', in the order of the text. */
export function graphsOf(tokens: readonly number[], values: readonly number[], tokenizer: Tokenizer): Graphs {
  return { comparison: comparisonEdges(tokens, values), cell: cellEdges(tokens, tokenizer) };
}
