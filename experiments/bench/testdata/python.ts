/** A Python with torch and transformers, for the tests that compare the kit with them. */
import { findConda } from "../../../lib/tensor/setup/conda.ts";
import { condaBuild } from "../sides.ts";

const named = Deno.env.get("SCR_TEST_PYTHON");

/** Whether `testPython` can give one. Tests that need it are ignored otherwise. */
export const hasPython: boolean = Boolean(named || findConda());

/** `SCR_TEST_PYTHON`, or else conda-forge's, which is installed into the kit's cache on first use. */
export async function testPython(): Promise<string> {
  return named || (await condaBuild("OpenBLAS")).python;
}
