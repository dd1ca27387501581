/** Which trained model answers a problem. */
import { languageOf } from "../../lib/data/language.ts";
import { InputError } from "../../lib/support/errors.ts";
import { exists } from "../../lib/support/files.ts";
import { loadSolver, type Solver, type SolverOptions } from "../../lib/solving/solver.ts";
import { note, REPORT } from "./output.ts";
import { commandLine, QUICKSTART_MODEL, SHIPPED_MODELS } from "./paths.ts";

/** The run that the user names; else the kit's model for the language. A packed kit has none, and uses the quick start's. */
export class Models implements Disposable {
  readonly #run: string | undefined;
  readonly #open = new Map<string, Solver>();

  constructor(run: string | undefined, private readonly options: SolverOptions = {}) {
    this.#run = run;
  }

  async #load(folder: string, announcement?: string): Promise<Solver> {
    if (!this.#open.has(folder)) {
      if (announcement) note(announcement);
      this.#open.set(folder, await loadSolver(folder, { ...this.options, ...REPORT }));
    }
    return this.#open.get(folder)!;
  }

  async for(text: string): Promise<Solver> {
    if (this.#run) return this.#load(this.#run);
    const shipped = SHIPPED_MODELS[languageOf(text) ?? "zh"];
    if (await exists(shipped)) return this.#load(shipped);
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
