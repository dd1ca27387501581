import assert from "node:assert/strict";
import { Command } from "commander";
import { resolveConfig } from "../../lib/config/settings.ts";
import { settingsFrom, withSettingFlags } from "./settings.ts";

function parse(...args) {
  return settingsFrom(withSettingFlags(new Command()).exitOverride().parse(args, { from: "user" }).opts());
}

Deno.test("flags become settings, and --set takes JSON or text", async () => {
  assert.deepEqual(await parse(), {});
  const set = ["dropout=.3", "limit=null", "holdOutValidation=false", "schedule=step"].flatMap((
    x,
  ) => ["--set", x]);
  assert.deepEqual(await parse("--pruning-rate", "0.3", "--alpha", "5e-4", "--id-column", "no", ...set), {
    pruningRate: 0.3,
    alpha: 0.0005,
    columns: { id: "no" },
    dropout: 0.3,
    limit: null,
    holdOutValidation: false,
    schedule: "step",
  });
});

Deno.test("flags win over a run's config.json, and --arm over its three settings", async () => {
  const file = await Deno.makeTempFile();
  const stored = resolveConfig({ preset: "tiny", seed: 7, columns: { text: "story" } });
  await Deno.writeTextFile(file, JSON.stringify(stored));
  const flags = ["--config", file, "--epochs", "3", "--arm", "plain", "--answer-column", "total"];
  assert.deepEqual(resolveConfig(await parse(...flags)), {
    ...stored,
    epochs: 3,
    variant: "single",
    alpha: 0,
    pruningRate: 0,
    columns: { text: "story", answer: "total" },
  });
  await Deno.remove(file);
});
