/** The binding between TensorFlow.js and libtensorflow, compiled from tfjs-node-gpu's own sources. */
import { join } from "node:path";
import { messageOf, SetupError } from "../../../support/errors.ts";
import { readSources, type Sources } from "../../setup/compiler.ts";
import { compile } from "./compile.ts";
import type { Library } from "./library.ts";
import { PACKAGE_VERSION, packageFolder } from "./package.ts";
import type { Reporter } from "../../setup/reporter.ts";
import { buildOnce, keyOf } from "../../setup/store.ts";
import { runTool } from "../../setup/tools.ts";

const FLAGS = ["-std=c++17", "-O2", "-fPIC", "-shared", "-w", "-DNODE_GYP_MODULE_NAME=tfjs_binding"];
const OUTPUT = "tfjs_binding.node";

/**
 * The package numbers tensors with a 32-bit counter, which a paper-length run can exhaust. With this body
 * the counter starts again and steps over the tensors that are still alive, such as the weights.
 */
const INSERT_HANDLE = `
  for (;;) {
    const int32_t id = next_tensor_id_;
    next_tensor_id_ = id == INT32_MAX ? FIRST_ID : id + 1;
    if (tfe_handle_map_.emplace(id, tfe_handle).second) return id;
  }
`;

function patched(sources: Sources): Sources {
  const body = /(?<=::InsertHandle\(TFE_TensorHandle \*tfe_handle\) \{)[^{}]*(?=\})/;
  const original = sources["tfjs_backend.cc"];
  if (!body.test(original)) {
    throw new SetupError(
      `The binding of tfjs-node-gpu ${PACKAGE_VERSION} is not the one that the kit knows.`,
    );
  }
  const text = original.replace(body, INSERT_HANDLE).replace(
    "next_tensor_id_(0)",
    "next_tensor_id_(FIRST_ID)",
  );
  return { ...sources, "tfjs_backend.cc": text };
}

/** Loads a binding in another process, where a library that is wrong for this machine can crash safely. */
export async function checkLoads(binding: string): Promise<void> {
  const program = "process.dlopen({ exports: {} }, Deno.args[0])";
  try {
    await runTool(Deno.execPath(), ["eval", "--no-config", program, binding], {
      env: { NO_COLOR: "1", TF_CPP_MIN_LOG_LEVEL: "2", DENO_NO_PACKAGE_JSON: "1" },
      minutes: 10,
    });
  } catch (error) {
    throw new SetupError(`libtensorflow does not load on this machine: ${messageOf(error)}`, {
      cause: error,
    });
  }
}

/** The path of the binding for `library`, compiled on first use. Tensors are numbered from `firstId`. */
export async function buildBinding(library: Library, reporter: Reporter = {}, firstId = 0): Promise<string> {
  const key = keyOf("binding", PACKAGE_VERSION, INSERT_HANDLE, FLAGS, library, firstId);
  const folder = await buildOnce(key, async (folder) => {
    reporter.onStatus?.("Compiling the TensorFlow binding (once)");
    const { default: headers } = await import("node-api-headers");
    const sources = patched(await readSources(join(packageFolder(), "binding")));
    const includes = ["-I", headers.include_dir, "-I", join(library.folder, "include")];
    const flags = [...FLAGS, `-DFIRST_ID=${firstId}`, ...includes];
    await compile({ sources, flags, library, folder, output: OUTPUT }, reporter);
    await checkLoads(join(folder, OUTPUT));
  }, reporter);
  return join(folder, OUTPUT);
}
