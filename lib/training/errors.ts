import { KitError } from "../support/errors.ts";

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
