import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Random } from "../lib/support/random.ts";
import { openSafetensors } from "../lib/tensor/files/safetensors.ts";
import { ignoreUnless } from "../lib/support/testdata/needs.ts";
import { Caller } from "./testdata/caller.ts";

const SETTINGS = { preset: "smoke", epochs: 12, evalLimit: 2 };
const TRAIN = ["train", "--preset", "smoke", "--epochs", "12", "--eval-limit", "2", "--out", "my run"];
const KILLS = 4;
const posixOnly = { ignore: ignoreUnless(Deno.build.os !== "windows", "signals") };

const digest = (data) => createHash("sha256").update(data).digest("hex");

/** All of a finished run but its times. */
async function resultIn(folder) {
  const read = (name) => readFileSync(`${folder}/${name}`, "utf8");
  using file = await openSafetensors(`${folder}/checkpoint.safetensors`);
  const weights = {};
  for (const name of file.shapes.keys()) {
    if (name.includes("/")) weights[name] = digest((await file.read(name)).data);
  }
  assert.ok(Object.keys(weights).length > 20);
  return {
    files: readdirSync(folder).sort(),
    weights,
    predictions: digest(read("predictions.csv")),
    scores: JSON.parse(read("record.json")).scores,
    history: JSON.parse(read("history.json")).epochs.map((epoch) => JSON.stringify({ ...epoch, seconds: 0 })),
  };
}

let undisturbed;

/** Runs the command to its end, and compares the result with that of a run that nothing disturbed. */
async function assertFinishesAlike(caller) {
  if (!undisturbed) {
    using calm = new Caller();
    undisturbed = await resultIn((await calm.json(TRAIN)).folder);
  }
  assert.deepEqual(await resultIn((await caller.json(TRAIN)).folder), undisturbed);
}

/** Sends `signal` as soon as an epoch ends. */
async function stop(caller, signal, { flags = [], ...options } = {}) {
  const child = caller.spawn([...TRAIN, ...flags], options);
  let [said, isSent] = ["", false];
  for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
    said += text;
    if (isSent || !/validation|epochs done/.test(said)) continue;
    child.kill(signal);
    isSent = true;
  }
  await child.stdout.cancel();
  return { code: (await child.status).code, said };
}

Deno.test("Ctrl-C and SIGTERM save, and the command that they print resumes", posixOnly, async () => {
  using caller = new Caller();
  const first = await stop(caller, "SIGINT");
  assert.equal(first.code, 130, first.said);
  assert.match(
    first.said,
    /saved in my run.\nTo resume: scr train --preset smoke .* --out 'my run'\n$/,
  );

  const second = await stop(caller, "SIGTERM", { task: true });
  assert.equal(second.code, 143, second.said);
  // The message repeats the way in which the tests were started.
  const npx = Deno.env.get("npm_command") === "exec" ? "npx " : "";
  assert.match(
    second.said,
    new RegExp(`Resuming after batch [1-9].*To resume: ${npx}deno task --config .+ train `, "s"),
  );
  await assertFinishesAlike(caller);
});

Deno.test("kill -9 at random moments loses nothing", posixOnly, async () => {
  using caller = new Caller();
  const random = new Random("kills", KILLS);
  const script = fileURLToPath(new URL("testdata/save_always.ts", import.meta.url));
  for (let kill = 0; kill < KILLS; kill++) {
    const child = new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", script, caller.path("my run"), JSON.stringify(SETTINGS)],
      env: { SCR_THREADS: "1", SCR_INSTALLER: "off" },
      stdout: "piped",
    }).spawn();
    const reader = child.stdout.getReader();
    await reader.read();
    await sleep(random.integer(0, 25));
    child.kill("SIGKILL");
    assert.equal((await child.status).signal, "SIGKILL");
    await reader.cancel();
  }
  await assertFinishesAlike(caller);
});

Deno.test("Ctrl-C saves a teacher that is still in training", posixOnly, async () => {
  using caller = new Caller();
  const { code, said } = await stop(caller, "SIGINT", { flags: ["--baseline", "tsn-md"] });
  assert.equal(code, 130, said);
  assert.match(said, /saved in my run/);
  assert.ok(existsSync(caller.path("my run/teacher/checkpoint.safetensors")));
});

Deno.test("when nothing more can be written, the last checkpoint stays whole", posixOnly, async () => {
  using caller = new Caller();
  await stop(caller, "SIGINT");
  const checkpoint = caller.path("my run/checkpoint.safetensors");
  const before = readFileSync(checkpoint);
  const full = { prefix: ["sh", "-c", `trap '' XFSZ; ulimit -f 40; exec "$@"`, "sh"] };
  await caller.refused(TRAIN, /Could not write .*checkpoint.*Free some space/, full);
  assert.ok(before.equals(readFileSync(checkpoint)));
  await assertFinishesAlike(caller);
});

Deno.test(
  "another config's folder and a damaged checkpoint are refused, and left alone",
  posixOnly,
  async () => {
    using caller = new Caller();
    await stop(caller, "SIGINT");
    await caller.refused([...TRAIN, "--seed", "2"], /other settings: seed is 1 there and 2 here/);

    const checkpoint = caller.path("my run/checkpoint.safetensors");
    const damaged = readFileSync(checkpoint).subarray(0, -100);
    await Deno.writeFile(checkpoint, damaged);
    await caller.refused(TRAIN, /checkpoint\.safetensors/);
    await caller.refused(
      ["solve", "--run", "my run", "What is the sum of 1 and 2?"],
      /checkpoint\.safetensors/,
    );
    assert.ok(damaged.equals(readFileSync(checkpoint)) && !existsSync(caller.path("my run/record.json")));
  },
);
