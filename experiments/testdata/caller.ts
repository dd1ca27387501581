// A user at a shell, in an empty folder of their own.
import assert from "node:assert/strict";
import { join } from "node:path";
import { INSTALLATION } from "../cli/paths.ts";

export class Caller {
  folder = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "scr caller " }));

  path(name) {
    return join(this.folder, name);
  }

  /** `prefix` is a program that runs the command, and `task` goes through `deno task`. */
  spawn(args, { env = {}, prefix = [], task = false } = {}) {
    const start = task
      ? ["task", "--quiet", "--config", join(INSTALLATION, "deno.json")]
      : ["run", "--allow-all", join(INSTALLATION, "experiments", "scr.ts")];
    const [program, ...rest] = [...prefix, Deno.execPath(), ...start, ...args];
    const { INIT_CWD: _, SCR_PRESET: __, ...inherited } = Deno.env.toObject();
    return new Deno.Command(program, {
      args: rest,
      cwd: this.folder,
      clearEnv: true,
      env: { ...inherited, NO_COLOR: "1", SCR_THREADS: "1", SCR_INSTALLER: "off", ...env },
      stdin: "null",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  }

  async run(args, options) {
    const { code, stdout, stderr } = await this.spawn(args, options).output();
    return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
  }

  /** The command must succeed, and print one JSON value and nothing else. */
  async json(args, options) {
    const { code, stdout, stderr } = await this.run([...args, "--json"], options);
    assert.equal(code, 0, stderr);
    return JSON.parse(stdout);
  }

  /** The command must exit 2 with such a message, no stack trace and no result. */
  async refused(args, message, options) {
    const { code, stdout, stderr } = await this.run(args, options);
    assert.deepEqual([code, stdout], [2, ""], stderr);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /^\s+at /m);
  }

  [Symbol.dispose]() {
    Deno.removeSync(this.folder, { recursive: true });
  }
}

/** A CSV file of `count` sums and differences. */
export function problemFile(count, header = "question,equation", first = 0) {
  const rows = Array.from({ length: count }, (_, i) => {
    const [a, b] = [50 + first + i, 2 + i % 9];
    return i % 2
      ? `Noor has ${a} stamps and gives away ${b}. How many are left?,${a}-${b}`
      : `Noor has ${a} stamps and finds ${b} more. How many has she now?,${a}+${b}`;
  });
  return [header, ...rows, ""].join("\n");
}
