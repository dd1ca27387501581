/** Which trained model answers a problem. */
import { languageOf } from "../../lib/data/language.ts";
import type { Language } from "../../lib/data/problem.ts";
import { InputError } from "../../lib/support/errors.ts";
import { exists } from "../../lib/support/files.ts";
import { loadSolver, type Solver, type SolverOptions } from "../../lib/solving/solver.ts";
import { hasEncoder } from "./encoder.ts";
import { note, REPORT } from "./output.ts";
import { commandLine, QUICKSTART_MODEL, SHIPPED_MODELS } from "./paths.ts";

export interface ModelOptions extends SolverOptions {
  /** Keep to the small models, which need no download. */
  small?: boolean;
}

/** The run that the user names; else the kit's model for the language. A packed kit has none, and uses the quick start's. */
export class Models implements Disposable {
  readonly #open = new Map<string, Solver>();
  readonly #chosen = new Map<Language, Solver>();

  constructor(private readonly run: string | undefined, private readonly options: ModelOptions = {}) {}

  async #load(folder: string, announcement?: string): Promise<Solver> {
    if (!this.#open.has(folder)) {
      if (announcement) note(announcement);
      const { answerCheck, parts } = this.options;
      this.#open.set(folder, await loadSolver(folder, { answerCheck, parts, ...REPORT }));
    }
    return this.#open.get(folder)!;
  }

  async for(text: string): Promise<Solver> {
    if (this.run) return this.#load(this.run);
    const language = languageOf(text) ?? "zh";
    if (!this.#chosen.has(language)) this.#chosen.set(language, await this.#shipped(language));
    return this.#chosen.get(language)!;
  }

  async #shipped(language: Language): Promise<Solver> {
    const { small, pretrained } = SHIPPED_MODELS[language];
    if (!this.options.small && await exists(pretrained) && await hasEncoder(pretrained)) {
      return this.#load(pretrained);
    }
    if (await exists(small)) return this.#load(small);
    const lack = "This installation has no trained model.";
    if (await exists(QUICKSTART_MODEL)) {
      const caveat = "It has seen only the bundled kinds of problem.";
      return this.#load(
        QUICKSTART_MODEL,
        `${lack} Using the quick start's, in ${QUICKSTART_MODEL}. ${caveat}`,
      );
    }
    throw new InputError(
      `${lack} Train the quick start's with \`${
        commandLine("quickstart")
      }\`, or name a run's folder with --run.`,
    );
  }

  [Symbol.dispose](): void {
    for (const solver of this.#open.values()) solver[Symbol.dispose]();
  }
}
