import assert from "node:assert/strict";
import { writeAtomically } from "./files.ts";
import { writeOwnFiles } from "./own_files.ts";
import { scratchFolder } from "./testdata/scratch.ts";

Deno.test("a write removes the drafts of killed writers, and not that of a living one", async () => {
  using folder = scratchFolder();
  Deno.writeTextFileSync(folder.path("report.html.0123abcd.partial"), "half");
  Deno.writeTextFileSync(folder.path("notes.partial"), "the user's");
  await writeAtomically(
    folder.path("slow"),
    async function* () {
      yield new Uint8Array([1]);
      await writeAtomically(folder.path("quick"), "whole");
      yield new Uint8Array([2]);
    }(),
  );
  assert.deepEqual(folder.names(), ["notes.partial", "quick", "slow"]);
  assert.deepEqual([...Deno.readFileSync(folder.path("slow"))], [1, 2]);
});

Deno.test("only a file that the kit wrote, and that is as it left it, is replaced", async () => {
  using folder = scratchFolder();
  const read = (name) => Deno.readTextFileSync(folder.path(name));
  await writeOwnFiles(folder.path(), { "a": "1\n", "plots/b": "1" });
  Deno.writeTextFileSync(folder.path("a"), "1\r\n");
  Deno.writeTextFileSync(folder.path("plots/b.0123abcd.partial"), "half");
  await writeOwnFiles(folder.path(), { a: "2" });
  assert.deepEqual([...Deno.readDirSync(folder.path("plots"))].map(({ name }) => name), ["b"]);

  Deno.writeTextFileSync(folder.path("c"), "the user's");
  await assert.rejects(writeOwnFiles(folder.path(), { a: "3", c: "3" }), /did not write .*c,/);
  Deno.writeTextFileSync(folder.path("plots/b"), "edited");
  await assert.rejects(writeOwnFiles(folder.path(), { "a": "3", "plots/b": "3" }), /did not write .*b,/);
  assert.deepEqual(["a", "plots/b", "c"].map(read), ["2", "edited", "the user's"]);
});
