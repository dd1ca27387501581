import assert from "node:assert/strict";
import { ARMS } from "../arms.ts";
import { PRESET_NAMES } from "../config.ts";
import { resolveConfig } from "../settings.ts";
import { baselinesIn } from "./choose.ts";
import { BASELINES } from "./table.ts";

const assertHas = (config, expected, what) =>
  assert.deepEqual(
    Object.fromEntries(Object.keys(expected).map((key) => [key, config[key]])),
    expected,
    what,
  );

const page = await Deno.readTextFile(new URL("../../../docs/baselines.md", import.meta.url));

Deno.test("each baseline is the parts that docs/baselines.md says, at the preset's size and under every arm", () => {
  const rows = [...page.matchAll(/^\| \[.*?\|(.*?)\|(.*?)\|(.*?)\|/gm)].map((row) =>
    row.slice(1).map((cell) => cell.replace(/[ `]/g, ""))
  );
  assert.deepEqual(rows.map(([name]) => name), BASELINES.map(({ name }) => name));
  assert.equal(rows.length, 13);
  for (const [baseline, blocks, decoder] of rows) {
    const others = { ranker: baseline === "generate-rank", normaliseEquations: baseline === "math-en" };
    for (const arm of Object.keys(ARMS)) {
      const config = resolveConfig({ preset: "tiny", arm, baseline });
      assert.deepEqual(
        config,
        resolveConfig({ preset: "tiny", arm, blocks: blocks || null, decoder: decoder || "tree", ...others }),
      );
      assertHas(config, { hiddenSize: 64, epochs: 4, ...ARMS[arm] }, baseline);
    }
  }
});

Deno.test("a baseline's parts replace those of any preset, and those of a stored config", () => {
  for (const { name: baseline } of BASELINES) {
    for (const preset of PRESET_NAMES) {
      const stored = resolveConfig({ preset, beamWidth: 5 });
      for (const config of [resolveConfig({ preset, baseline }), resolveConfig({ ...stored, baseline })]) {
        assert.deepEqual(
          baselinesIn(config).map(({ name }) => name),
          baseline === "gts" ? [] : [baseline],
          preset,
        );
        assert.equal(config.hiddenSize, stored.hiddenSize);
      }
    }
  }
});

Deno.test("the published recipes have the published sizes and schedules, and settings beside them win", () => {
  // deno-fmt-ignore
  const gts = {
    embeddingSize: 128, hiddenSize: 512, layers: 2, dropout: 0.5, batchSize: 64, optimizer: "adam", learningRate: 1e-3,
    schedule: "halving", epochs: 80, weightDecay: 1e-5, beamWidth: 5, ...ARMS.plain,
  };
  // deno-fmt-ignore
  const published = {
    gts, graph2tree: { ...gts, encoder: "graph" }, "tsn-md": gts, "multi-ed": gts, "ka-s2t": gts,
    "tree-decoder": { ...gts, dropout: 0, encoderDropout: 0 },
    "ns-solver": { ...gts, batchSize: 32, epochs: 160 },
    nums2t: { ...gts, embeddingSize: 300, epochs: 160, beamWidth: 3 },
    ape: { tokens: "characters", embeddingSize: 300, hiddenSize: 300, batchSize: 64, dropout: 0.3, clipNorm: 5, beamWidth: 5 },
    "stack-decoder": {
      tokens: "characters", embeddingSize: 300, hiddenSize: 256, layers: 1, learningRate: 1e-3, batchSize: 32, epochs: 30,
      dropout: 0.1, beamWidth: 1,
    },
    "math-en": resolveConfig({ preset: "math-en" }),
    deductive: resolveConfig({ preset: "deductive" }),
  };
  for (const [baseline, expected] of Object.entries(published)) {
    const config = resolveConfig({ baseline, publishedRecipe: true });
    assertHas(config, expected, baseline);
    assert.deepEqual(baselinesIn(config), baselinesIn(resolveConfig({ baseline })));
    assert.deepEqual(resolveConfig({ baseline, publishedRecipe: true, epochs: 3, arm: "scr" }), {
      ...config,
      epochs: 3,
      ...ARMS.scr,
    });
  }
});

Deno.test("what contradicts a baseline or its recipe is refused", () => {
  for (
    const [settings, message] of [
      [{ baseline: "tsnmd" }, /Did you mean "tsn-md"/],
      [{ baseline: "ape", decoder: "tree" }, /Ape has decoder "copying"/],
      [{ baseline: "nums2t", blocks: "digits" }, /NumS2T has blocks "knowledge\+digits"/],
      [{ publishedRecipe: true }, /Name the baseline too/],
      [{ baseline: "ape", publishedRecipe: true, preset: "tiny" }, /each set the sizes/],
      [{ baseline: "generate-rank", publishedRecipe: true }, /cannot run the published recipe/],
    ]
  ) assert.throws(() => resolveConfig(settings), { name: "InputError", message });
});

Deno.test("docs/baselines.md lists each baseline's departures, and no others", () => {
  for (const { title, departures } of BASELINES) {
    const section = page.split(/^## /m).find((section) => section.startsWith(`${title}\n`));
    const listed = section.split("\nDepartures:\n")[1].split(/^- /m).slice(1);
    assert.deepEqual(listed.map((item) => item.replace(/\s+/g, " ").trim()), departures);
  }
});
