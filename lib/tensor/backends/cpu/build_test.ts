import assert from "node:assert/strict";
import { buildKernels, SOURCE_FOLDER } from "./build.ts";
import { ignoreUnless } from "../../../support/testdata/needs.ts";
import { findCompiler } from "../../setup/compiler.ts";

Deno.test(
  "the kernels are built again when, and only when, a source changes",
  { ignore: ignoreUnless(findCompiler(), "kernels") },
  async () => {
    const folder = await Deno.makeTempDir();
    const cache = Deno.env.get("SCR_CACHE") ?? "";
    Deno.env.set("SCR_CACHE", `${folder}/a cache, with spaces`);
    let builds = 0;
    async function answerWith(header) {
      await Deno.writeTextFile(`${folder}/answer.h`, header);
      const path = await buildKernels(findCompiler, { onStatus: () => builds++ }, folder);
      const library = Deno.dlopen(path, { answer: { parameters: [], result: "i32" } });
      const answer = library.symbols.answer();
      library.close();
      return [answer, builds];
    }
    try {
      await Deno.copyFile(`${SOURCE_FOLDER}host.h`, `${folder}/host.h`);
      await Deno.writeTextFile(
        `${folder}/a.cc`,
        '#include "host.h"\n#include "answer.h"\nEXPORT int answer() { return N; }',
      );
      assert.deepEqual(await answerWith("const int N = 1;"), [1, 1]);
      assert.deepEqual(await answerWith("const int N = 1;"), [1, 1]);
      assert.deepEqual(await answerWith("const int N = 2;"), [2, 2]);
      await assert.rejects(answerWith("not C++"), { name: "SetupError", message: /answer\.h.*error/ });
    } finally {
      Deno.env.set("SCR_CACHE", cache);
      await Deno.remove(folder, { recursive: true });
    }
  },
);
