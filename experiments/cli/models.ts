/** Which trained model answers a problem. */
import { languageOf } from "../../lib/data/language.ts";
import { InputError } from "../../lib/support/errors.ts";
import { exists } from "../../lib/support/files.ts";
import { loadSolver, type Solver } from "../../lib/solving/solver.ts";
import { note, REPORT } from "./output.ts";
import { commandLine, QUICKSTART_MODEL, REFERENCE_MODEL } from "./paths.ts";

const LANGUAGES = { zh: "Chinese", en: "English" } as const;

function remedy(): string {
  return `Train the quick start's with \`${commandLine("quickstart")}\`, or name a run's folder with --run.`;
}

/** The run that the user names; else the reference model if it knows the language, else the quick start's. */
export class Models implements Disposable {
  readonly #run: string | undefined;
  readonly #open = new Map<string, Solver>();

  constructor(run: string | undefined) {
    this.#run = run;
  }

  async #load(folder: string, announcement?: string): Promise<Solver> {
    if (!this.#open.has(folder)) {
      if (announcement) note(announcement);
      this.#open.set(folder, await loadSolver(folder, REPORT));
    }
    return this.#open.get(folder)!;
  }

  /** Throws unless there is some model, so that a missing or damaged one is reported once. */
  async first(): Promise<Solver> {
    if (this.#run) return this.#load(this.#run);
    if (await exists(REFERENCE_MODEL)) return this.#load(REFERENCE_MODEL);
    return this.#quickstart("There is no reference model.");
  }

  async #quickstart(reason: string): Promise<Solver> {
    if (!await exists(QUICKSTART_MODEL)) throw new InputError(`${reason} ${remedy()}`);
    const caveat = "It has seen only the bundled kinds of problem.";
    return this.#load(
      QUICKSTART_MODEL,
      `${reason} Using the quick start's, in ${QUICKSTART_MODEL}. ${caveat}`,
    );
  }

  async for(text: string): Promise<Solver> {
    const first = await this.first();
    const language = languageOf(text);
    if (this.#run || language === null || first.languages.includes(language)) return first;
    return this.#quickstart(`The reference model does not know ${LANGUAGES[language]}.`);
  }

  [Symbol.dispose](): void {
    for (const solver of this.#open.values()) solver[Symbol.dispose]();
  }
}
