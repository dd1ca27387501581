// The hub's documented behaviour, against a server on this machine.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { writeAtomically } from "../../../support/files.ts";
import { serveLoopback } from "../../../support/testdata/loopback.ts";
import { scratchFolder } from "../../../support/testdata/scratch.ts";
import { Repository } from "./hub.ts";

const [OLD, NEW] = ["0a", "0b"].map((pair) => pair.repeat(20));
const VARIABLES = [
  "HF_TOKEN",
  "HUGGING_FACE_HUB_TOKEN",
  "HF_TOKEN_PATH",
  "HF_HUB_CACHE",
  "HF_HUB_OFFLINE",
  "HF_HUB_DISABLE_IMPLICIT_TOKEN",
];

/** A hub whose files hold their own names and commits, and a home for Hugging Face's tools. */
function machine() {
  const folder = scratchFolder();
  const state = { refs: { main: OLD, "refs/pr/1": NEW }, missing: {} };
  const server = serveLoopback((path) => {
    const [revision, file] = path.split("/").slice(4).map(decodeURIComponent);
    const commit = state.refs[revision] ?? ([OLD, NEW].includes(revision) ? revision : null);
    const code = commit ? state.missing[file] : "RevisionNotFound";
    if (code !== undefined) {
      return new Response(null, { status: 404, headers: code ? { "x-error-code": code } : {} });
    }
    const text = `${file} at ${commit}`;
    return new Response(text, {
      headers: { etag: createHash("sha256").update(text).digest("hex"), "x-repo-commit": commit },
    });
  });
  const before = Deno.env.toObject();
  for (const name of VARIABLES) Deno.env.delete(name);
  Deno.env.set("HF_HOME", folder.path("home"));
  const open = (name = "lab/model") =>
    new Repository(name, { endpoint: server.url, cache: folder.path("kit"), pauseSeconds: 0 });
  return {
    ...state,
    folder,
    server,
    open,
    async read(file, name) {
      const path = await open(name).pathOf(file);
      return path && await Deno.readTextFile(path);
    },
    async [Symbol.asyncDispose]() {
      for (const name of [...VARIABLES, "HF_HOME"]) {
        name in before ? Deno.env.set(name, before[name]) : Deno.env.delete(name);
      }
      await server[Symbol.asyncDispose]();
      folder[Symbol.dispose]();
    },
  };
}

Deno.test("only the hub's own word that a file is absent is remembered", async () => {
  await using hub = machine();
  Object.assign(hub.missing, {
    "sure.json": "EntryNotFound",
    "unsure.json": "",
    "repo.json": "RepoNotFound",
  });
  assert.deepEqual([await hub.read("sure.json"), await hub.read("unsure.json")], [null, null]);
  await assert.rejects(hub.read("repo.json"), /status 404/);
  for (const file of Object.keys(hub.missing)) delete hub.missing[file];
  assert.deepEqual([await hub.read("sure.json"), await hub.read("unsure.json")], [
    null,
    `unsure.json at ${OLD}`,
  ]);
});

Deno.test("a revision is chosen by name, stays as it was first seen, and can be refreshed", async () => {
  await using hub = machine();
  assert.equal(await hub.read("config.json"), `config.json at ${OLD}`);
  assert.equal(await hub.read("config.json", "lab/model@refs/pr/1"), `config.json at ${NEW}`);
  assert.equal(await hub.read("config.json", `lab/model@${NEW}`), `config.json at ${NEW}`);
  await assert.rejects(hub.read("config.json", "lab/model@v9"), /no such revision/);

  hub.refs.main = NEW;
  assert.equal(await hub.read("tokenizer.json"), `tokenizer.json at ${OLD}`);
  await hub.open().refresh();
  assert.deepEqual([await hub.read("config.json"), await hub.read("tokenizer.json")], [
    `config.json at ${NEW}`,
    `tokenizer.json at ${NEW}`,
  ]);
});

Deno.test("the token comes from the file that logging in writes, unless a variable has one or forbids it", async () => {
  await using hub = machine();
  await writeAtomically(hub.folder.path("home", "token"), "hf_file\n");
  const sent = async (file) => (await hub.read(file), hub.server.requests.at(-1).authorization);
  assert.equal(await sent("a.json"), "Bearer hf_file");
  Deno.env.set("HF_TOKEN", "hf_variable");
  assert.equal(await sent("b.json"), "Bearer hf_variable");
  Deno.env.set("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1");
  assert.equal(await sent("c.json"), null);
});

Deno.test("Python's cache is read, and offline nothing is asked of the hub", async () => {
  await using hub = machine();
  const python = (...parts) => hub.folder.path("home", "hub", "models--lab--model", ...parts);
  await writeAtomically(python("refs", "main"), NEW);
  await writeAtomically(python("snapshots", NEW, "config.json"), "Python's copy");
  assert.equal(await hub.read("config.json"), "Python's copy");
  Deno.env.set("HF_HUB_OFFLINE", "1");
  assert.equal(await hub.read("tokenizer.json"), null);
  await assert.rejects(hub.read("config.json", "lab/other"), /HF_HUB_OFFLINE is set/);
  assert.deepEqual(hub.server.requests, []);
});
