import { BASELINES } from "../../config/baselines/table.ts";
import { conformanceChecks } from "./mod.ts";

for (const { name: baseline } of BASELINES) {
  for (const { name, run } of conformanceChecks({ baseline })) Deno.test(`${baseline}: ${name}`, run);
}
