/** The backend that needs no set-up. */
import * as tf from "@tensorflow/tfjs";
import "@tensorflow/tfjs-backend-wasm";
import { SetupError } from "../../../support/errors.ts";

export async function loadWasm(): Promise<void> {
  if (!await tf.setBackend("wasm")) throw new SetupError("The WebAssembly backend could not be started.");
}
