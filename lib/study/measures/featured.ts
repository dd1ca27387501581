import { resultsOf, type Study } from "../studies.ts";
import { asArm, describeVariation } from "../variations.ts";
import { armSubjects } from "./arms.ts";
import { type Subject, subjectsOf } from "./measure.ts";

/** The networks that the probes' tables show: plain training's and SCR's, or else those of the first run there is. */
export function featuredSubjects(study: Study): Subject[] {
  const arms = (["plain", "scr"] as const).filter((arm) =>
    resultsOf(study, asArm(study.base, arm)).length > 0
  );
  if (arms.length > 0) return arms.flatMap((arm) => armSubjects(study, arm));
  const { config } = study.results.find(({ record }) => record.status === "ok")?.record ??
    study.results[0].record;
  return subjectsOf(study, config, describeVariation(config));
}

/** The sub-network among them, if there is one that differs from its source. */
export function featuredSubnetwork(study: Study): Subject[] {
  return featuredSubjects(study).filter(({ network, config }) =>
    network === "subnetwork" && (config.pruningRate > 0 || config.variant === "separate")
  );
}
