// Starts the backend in a process of its own, and prints what happened.
import * as tf from "@tensorflow/tfjs";
import { startBackend } from "../../backend.ts";

const statuses = [];
try {
  const backend = await startBackend({ onStatus: (message) => statuses.push(message) });
  const product = await tf.matMul([[1, 2]], [[3], [4]]).data();
  const xlaFlags = Deno.env.get("XLA_FLAGS");
  console.log(JSON.stringify({ ...backend, statuses, xlaFlags, active: tf.getBackend(), product: product[0] }));
} catch (error) {
  console.log(JSON.stringify({ error: error.name, message: error.message }));
}
