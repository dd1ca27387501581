/** What every command is made from. */
import { Command, InvalidArgumentError, Option } from "commander";
import { invocation } from "./paths.ts";

/** A command whose help ends with `examples`, each given as its arguments. */
export function defineCommand(name: string, description: string, examples: readonly string[]): Command {
  return new Command(name).description(description).addHelpText("after", () => {
    const lines = examples.map((example) => `  ${invocation()} ${name} ${example}`.trimEnd());
    return `\n${examples.length > 1 ? "Examples" : "Example"}:\n${lines.join("\n")}`;
  });
}

/** Parses a flag's value as a finite number. */
export function asNumber(text: string): number {
  if (text.trim() && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("It must be a number.");
}

/** Parses a flag's value as a whole number from 1. */
export function asCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1) return Number(text);
  throw new InvalidArgumentError("It must be a whole number, 1 or more.");
}

/** Parses a flag's value as a path. An empty one is most often a shell variable that was not set. */
export function asPath(text: string): string {
  if (text) return text;
  throw new InvalidArgumentError("It must not be empty.");
}

/** Collects the paths of a flag that may be repeated. */
export function asPaths(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, asPath(text)];
}

export function jsonFlag(): Option {
  return new Option("--json", "print the result as one JSON value");
}

export function partFlag(): Option {
  return new Option("--part <file>", "let this file run as the run's own encoder or decoder; may be repeated")
    .argParser<string[]>(asPaths);
}

/** `--threads` works through `SCR_THREADS`, so it also reaches the processes that a command starts. */
export function threadsFlag(): Option {
  return new Option("--threads <n>", "CPU threads (default: SCR_THREADS, else all cores)").argParser(
    (text) => {
      Deno.env.set("SCR_THREADS", String(asCount(text)));
      return Number(text);
    },
  );
}
