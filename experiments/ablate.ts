import type { Command } from "commander";
import { armsFlag, planCommand, type PlanFlags } from "./study/flags.ts";

export const ablate: Command = planCommand(
  "ablate",
  "Train the ablations, the controls and the quantity embeddings (Table 4).",
  [
    "--preset tiny --jobs 2",
    "--preset tiny --arms plain,scr --seeds 5",
  ],
)
  .addOption(armsFlag("all, and the three quantity embeddings"))
  .action(async (flags: PlanFlags) => {
    const { carryOut, planAblation } = await import("./study/carry_out.ts");
    const arms = flags.arms ?? (flags.arm && [flags.arm]);
    await carryOut(
      flags,
      (settings) => planAblation(settings, arms),
      { name: "ablate", shows: ["table4", arms ? "shortcut" : "embeddings"] },
    );
  });
