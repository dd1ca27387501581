/** The case study's problems. It gives ids and expressions, and no problem's text. */
import type { Result } from "../results.ts";
import { resultsOf, type Study } from "../studies.ts";
import { featuredSubjects } from "./featured.ts";
import { predictionsOf } from "./measure.ts";

/** One test problem that a network solved by another expression than the gold one, and equivalent to it. */
export interface Case {
  run: string;
  id: string;
  gold: string;
  source: string;
  source_match: string;
  subnetwork: string | null;
  subnetwork_match: string | null;
}

/** Version 1 of the probes kept no gold expression. Any network that wrote the gold tree tells it. */
function goldWritten({ results }: Study, { record }: Result): Map<string, string> {
  const alike = results.filter((other) => other.record.data.fingerprint === record.data.fingerprint);
  const exact = record.config.normaliseEquations
    ? []
    : alike.flatMap(({ predictions }) => predictions.test ?? []);
  return new Map(
    exact.filter(({ sameEquation }) => sameEquation).map(({ id, expression }) => [id, expression]),
  );
}

/** The cases of the study's first sound run of SCR, or else of its first arm. Those whose networks differ come first. */
export function casesOf(study: Study): Case[] {
  const result = resultsOf(study, featuredSubjects(study).at(-1)!.config)
    .find(({ probes, record }) => probes?.splits.test && record.status === "ok");
  if (!result) return [];
  const written = goldWritten(study, result);
  const [sources, subnetworks] = (["source", "subnetwork"] as const)
    .map((network) =>
      new Map(predictionsOf(result, "test", network).map(({ id, expression }) => [id, expression]))
    );
  const cases = result.probes!.splits.test.flatMap(({ id, gold: kept, source, subnetwork }): Case[] => {
    const gold = kept ?? written.get(id);
    if (gold === undefined || ![source, subnetwork].includes("equivalent")) return [];
    return [{
      run: result.record.name,
      id,
      gold,
      source: sources.get(id)!,
      source_match: source!,
      subnetwork: subnetworks.get(id) ?? null,
      subnetwork_match: subnetwork,
    }];
  });
  const interest = (one: Case): number =>
    (one.source_match === one.subnetwork_match ? 2 : 0) + (one.source === one.subnetwork ? 0 : 1);
  return cases.sort((a, b) => interest(b) - interest(a));
}
