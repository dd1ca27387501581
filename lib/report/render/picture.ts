/** Figures as PNG, for viewers that cannot run Plotly. A headless Chromium or Chrome draws them, if there is one. */
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError } from "../../support/errors.ts";
import { findTool } from "../../tensor/setup/tools.ts";
import type { Plot } from "../types.ts";

const BROWSERS = [
  "chromium",
  "chromium-browser",
  "google-chrome",
  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
];

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--virtual-time-budget=20000",
];

const WIDTH = 640;
const PATIENCE_MILLISECONDS = 120_000;

/** The program that `SCR_BROWSER` names, else one of the usual. `off` asks for none. */
export function findBrowser(): string | null {
  const named = Deno.env.get("SCR_BROWSER");
  if (!named) return findTool(...BROWSERS);
  const browser = named === "off" ? null : findTool(named);
  if (browser || named === "off") return browser;
  throw new InputError(`SCR_BROWSER is ${named}, which is not a program. Name a Chromium, or say off.`);
}

async function pageOf(plots: readonly Plot[]): Promise<string> {
  const { default: plotly } = await import("plotly.js-dist-min/plotly.min.js", { with: { type: "text" } });
  const calls = plots.map(({ data, layout }) => [
    { data, layout },
    { format: "png", width: layout.width ?? WIDTH, height: layout.height ?? 400 },
  ]);
  return `<!doctype html><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src data: blob: 'unsafe-inline'">
<body><script>${plotly}</script><script>
Array.fromAsync(${JSON.stringify(calls).replaceAll("<", "\\u003c")}, (call) => Plotly.toImage(...call))
  .then((urls) => document.body.textContent = urls.join(" "));
</script>`;
}

/** The PNGs in base 64, or null if no browser could draw them. */
export async function picturesOf(plots: readonly Plot[]): Promise<string[] | null> {
  const browser = findBrowser();
  if (!browser) return null;
  const folder = await Deno.makeTempDir({ prefix: "scr-figure-" }), page = join(folder, "figure.html");
  try {
    await Deno.writeTextFile(page, await pageOf(plots));
    // Chromium does not start as root with its sandbox on.
    const flags = [...FLAGS, ...Deno.uid() === 0 ? ["--no-sandbox"] : [], `--user-data-dir=${folder}`];
    const { stdout } = await new Deno.Command(browser, {
      args: [...flags, "--dump-dom", pathToFileURL(page).href],
      stdin: "null",
      stderr: "null",
      signal: AbortSignal.timeout(PATIENCE_MILLISECONDS),
    }).output();
    const urls = new TextDecoder().decode(stdout).match(/<body>(data:image\/png[^<]+)/)?.[1];
    return urls?.split(" ").map((url) => url.split(",")[1]) ?? null;
  } finally {
    await Deno.remove(folder, { recursive: true }).catch(() => {});
  }
}

export const pictureOf = async (plot: Plot): Promise<string | null> =>
  (await picturesOf([plot]))?.[0] ?? null;
