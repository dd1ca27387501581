/** danfo takes a second to load, so only modules that are themselves imported on demand import this one. */
import process from "node:process";

// One of danfo's dependencies uses a deprecated module of Node's, about which our users can do nothing.
const { noDeprecation } = process;
process.noDeprecation = true;
const danfo = await import("danfojs-node").finally(() => process.noDeprecation = noDeprecation);

export const DataFrame = danfo.DataFrame;
