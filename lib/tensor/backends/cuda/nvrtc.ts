/** NVRTC, which compiles CUDA C++ with no other tool and needs no card. */
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { SetupError } from "../../../support/errors.ts";
import type { Sources } from "../../setup/compiler.ts";
import {
  ADDRESS,
  addressOf,
  BUFFER,
  checked,
  cString,
  type Functions,
  INT,
  openLibrary,
  textOf,
  written,
} from "./ffi.ts";

const FUNCTIONS = {
  nvrtcVersion: [BUFFER, BUFFER],
  nvrtcGetNumSupportedArchs: [BUFFER],
  nvrtcGetSupportedArchs: [BUFFER],
  nvrtcCreateProgram: [BUFFER, BUFFER, BUFFER, INT, BUFFER, BUFFER],
  nvrtcCompileProgram: [ADDRESS, INT, BUFFER],
  nvrtcGetProgramLogSize: [ADDRESS, BUFFER],
  nvrtcGetProgramLog: [ADDRESS, BUFFER],
  nvrtcGetCUBINSize: [ADDRESS, BUFFER],
  nvrtcGetCUBIN: [ADDRESS, BUFFER],
  nvrtcDestroyProgram: [BUFFER],
} as const;

/** A C array of strings. They stand after it in the same buffer, so they live as long as it does. */
function stringList(texts: readonly string[]): BigUint64Array {
  const strings = texts.map(cString);
  let at = 8 * strings.length;
  const buffer = new ArrayBuffer(strings.reduce((size, { length }) => size + length, at));
  const list = new BigUint64Array(buffer, 0, strings.length);
  strings.forEach((string, i) => {
    new Uint8Array(buffer).set(string, at);
    list[i] = addressOf(buffer) + BigInt(at);
    at += string.length;
  });
  return list;
}

export class Nvrtc {
  readonly #nvrtc: Functions<keyof typeof FUNCTIONS>;

  /** `path` may be a bare name, for the loader to find. */
  constructor(path: string) {
    // NVRTC opens its built-ins by name, and some builds do not look in their own folder.
    const beside = existsSync(path) ? readdirSync(dirname(path)) : [];
    for (const name of beside.filter((name) => /^libnvrtc-builtins\.so\.\d+\.\d+$/.test(name))) {
      openLibrary(join(dirname(path), name), {});
    }
    this.#nvrtc = checked(
      openLibrary(path, FUNCTIONS),
      (call, status) => new SetupError(`NVRTC failed: ${call} gave error ${status}.`),
    );
  }

  get version(): string {
    const [major, minor] = [new Int32Array(1), new Int32Array(1)];
    this.#nvrtc.nvrtcVersion(major, minor);
    return `${major}.${minor}`;
  }

  supports(architecture: number): boolean {
    const all = new Int32Array(written((out) => this.#nvrtc.nvrtcGetNumSupportedArchs(out)));
    this.#nvrtc.nvrtcGetSupportedArchs(all);
    return all.includes(architecture);
  }

  /** All the `.cu` files as one program, in the card's own machine code, which any driver of its CUDA loads. */
  compile(sources: Sources, architecture: number): Uint8Array {
    const nvrtc = this.#nvrtc;
    const names = Object.keys(sources);
    const main = names.filter((name) => name.endsWith(".cu")).map((name) => `#include "${name}"\n`).join("");
    const [texts, headers] = [stringList(Object.values(sources)), stringList(names)];
    const program = written((out) =>
      nvrtc.nvrtcCreateProgram(out, cString(main), cString("all.cu"), names.length, texts, headers)
    );
    try {
      const options = [`--gpu-architecture=sm_${architecture}`, "--std=c++17"];
      nvrtc.nvrtcCompileProgram(program, options.length, stringList(options));
      const cubin = new Uint8Array(written((out) => nvrtc.nvrtcGetCUBINSize(program, out)));
      nvrtc.nvrtcGetCUBIN(program, cubin);
      return cubin;
    } catch (error) {
      const log = new Uint8Array(written((out) => nvrtc.nvrtcGetProgramLogSize(program, out)));
      nvrtc.nvrtcGetProgramLog(program, log);
      throw new SetupError(`NVRTC could not compile the kernels for sm_${architecture}.\n${textOf(log)}`, {
        cause: error,
      });
    } finally {
      nvrtc.nvrtcDestroyProgram(BigUint64Array.of(BigInt(program)));
    }
  }
}
