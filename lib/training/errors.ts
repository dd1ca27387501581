import { InputError, KitError } from "../support/errors.ts";

/** Training stopped early and saved. Training again with the same settings and folder resumes it. */
export class Interrupted extends KitError {
  override name = "Interrupted";

  constructor(readonly folder: string, reason = "Training stopped") {
    super(`${reason}. The run is saved in ${folder}, and resumes from there when it is started again.`);
  }
}

/** Another process is training in this folder. */
export class RunInUse extends KitError {
  override name = "RunInUse";

  constructor(readonly folder: string) {
    super(`Another process is training in ${folder}. Wait for it, or choose another folder.`);
  }
}

/** For a file or a run whose hash is no longer the one in the settings. */
export function changed(path: string, flag: string): InputError {
  return new InputError(
    `${path} has changed since these settings were made. Restore it, or name it again with ${flag} to start a new run.`,
  );
}
