// A make-believe machine for set-up: an empty cache, an empty PATH, and a mirror on loopback that stands in
// for both hosts of the package's installer. Nothing that runs on it can reach another host.
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { KitError } from "../../../support/errors.ts";
import { findCompiler } from "../compiler.ts";
import { install, useNamedFolder } from "../../backends/tensorflow/routes.ts";

async function findReal() {
  if (Deno.env.get("SCR_BACKEND") === "wasm" || Deno.build.os === "windows") return null;
  Deno.env.set("SCR_INSTALLER", "off");
  const named = Deno.env.get("SCR_LIBTENSORFLOW");
  try {
    const found = await (named ? useNamedFolder(named, {}) : install({}));
    return found.library && findCompiler() ? found : null;
  } catch (error) {
    if (error instanceof KitError) return null;
    throw error;
  }
}

/** This machine's own native TensorFlow, which the stand-ins hand out. Null if it has none, or no compiler. */
export const real = await findReal();

export class Machine {
  folder = Deno.realPathSync(Deno.makeTempDirSync());
  /** What the mirror serves, by a part of the path, and what it was asked for. */
  files = new Map();
  requests = [];
  #mirror = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, (request) => {
    const { pathname } = new URL(request.url);
    this.requests.push(pathname);
    const [, respond] = [...this.files].find(([part]) => pathname.includes(part)) ?? [];
    return respond?.() ?? new Response("Not here", { status: 404 });
  });

  /** Puts a shell script on the PATH. Its arguments are added to `calls(name)`. */
  tool(name, script) {
    Deno.mkdirSync(join(this.folder, "bin"), { recursive: true });
    const text = `#!/bin/sh\nPATH=/usr/bin:/bin\necho "$*" >> '${this.folder}/${name}.log'\n${script}\n`;
    Deno.writeTextFileSync(join(this.folder, "bin", name), text, { mode: 0o755 });
  }

  calls(name) {
    return Deno.readTextFileSync(join(this.folder, `${name}.log`)).trim().split("\n");
  }

  async start(env = {}) {
    const mirror = `http://127.0.0.1:${this.#mirror.addr.port}/`;
    const inherited = ["DENO_DIR", "XDG_CACHE_HOME", "LOCALAPPDATA", "SystemRoot"].filter((name) =>
      Deno.env.has(name)
    );
    const { stdout, stderr } = await new Deno.Command(Deno.execPath(), {
      args: ["run", "-A", "--cached-only", fileURLToPath(new URL("start.ts", import.meta.url))],
      clearEnv: true,
      env: {
        ...Object.fromEntries(inherited.map((name) => [name, Deno.env.get(name)])),
        HOME: homedir(),
        DENO_NO_UPDATE_CHECK: "1",
        PATH: join(this.folder, "bin"),
        SCR_CACHE: join(this.folder, "cache"),
        SCR_KERNELS: "off",
        CUDA_VISIBLE_DEVICES: "-1",
        TFJS_NODE_CDN_STORAGE: mirror,
        npm_config_tfjs_binding_binary_host_mirror: `${mirror}prebuilt/`,
        ...env,
      },
    }).output();
    if (stdout.length === 0) throw new Error(new TextDecoder().decode(stderr));
    return JSON.parse(new TextDecoder().decode(stdout));
  }

  async [Symbol.asyncDispose]() {
    await this.#mirror.shutdown();
    await Deno.remove(this.folder, { recursive: true });
  }
}
