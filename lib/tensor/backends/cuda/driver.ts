/** NVIDIA's driver, and the choice of a card. The driver itself obeys `CUDA_VISIBLE_DEVICES`. */
import { DeviceError, SetupError } from "../../../support/errors.ts";
import {
  ADDRESS,
  BUFFER,
  checked,
  type Functions,
  INT,
  openLibrary,
  pointerTo,
  textOf,
  UNSIGNED,
  written,
} from "./ffi.ts";

const FUNCTIONS = {
  cuInit: [UNSIGNED],
  cuDriverGetVersion: [BUFFER],
  cuGetErrorName: [INT, BUFFER],
  cuDeviceGetCount: [BUFFER],
  cuDeviceGet: [BUFFER, INT],
  cuDeviceGetName: [BUFFER, INT, INT],
  cuDeviceGetAttribute: [BUFFER, INT, INT],
  cuDevicePrimaryCtxRetain: [BUFFER, INT],
  cuDevicePrimaryCtxRelease_v2: [INT],
  cuCtxSetCurrent: [ADDRESS],
  cuCtxSynchronize: [],
  cuMemGetInfo_v2: [BUFFER, BUFFER],
  cuMemAlloc_v2: [BUFFER, ADDRESS],
  cuMemFree_v2: [ADDRESS],
  cuMemHostAlloc: [BUFFER, ADDRESS, UNSIGNED],
  cuMemcpyHtoD_v2: [ADDRESS, BUFFER, ADDRESS],
  cuMemcpyHtoDAsync_v2: [ADDRESS, ADDRESS, ADDRESS, ADDRESS],
  cuMemcpyDtoH_v2: [BUFFER, ADDRESS, ADDRESS],
  cuModuleLoadData: [BUFFER, BUFFER],
  cuModuleGetFunction: [BUFFER, ADDRESS, BUFFER],
  // The function, three sizes each of the grid and the block, shared memory, the stream and the arguments.
  cuLaunchKernel: [ADDRESS, ...Array(7).fill(UNSIGNED), ADDRESS, ADDRESS, ADDRESS],
} as const;

export type Driver = Functions<keyof typeof FUNCTIONS>;

/** Such as 12.6, which is older than 12.10. */
export type CudaVersion = readonly [major: number, minor: number];

/** The machine has no driver or no visible card, which is no fault unless one was asked for. */
export class NoCard extends SetupError {}

/** A kernel is wrong on this card. Unlike other failures of set-up, that is never worked round. */
export class KernelMismatch extends SetupError {}

/** A call to the driver failed. */
export class DriverError extends DeviceError {
  constructor(call: string, readonly status: number, readonly statusName: string) {
    super(
      `The GPU failed: ${call} gave ${statusName}. If a run was training, its last checkpoint is whole, and the ` +
        `same command resumes it. If this happens again, run the command check-gpu and report what it prints.`,
    );
  }
}

export const OUT_OF_MEMORY = 2;
const [STUB_LIBRARY, NO_DEVICE] = [34, 100];
const [COMPUTE_CAPABILITY_MAJOR, COMPUTE_CAPABILITY_MINOR] = [75, 76];
export const OLDEST_MAJOR = 12;
const NEEDED = `version 525 or later, for CUDA ${OLDEST_MAJOR}`;

function loadDriver<Name extends keyof typeof FUNCTIONS>(names: readonly Name[]): Functions<Name> {
  const wanted = Object.fromEntries(names.map((name) => [name, FUNCTIONS[name]]));
  try {
    return openLibrary("libcuda.so.1", wanted);
  } catch (error) {
    const where = Deno.build.os === "linux"
      ? ""
      : " The cuda backend runs on Linux, and on Windows under WSL 2.";
    throw new NoCard(`NVIDIA's driver was not found. Install it: ${NEEDED}.${where}`, { cause: error });
  }
}

export interface OpenDriver {
  readonly driver: Driver;
  readonly version: CudaVersion;
  /** How many are visible. */
  readonly cards: number;
}

/** Starts the driver. It throws `NoCard`, or a `SetupError` if the driver is too old or does not start. */
export function openDriver(): OpenDriver {
  // An old driver lacks some of the other functions.
  const first = loadDriver(["cuInit", "cuDriverGetVersion", "cuGetErrorName"]);
  function nameOf(status: number): string {
    const name = written((out) => first.cuGetErrorName(status, out));
    return name ? Deno.UnsafePointerView.getCString(pointerTo(name)) : `error ${status}`;
  }
  const status = first.cuInit(0);
  if (status === NO_DEVICE || status === STUB_LIBRARY) {
    const visible = Deno.env.get("CUDA_VISIBLE_DEVICES");
    const why = visible === undefined ? "" : ` CUDA_VISIBLE_DEVICES is "${visible}".`;
    throw new NoCard(`NVIDIA's driver sees no card.${why}`);
  }
  if (status !== 0) {
    throw new SetupError(`NVIDIA's driver did not start: ${nameOf(status)}. See what nvidia-smi says.`);
  }
  const number = written((out) => first.cuDriverGetVersion(out));
  const version: CudaVersion = [Math.floor(number / 1000), number % 1000 / 10];
  if (version[0] < OLDEST_MAJOR) {
    throw new SetupError(
      `NVIDIA's driver is too old: it supports CUDA ${version.join(".")}. Update it to ${NEEDED}.`,
    );
  }
  const all = loadDriver(Object.keys(FUNCTIONS) as (keyof typeof FUNCTIONS)[]);
  const driver = checked(all, (call, status) => new DriverError(call, status, nameOf(status)));
  return { driver, version, cards: written((out) => driver.cuDeviceGetCount(out)) };
}

/** How many cards the cuda backend could use here. */
export function countCards(): number {
  try {
    return openDriver().cards;
  } catch (error) {
    if (error instanceof SetupError) return 0;
    throw error;
  }
}

export function freeBytes(driver: Driver): number {
  return written((out) => driver.cuMemGetInfo_v2(out, new BigUint64Array(1)));
}

function enter(driver: Driver, device: number): void {
  driver.cuCtxSetCurrent(written((out) => driver.cuDevicePrimaryCtxRetain(out, device)));
}

/** 0 for a card that is full, or that another process holds for itself. */
function freeBytesOn(driver: Driver, device: number): number {
  try {
    enter(driver, device);
  } catch {
    return 0;
  }
  const bytes = freeBytes(driver);
  driver.cuDevicePrimaryCtxRelease_v2(device);
  return bytes;
}

/** Makes the card with the most free memory this thread's. Its `architecture` is such as 90, for sm_90. */
export function chooseCard(driver: Driver, cards: number): { name: string; architecture: number } {
  const devices = Array.from({ length: cards }, (_, i) => written((out) => driver.cuDeviceGet(out, i)));
  const free = devices.map((device) => cards > 1 ? freeBytesOn(driver, device) : 0);
  const device = devices[free.indexOf(Math.max(...free))];
  try {
    enter(driver, device);
  } catch (error) {
    if (!(error instanceof DriverError)) throw error;
    throw new SetupError(
      `NVIDIA's driver could not open the card (${error.statusName}). It may be full or taken.`,
    );
  }
  const name = new Uint8Array(256);
  driver.cuDeviceGetName(name, name.length, device);
  const attribute = (which: number): number =>
    written((out) => driver.cuDeviceGetAttribute(out, which, device));
  return {
    name: textOf(name),
    architecture: 10 * attribute(COMPUTE_CAPABILITY_MAJOR) + attribute(COMPUTE_CAPABILITY_MINOR),
  };
}

/** Such as `580.65.06, CUDA 13.0`. Some containers hide the first part. */
export async function describeDriver(version: CudaVersion): Promise<string> {
  const banner = await Deno.readTextFile("/proc/driver/nvidia/version").catch(() => "");
  const release = /^NVRM.*? (\d+\.[\d.]+) /.exec(banner)?.[1];
  return `${release ? `${release}, ` : ""}CUDA ${version.join(".")}`;
}
