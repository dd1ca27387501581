/** The ideas that were tried on a study's base, as rows of a table. */
import type { Config } from "../config/config.ts";
import { ideaOptionValues, optionOf, withIdeaOf } from "../config/idea_options.ts";
import { shown } from "../support/paths.ts";
import type { Study } from "./studies.ts";

const identityOf = (config: Config): string =>
  JSON.stringify([config.idea, config.ideaSource, ideaOptionValues(config)]);

/** What tells the config's idea from the others of its name: its code, and the options in which they differ. */
function detailsOf(config: Config, all: readonly Config[]): string[] {
  const namesakes = all.filter(({ idea }) => idea === config.idea);
  const differs = (key: keyof Config): boolean => namesakes.some((other) => other[key] !== config[key]);
  return [
    ...differs("ideaSource") ? [config.ideaSource?.slice(0, 6) ?? "no file"] : [],
    ...ideaOptionValues(config).filter(([key]) => differs(key)).map(([key, value]) =>
      `${optionOf(key)} ${shown(value)}`
    ),
  ];
}

export function ideasIn({ base, results }: Study): { name: string; config: Config }[] {
  const tried = new Map(results.map(({ record: { config } }) => [identityOf(config), config]));
  const all = [...tried.values()].filter(({ idea }) => idea !== null);
  return all.filter((config) => identityOf(config) !== identityOf(base)).map((config) => {
    const details = detailsOf(config, all).join(", ");
    return {
      name: `With the idea “${config.idea}”${details && ` (${details})`}`,
      config: withIdeaOf(base, config),
    };
  });
}
