import assert from "node:assert/strict";
import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";

const LIB = dirname(fileURLToPath(import.meta.url));
const LAYERS = [
  "support",
  "expression",
  "data",
  "tensor",
  "model",
  "config",
  "method",
  "store",
  "solving",
  "training",
  "study",
  "report",
];

/** Each source file in a folder of lib/, without its comments. */
const SOURCES = readdirSync(LIB, { recursive: true })
  .filter((file) => file.endsWith(".ts") && file.includes(sep) && !/_test\.ts$|testdata/.test(file))
  .map((file) => ({
    file,
    layer: file.split(sep)[0],
    code: readFileSync(join(LIB, file), "utf8").replace(/^\s*(\/\/|\/?\*).*$/gm, ""),
  }));

const IMPORTS = SOURCES.flatMap(({ file, layer, code }) =>
  [...code.matchAll(/\b(?:from|import)\s*\(?\s*"([^"]+)"/g)].map(([, specifier]) => ({
    file,
    layer,
    specifier,
  }))
);

Deno.test("a folder of lib/ imports only from those before it, and from data/", () => {
  assert.deepEqual(SOURCES.filter(({ layer }) => !LAYERS.includes(layer)).map(({ file }) => file), []);
  const local = IMPORTS.filter(({ specifier }) => specifier.startsWith("."));
  assert.ok(local.length > 100);
  const upward = local.filter(({ file, layer, specifier }) => {
    const target = relative(LIB, resolve(LIB, dirname(file), specifier));
    if (target.startsWith("..")) return !/^\.\..(data.|deno\.json$)/.test(target);
    return !LAYERS.slice(0, LAYERS.indexOf(layer) + 1).includes(target.split(sep)[0]);
  });
  assert.deepEqual(upward, []);
});

Deno.test("the method knows no particular encoder or decoder", () => {
  const method = SOURCES.filter(({ layer }) => layer === "method");
  const particular = /(en|de)coders\/(?!(en|de)coder\.ts)|"(en|de)coder\.|modelType|model\.(en|de)coder/;
  assert.deepEqual(method.filter(({ code }) => particular.test(code)).map(({ file }) => file), []);
});

Deno.test("only the table of variants says what the variant `released` does", () => {
  const working = SOURCES.filter(({ layer }) =>
    ["model", "method", "store", "solving", "training"].includes(layer)
  );
  const naming = working.filter(({ code }) => /\breleased\b/.test(code)).map(({ file }) => file);
  assert.deepEqual(naming, [join("method", "variants.ts")]);
});

Deno.test("the folders before tensor/ use no tensors", () => {
  const early = IMPORTS.filter(({ layer }) => LAYERS.indexOf(layer) < LAYERS.indexOf("tensor"));
  assert.deepEqual(early.filter(({ specifier }) => specifier.includes("@tensorflow")), []);
});

Deno.test("there is one copy of TensorFlow.js, which danfo and the binding share with the kit", () => {
  const locked = Object.keys(JSON.parse(readFileSync(join(LIB, "../deno.lock"), "utf8")).npm);
  assert.equal(locked.filter((name) => name.startsWith("@tensorflow/tfjs-core@")).length, 1);

  const from = (user, name) => realpathSync(createRequire(import.meta.resolve(user)).resolve(name));
  const ours = realpathSync(fileURLToPath(import.meta.resolve("@tensorflow/tfjs")));
  assert.equal(from("danfojs-node", "@tensorflow/tfjs"), ours);
  assert.equal(from("@tensorflow/tfjs-node-gpu", "@tensorflow/tfjs"), ours);
  const core = "@tensorflow/tfjs-core";
  assert.equal(from("@tensorflow/tfjs-backend-wasm", core), from("@tensorflow/tfjs", core));
});
