// A model with adapters, whose encoder is on a hub on this machine.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { loadProblems } from "../../lib/data/datasets.ts";
import { writeMiniatureEncoder } from "../../lib/model/encoders/pretrained/miniature.ts";
import { exportModel } from "../../lib/solving/export_model.ts";
import { loadSolver } from "../../lib/solving/solver.ts";
import { serveLoopback } from "../../lib/support/testdata/loopback.ts";
import { withVariables } from "../../lib/support/testdata/variables.ts";
import { startBackend } from "../../lib/tensor/backend.ts";
import { scratch } from "../../lib/training/testdata/runs.ts";
import { train } from "../../lib/training/train.ts";
import { hasEncoder } from "./encoder.ts";

const PROBLEM = "Noor has 9 stamps and finds 4 more. How many has she now?";

async function answersOf(run) {
  using solver = await loadSolver(run);
  return await solver.solve(PROBLEM);
}

Deno.test("a shipped model and its encoder", async (t) => {
  await startBackend();
  using dir = scratch();
  await writeMiniatureEncoder(
    dir.at("base"),
    (await loadProblems("bundled")).slice(0, 2000).map(({ text }) => text),
  );
  let isUp = true;
  await using hub = serveLoopback((path) => {
    const file = dir.at("base", path.split("/").at(-1));
    if (!isUp) return new Response(null, { status: 503 });
    if (!existsSync(file)) {
      return new Response(null, { status: 404, headers: { "x-error-code": "EntryNotFound" } });
    }
    const bytes = Deno.readFileSync(file), etag = createHash("sha256").update(bytes).digest("hex");
    return new Response(bytes, { headers: { etag, "x-repo-commit": "a".repeat(40) } });
  });
  const machine = (name) =>
    withVariables({
      HF_ENDPOINT: hub.url,
      HF_HUB_OFFLINE: "0",
      HF_HOME: dir.at("home"),
      SCR_CACHE: dir.at(name),
    });
  using _author = machine("author");
  const settings = { preset: "smoke", limit: 16, evalLimit: 2, encoder: "lab/base", adapterRank: 2 };
  const run = await train(settings, { out: dir.at("run") });
  const expected = await answersOf(run);
  const model = dir.at("model");
  await exportModel(run, model, { network: "both", float16: true });

  await t.step("the export keeps both networks, and never replaces its run", async () => {
    const found = await answersOf(model);
    assert.notEqual(expected.source.probability, expected.subnetwork.probability);
    for (const network of ["source", "subnetwork"]) {
      assert.equal(found[network].expression, expected[network].expression);
      assert.ok(Math.abs(found[network].probability / expected[network].probability - 1) < 0.005);
    }
    await assert.rejects(exportModel(run, run.folder, { network: "both" }), /holds something else/);
    await assert.rejects(exportModel(model, model, { network: "both" }), /holds something else/);
  });

  using _user = machine("user");
  await t.step("a hub that is down is asked once, and costs one line", async () => {
    const lines = [], { error } = console, before = hub.requests.length;
    [isUp, console.error] = [false, (_, line) => lines.push(line)];
    assert.equal(await hasEncoder(model).finally(() => console.error = error), false);
    assert.match(lines.join("\n"), /^Using the small model.*lab\/base.*status 503\.$/);
    assert.equal(hub.requests.length, before + 1);
  });

  await t.step("the encoder is fetched once", async () => {
    isUp = true;
    assert.equal(await hasEncoder(model), true);
    const before = hub.requests.length;
    assert.equal(await hasEncoder(model), true);
    assert.deepEqual(await answersOf(model), await answersOf(model));
    assert.equal(hub.requests.length, before);
  });

  await t.step("weights that change in the cache after they were checked are refused", async () => {
    const path = dir.at("user", "encoders", "lab--base", "model.safetensors"),
      bytes = Deno.readFileSync(path);
    Deno.writeFileSync(path, bytes.fill(0, bytes.length - 4096));
    await assert.rejects(answersOf(model), /weights now under that name are different/);
  });
});
