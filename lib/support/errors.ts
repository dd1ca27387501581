import { forReader, isInCell } from "./cell_words.ts";

/** A failure that the kit foresaw. Its message names the cause and the remedy, so it needs no stack trace. */
export class KitError extends Error {
  override name = "KitError";

  constructor(message = "", options?: ErrorOptions) {
    super(forReader(message), options);
    // A notebook shows the stack of whatever a cell throws.
    if (isInCell()) Object.defineProperty(this, "stack", { get: () => `${this.name}: ${this.message}` });
  }
}

/** A setting, file or text from the user cannot be used as it is. */
export class InputError extends KitError {
  override name = "InputError";
}

/** A file could not be fetched whole. */
export class DownloadError extends KitError {
  override name = "DownloadError";
}

/** A backend or a tool could not be installed or started. */
export class SetupError extends KitError {
  override name = "SetupError";
}

/** A checkpoint, run record or weight file is damaged, foreign or from a newer version. */
export class FormatError extends KitError {
  override name = "FormatError";
}

/** A file could not be written: the disk is full, say, or the folder is read-only. */
export class StorageError extends KitError {
  override name = "StorageError";
}

/** The GPU or its driver failed. A run that was training keeps its last checkpoint. */
export class DeviceError extends KitError {
  override name = "DeviceError";
}

/** The GPU's memory is full. The GPU still works, so the same work may fit in smaller parts. */
export class OutOfDeviceMemory extends DeviceError {
  override name = "OutOfDeviceMemory";
}

/** The message of whatever was thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
