/** The names and phrases that all tables share. */
import { datasetTitle } from "../study/measures/names.ts";
import type { Study } from "../study/studies.ts";

export const count = (value: number): string => Math.round(value).toLocaleString("en-US");

export const listed = (items: readonly string[]): string => new Intl.ListFormat("en-GB").format(items);

/** To one decimal, with a true minus sign and no negative zero. */
export const points = (value: number): string =>
  value.toFixed(1).replace(/^-(0\.0)$/, "$1").replace("-", "−");

export const bracketed = (low: number, high: number): string => `[${points(low)}, ${points(high)}]`;

export const capitalised = (text: string): string => text[0].toUpperCase() + text.slice(1);

/** Plotly takes some tags and entities in a label for markup, and dollar signs for a formula. */
export const plotLabel = (text: string): string =>
  text.replace(/[&<>$]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** Such as `preset cpu (epochs 3)`. */
export function presetTitle({ base, changes }: Study): string {
  return `preset ${base.preset}${changes.length > 0 ? ` (${changes.join(", ")})` : ""}`;
}

/** Such as `preset cpu (epochs 3) on Math23k`. */
export const studyTitle = (study: Study): string => `${presetTitle(study)} on ${datasetTitle(study.dataset)}`;
