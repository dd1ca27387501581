/** A trained model, ready for raw text. */
import { countAnswers } from "../data/answer_kinds.ts";
import { trainingSourcesOf } from "../data/datasets.ts";
import type { Callbacks, Language, Problem, Statement } from "../data/problem.ts";
import { sameAnswer } from "../expression/compare.ts";
import { evaluateExpression } from "../expression/evaluate.ts";
import { printExpression } from "../expression/print.ts";
import { InputError } from "../support/errors.ts";
import { checkProblems } from "../data/statement.ts";
import { checkList, checkNoOptions, checkOptions } from "../support/arguments.ts";
import { type Confidence, confidenceOf } from "./confidence.ts";
import { checkProblem } from "./problem_check.ts";
import type { TrainedModel } from "../store/checkpoint.ts";
import type { Config } from "../config/config.ts";
import { type Evaluation, evaluatorOf } from "./evaluation.ts";
import { OPEN_OPTIONS, openModel, type OpenOptions } from "../store/locate.ts";
import type { RunPath } from "../store/run_path.ts";
import { overlapWarnings, splitsAtHand, trainedOn, withOverlap } from "./overlap.ts";
import { implausibility } from "./plausibility.ts";
import { type Attention, attentionOf, divergenceOf, type EncoderStates, statesOf } from "./inspection.ts";
import { type Candidate, predict } from "./predict.ts";
import type { PerNetwork } from "../method/networks.ts";

export interface Alternative {
  /** Infix, with numeric values. */
  expression: string;
  /** Null where the expression has no value. */
  answer: number | null;
  /** The network's probability for the expression. It is not calibrated. */
  probability: number;
}

/** A network's likeliest expression, and the next likeliest if `top` asked for them. */
export interface Answer extends Alternative {
  alternatives: Alternative[];
}

export interface Solution extends PerNetwork<Answer> {
  /** The quantities as they were read. */
  quantities: { text: string; value: number }[];
  /** Whether the two networks' answers are equal, or null with one network. They mostly are, right or wrong. */
  agree: boolean | null;
  /** How far the answer can be trusted, by the sub-network's probability. It is low if the networks disagree, or the answer is implausible. */
  confidence: Confidence;
  warnings: string[];
}

export interface SolveOptions {
  /** How many expressions to give for each network, at most: 1 to 100. */
  top?: number;
}

/** Trees that differ only in which of two equal numbers they point at are one expression. */
function answerOf(candidates: readonly Candidate[]): Answer {
  const alike = Map.groupBy(candidates, ({ expression }) => printExpression(expression));
  const [best, ...alternatives] = [...alike].map(([expression, [tree]]) => ({
    expression,
    answer: evaluateExpression(tree.expression),
    probability: Math.exp(tree.logProbability),
  }));
  return { ...best, alternatives };
}

/** Holds tensors until it is disposed. Get one from `loadSolver`. */
export interface Solver extends Disposable {
  /** The run's name. */
  readonly name: string;
  readonly config: Config;
  /** The name of the rules by which it reads the numbers in a text. */
  readonly reading: string;
  /** The languages that it was trained on. */
  readonly languages: readonly Language[];
  /** Throws an `InputError` for a problem with no quantities, in another language, or too long. */
  solve(problem: string | Statement, options?: SolveOptions): Promise<Solution>;
  solveAll(problems: readonly (string | Statement)[], options?: SolveOptions): Promise<Solution[]>;
  /** Scores, with their overlap with what the run trained on. A large or unknown overlap is a warning too. */
  evaluate(problems: readonly Problem[]): Promise<Evaluation>;
  /** The two networks' symmetric KL per node of each gold tree. Null without a tree, or with one network. */
  divergence(problems: readonly Problem[]): Promise<(number | null)[]>;
  /** Where the source network looks as it writes its answer. */
  attention(problem: string | Statement): Promise<Attention>;
  /** What the encoder gives the decoder, for probing: a vector for each token, and one for the whole problem. */
  states(problem: string | Statement): Promise<EncoderStates>;
}

function solverOf(trained: TrainedModel, { onWarning }: Callbacks): Solver {
  let fingerprints: ReturnType<typeof trainedOn> | undefined;
  const score = evaluatorOf(trained);

  async function solveAll(
    problems: readonly (string | Statement)[],
    options: SolveOptions = {},
  ): Promise<Solution[]> {
    checkOptions("solve", options, { top: "a number" });
    const { top = 1 } = options;
    if (!Number.isInteger(top) || top < 1 || top > 100) {
      throw new InputError(`top must be a whole number from 1 to 100, not ${top}.`);
    }
    checkList("solveAll", problems, "texts");
    const statements = problems.map((problem) => checkProblem(trained, problem));
    const candidates = await predict(trained, statements, { top });
    return statements.map((statement, i) => {
      const source = answerOf(candidates.source[i]);
      const subnetwork = candidates.subnetwork && answerOf(candidates.subnetwork[i]);
      const agree = subnetwork &&
        (source.expression === subnetwork.expression || sameAnswer(source.answer, subnetwork.answer));
      const doubts = [source, subnetwork].flatMap((one) =>
        one && implausibility(statement, one.answer) || []
      );
      return {
        quantities: statement.quantities.map(({ text, value }) => ({ text, value })),
        source,
        subnetwork,
        agree,
        confidence: agree === false || doubts.length > 0 ? "low" : confidenceOf(subnetwork ?? source),
        warnings: [...statement.warnings, ...new Set(doubts)],
      };
    });
  }

  return {
    name: trained.name,
    config: trained.config,
    reading: trained.reading.typed,
    languages: trained.languages,
    solveAll,
    solve: async (problem, options) => (await solveAll([problem], options))[0],
    async evaluate(problems, ...extra: never[]): Promise<Evaluation> {
      checkNoOptions("evaluate", extra);
      checkProblems("evaluate", problems);
      const known = await (fingerprints ??= trainedOn(trained));
      const evaluation = withOverlap(await score(problems), problems, known);
      for (const warning of overlapWarnings(evaluation.scores, "problems")) onWarning?.(warning);
      return evaluation;
    },
    async divergence(problems): Promise<(number | null)[]> {
      checkProblems("divergence", problems);
      return await divergenceOf(trained, problems);
    },
    async attention(problem: string | Statement): Promise<Attention> {
      const statement = checkProblem(trained, problem);
      const [[best]] = (await predict(trained, [statement])).source;
      return attentionOf(trained, statement, best.symbols);
    },
    states: async (problem) => await statesOf(trained, checkProblem(trained, problem)),
    [Symbol.dispose]: () => trained.networks[Symbol.dispose](),
  };
}

/** The model with the check on or off. A checkpoint that lacks the counts gets them from its training problems. */
async function withAnswerCheck(trained: TrainedModel, answerCheck: boolean): Promise<TrainedModel> {
  const changed = { ...trained, config: { ...trained.config, answerCheck } };
  if (!answerCheck || trained.answerCounts) return changed;
  const dataset = await splitsAtHand(trained);
  if (dataset) return { ...changed, answerCounts: countAnswers(dataset.train) };
  throw new InputError(
    `This run was stored without the counts that the answer check needs. They come from its training problems, ` +
      `which are not on this machine as they were: ${trainingSourcesOf(trained.config).join(", ")}. ` +
      `The data command fetches a public dataset.`,
  );
}

export interface SolverOptions extends OpenOptions {
  /** Turns the answer check on or off. By default it is as the run was trained. */
  answerCheck?: boolean;
}

/**
 * Loads the model of a run, from its folder or from its checkpoint alone.
 *
 * ```ts ignore
 * using solver = await loadSolver("results/quickstart");
 * const { source } = await solver.solve("A box holds 12 pens. How many pens are in 5 boxes?");
 * ```
 */
export async function loadSolver(run: RunPath, options: SolverOptions = {}): Promise<Solver> {
  checkOptions("loadSolver", options, { answerCheck: "true or false", ...OPEN_OPTIONS });
  using unlessLoaded = new DisposableStack();
  const stored = unlessLoaded.use(await openModel(run, options));
  const trained = await withAnswerCheck(stored, options.answerCheck ?? stored.config.answerCheck);
  unlessLoaded.move();
  return solverOf(trained, options);
}
