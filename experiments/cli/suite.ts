/**
 * Runs the tests, each file in a process of its own. TensorFlow's state and the environment belong to a
 * process, so this is what lets files run side by side without disturbing each other.
 */
import { readdirSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { InputError } from "../../lib/support/errors.ts";
import { counted, duration, print } from "./output.ts";
import { INSTALLATION } from "./paths.ts";

export interface Tally {
  passed: number;
  failed: number;
  ignored: number;
}

/** A file in which some tests did not run, and why, in the words of lib/support/testdata/needs.ts. */
export interface Skip {
  file: string;
  ignored: number;
  reason: string;
}

/** The test files at or below `paths`. */
export function findTests(paths: readonly string[]): string[] {
  const below = (path: string): string[] => {
    const info = statSync(path, { throwIfNoEntry: false });
    if (!info) throw new InputError(`There is no ${path}. Name a test file, or a folder such as lib/data.`);
    if (!info.isDirectory()) return path.endsWith("_test.ts") ? [resolve(path)] : [];
    return readdirSync(path).filter((name) => !/^(\.|node_modules$|results$)/.test(name)).sort()
      .flatMap((name) => below(join(path, name)));
  };
  return [...new Set(paths.flatMap(below))];
}

/** A file's counts, from the last line of `deno test`. A process that fails without saying so is one failure. */
export function tallyOf(output: string, success: boolean): Tally {
  const summary = stripVTControlCharacters(output).match(/^(ok|FAILED) \| .*$/gm)?.at(-1) ?? "";
  const count = (word: string): number => Number(summary.match(new RegExp(`(\\d+) ${word}`))?.[1] ?? 0);
  const failed = Math.max(count("failed"), success && summary ? 0 : 1);
  return { passed: count("passed"), failed, ignored: count("ignored") };
}

export function describeTally({ passed, failed, ignored }: Tally): string {
  return `${passed} passed, ${failed} failed${ignored > 0 ? `, ${ignored} ignored` : ""}`;
}

function reasonIn(output: string): string {
  const wants = new Set(output.match(/(?<=^Skipped for want of ).*/gm));
  return wants.size > 0 ? `for want of ${[...wants].join(" Or of ")}` : "by their own choice.";
}

export function describeSkips(skips: readonly Skip[]): string[] {
  return [...Map.groupBy(skips, ({ reason }) => reason)].flatMap(([reason, group]) => [
    "",
    `${counted(group.reduce((sum, { ignored }) => sum + ignored, 0), "test")} did not run, ${reason}`,
    ...group.map(({ file }) => `  ${file}`),
  ]).concat(skips.length > 0 ? [""] : []);
}

async function runFile(file: string, filter: string | undefined): Promise<Tally & Skip> {
  const start = performance.now();
  const { stdout, stderr, success, signal } = await new Deno.Command(Deno.execPath(), {
    args: ["test", "--allow-all", "--no-check", ...filter ? [`--filter=${filter}`] : [], file],
    cwd: INSTALLATION,
    env: { NO_COLOR: "1" },
    stdin: "null",
  }).output();
  const [out, errors] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  const tally = tallyOf(out, success);
  const time = duration((performance.now() - start) / 1000);
  print(
    `${tally.failed ? "FAILED" : "ok    "}  ${relative(INSTALLATION, file)}  (${
      describeTally(tally)
    }; ${time})`,
  );
  if (tally.failed) print(stripVTControlCharacters(`${out}${errors}${signal ? `Ended by ${signal}.` : ""}`));
  return { ...tally, file: relative(INSTALLATION, file), reason: reasonIn(out) };
}

export async function runTests(
  files: readonly string[],
  jobs: number,
  filter?: string,
): Promise<{ total: Tally; skips: Skip[] }> {
  const total: Tally = { passed: 0, failed: 0, ignored: 0 };
  const skips: Skip[] = [];
  const queue = files.values();
  await Promise.all(Array.from({ length: jobs }, async () => {
    for (const file of queue) {
      const tally = await runFile(file, filter);
      for (const key of ["passed", "failed", "ignored"] as const) total[key] += tally[key];
      if (tally.ignored > 0) skips.push(tally);
    }
  }));
  return { total, skips };
}
