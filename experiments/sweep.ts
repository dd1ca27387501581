import { type Command, InvalidArgumentError, Option } from "commander";
import { asValue } from "./cli/settings.ts";
import { planCommand, type PlanFlags } from "./study/flags.ts";

type Values = Record<string, unknown[]>;

/** Adds one `setting=a,b` to those before it. A setting may be spelt as its flag is. */
function asAxis(text: string, earlier: Values = {}): Values {
  const [, typed, list] = text.match(/^([^=]+)=(.*)$/s) ?? [];
  const values = list?.replace(/,\s*$/, "").split(",").map((value) => value.trim());
  if (!typed || values.includes("")) {
    throw new InvalidArgumentError("It must be setting=values, such as dropout=0.1,0.3.");
  }
  const name = typed.trim().replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
  const parsed = values.map((value) =>
    value === "none" && name !== "quantityEmbedding" ? null : asValue(value)
  );
  return { ...earlier, [name]: [...Object.hasOwn(earlier, name) ? earlier[name] : [], ...parsed] };
}

export const sweep: Command = planCommand("sweep", "Train every combination of the values of any settings.", [
  "--preset tiny --grid dropout=0.1,0.3 --grid arm=scr,equal-steps --seeds 3 --jobs 2",
  "--preset tiny --grid idea=none,my-idea.ts --dry-run",
])
  .addOption(
    new Option("--grid <setting=values>", "a setting and its values; repeatable").argParser(asAxis)
      .makeOptionMandatory(),
  )
  .action(async (flags: PlanFlags & { grid: Values }) => {
    const { carryOutGrid } = await import("./study/grid.ts");
    await carryOutGrid(flags, flags.grid);
  });
