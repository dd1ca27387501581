import type { SweptSetting } from "../../lib/study/variations.ts";
import { InputError } from "../../lib/support/errors.ts";
import type { PlanFlags } from "./flags.ts";

/** The action of a sweep's command, which shows its own half of Table 5. */
export function sweepOf(setting: SweptSetting): (flags: PlanFlags) => Promise<void> {
  return async (flags) => {
    if (flags[setting] !== undefined) {
      throw new InputError(`This command varies ${setting} itself. Give the values to try with --values.`);
    }
    const { carryOut, planSweep } = await import("./carry_out.ts");
    const { SETTING_TITLES } = await import("../../lib/study/measures/names.ts");
    await carryOut(
      flags,
      (settings) => planSweep(settings, setting, flags.values),
      { name: `sweep-${setting.replace("Rate", "")}`, shows: ["table5"], part: SETTING_TITLES[setting] },
    );
  };
}
