/** From what a caller gives to a run's config. */
import type { Config } from "../config/config.ts";
import type { Settings } from "../config/settings.ts";
import type { Idea } from "../method/idea.ts";
import { checkObject } from "../support/arguments.ts";
import { completeConfig, ideaInFile } from "./complete.ts";
import type { TrainOptions } from "./events.ts";
import { checkHooksAreCalled, checkIdea } from "./idea_check.ts";
import { sourceOfObject } from "./idea_object.ts";
import { handedTo } from "./idea_options.ts";

async function withObject(settings: Settings, idea: Idea<object>): Promise<Config> {
  checkIdea(idea, "An idea");
  const ideaSource = await sourceOfObject(idea);
  const config = await completeConfig({
    ...handedTo(idea, settings),
    idea: idea.name,
    ideaFile: null,
    ideaSource,
  }, idea);
  checkHooksAreCalled(idea, config);
  return config;
}

/** The config of a run with these settings and this idea. */
export async function configOf(settings: Settings, idea?: TrainOptions["idea"]): Promise<Config> {
  checkObject("train", settings, 'settings, such as { preset: "tiny" }');
  if (idea && typeof idea !== "string") return await withObject(settings, idea);
  const config = await completeConfig(idea ? { ...settings, ideaFile: idea, ideaSource: null } : settings);
  const loaded = await ideaInFile(config);
  if (loaded) checkHooksAreCalled(loaded, config);
  return config;
}
