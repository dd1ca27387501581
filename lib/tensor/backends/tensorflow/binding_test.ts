import assert from "node:assert/strict";
import process from "node:process";
import { buildBinding } from "./binding.ts";
import { ignoreUnless } from "../../../support/testdata/needs.ts";
import { real } from "../../setup/testdata/machine.ts";

Deno.test(
  "at the 32-bit limit, tensor ids start again and step over live ones",
  { ignore: ignoreUnless(real, "tensorflow") },
  async () => {
    const last = 2 ** 31 - 1;
    const addon = { exports: {} };
    Deno.env.set("TF_CPP_MIN_LOG_LEVEL", "2");
    process.dlopen(addon, await buildBinding(real.library, {}, last - 3));
    const { createTensor, deleteTensor, tensorDataSync, TF_FLOAT } = addon.exports;
    const create = (value) => createTensor([1], TF_FLOAT, Float32Array.of(value));

    const ids = [10, 20, 30, 40].map(create);
    assert.deepEqual(ids, [last - 3, last - 2, last - 1, last]);
    deleteTensor(ids[2]);
    for (let lap = 0; lap < 3; lap++) {
      assert.equal(create(lap), ids[2]);
      assert.deepEqual(ids.map((id) => tensorDataSync(id)[0]), [10, 20, lap, 40]);
      deleteTensor(ids[2]);
    }
  },
);
