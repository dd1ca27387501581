// What is seen: the `lab` command in Chromium, 400 pixels wide, with the dark theme.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync } from "node:fs";
import { join, relative } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { chromium } from "playwright-core";
import { findBrowser } from "../../lib/report/render/picture.ts";
import { exportReport } from "../../lib/report/report.ts";
import { writeSweep } from "../../lib/study/sweeps.ts";
import { madeUp, store } from "../../lib/study/testdata/made_up.ts";
import { writeAtomically } from "../../lib/support/files.ts";
import { ignoreUnless } from "../../lib/support/testdata/needs.ts";
import { findConda } from "../../lib/tensor/setup/conda.ts";
import { INSTALLATION } from "../cli/paths.ts";
import { Caller } from "../testdata/caller.ts";

const ignore = ignoreUnless(findBrowser(), "browser") || ignoreUnless(findConda(), "conda");
const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

const CELL = `import * as kit from "../../lib/mod.ts";
const report = await kit.buildReport(await kit.readResults("."), await kit.readSweeps("."));
for (const name of ["sweep-alpha", "sweep-plot", "ablation", "curves", "table2", "table4", "sweep"]) await kit.show.report(report, name);
await kit.show.tree("(18+6)*5-40/(3+1)");
await kit.show.problems(["A baker sells 12 loaves on each of 5 days, and gives 7 away. How many loaves has she parted with?"]);
console.log("all", "shown");`;

async function writeResults(folder) {
  const scored = (settings, best) =>
    [1, 2].map((seed) => madeUp({ ...settings, seed }, { right: ({ i }) => i < best + seed }));
  const grid = [0.15, 0.3].flatMap((dropout) => ["scr", "equal-steps"].map((arm) => ({ dropout, arm })));
  const points = grid.map((settings, i) => scored(settings, 60 + 3 * i));
  await store([
    ...points.flat(),
    ...scored({ arm: "plain" }, 50),
    ...scored({ arm: "released" }, 55),
    ...scored({ alpha: 0.05 }, 70),
  ], folder);
  const stored = points.map((own, i) => ({
    values: Object.values(grid[i]).map(String),
    runs: own.map(({ record }) => record.name),
  }));
  await writeSweep(folder, { name: "grid", settings: ["dropout", "arm"], points: stored });
  await exportReport(folder);
  const cells = [{
    cell_type: "code",
    id: "a",
    metadata: {},
    source: CELL,
    outputs: [],
    execution_count: null,
  }];
  const metadata = { kernelspec: { name: "deno", display_name: "Deno", language: "typescript" } };
  await writeAtomically(
    join(folder, "seen.ipynb"),
    JSON.stringify({ cells, metadata, nbformat: 4, nbformat_minor: 5 }),
  );
}

async function addressOf(lab) {
  const found = Promise.withResolvers();
  createInterface({ input: Readable.from(lab.stderr) }).on(
    "close",
    () => found.reject(new Error("The lab ended")),
  ).on("line", (line) => {
    const [, origin, token] = line.match(/(http:\/\/127\.0\.0\.1:\d+)\S*token=(\w+)/) ?? [];
    if (origin) found.resolve((path) => `${origin}/doc/tree/${path}?token=${token}`);
  });
  return await found.promise;
}

/** In the page: the texts of plots and tables that reach past their frame or the window. */
function clipped() {
  return [...document.querySelectorAll(".js-plotly-plot, table")].flatMap((part) => {
    const { left, right, top, bottom } = part.getBoundingClientRect();
    return [...part.querySelectorAll("text, td, th")].filter((text) => {
      const box = text.getBoundingClientRect();
      return box.width > 0 &&
        (box.left < left - 1 || box.right > Math.min(right, innerWidth) + 1 || box.top < top - 1 ||
          box.bottom > bottom + 1);
    }).map((text) => text.textContent);
  });
}

/** In the page: the lowest WCAG contrast of any text in an output, against the nearest opaque ground. */
function lowestContrast() {
  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const light = (rgb) =>
    rgb.slice(0, 3).map((c) => (c / 255) ** 2.2).reduce(
      (sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i],
      0.05,
    );
  const texts = [...document.querySelectorAll(".jp-OutputArea-output *")].filter((one) =>
    [...one.childNodes].some((node) => node.nodeType === 3 && node.data.trim())
  );
  return Math.min(
    ...texts.filter((one) => !one.closest("style, .heatmaplayer, .modebar")).map((text) => {
      const style = getComputedStyle(text), plot = text.closest(".js-plotly-plot");
      let holder = plot?.querySelector(".main-svg") ?? text;
      while ((channels(getComputedStyle(holder).backgroundColor)[3] ?? 1) < 1) holder = holder.parentElement;
      const ground = channels(getComputedStyle(holder).backgroundColor);
      const ink = channels(plot ? style.fill : style.color).slice(0, 3).map((c, i) =>
        c * style.opacity + ground[i] * (1 - style.opacity)
      );
      return Math.max(light(ink) / light(ground), light(ground) / light(ink));
    }),
  );
}

async function hoverText(page, plot) {
  const point = plot.locator(".scatterlayer .point").first();
  await point.scrollIntoViewIfNeeded();
  await point.hover({ force: true });
  return await page.locator(".hovertext").first().textContent();
}

Deno.test("in a browser", { ignore, sanitizeOps: false, sanitizeResources: false }, async (t) => {
  await using cleanUp = new AsyncDisposableStack();
  const caller = cleanUp.use(new Caller());
  mkdirSync(join(INSTALLATION, "results"), { recursive: true });
  const folder = cleanUp.adopt(
    mkdtempSync(join(INSTALLATION, "results", "test-")),
    (path) => Deno.remove(path, { recursive: true }),
  );
  await writeResults(folder);
  await writeAtomically(
    caller.path("@jupyterlab/apputils-extension/themes.jupyterlab-settings"),
    '{"theme": "JupyterLab Dark"}',
  );
  await writeAtomically(
    caller.path("@jupyterlab/notebook-extension/tracker.jupyterlab-settings"),
    '{"windowingMode": "none"}',
  );
  const env = {
    JUPYTERLAB_SETTINGS_DIR: caller.folder,
    JUPYTERLAB_WORKSPACES_DIR: caller.path("workspaces"),
    SCR_BROWSER: "off",
  };
  const lab = caller.spawn(["lab", "--no-browser", "--port", "18931"], { env });
  cleanUp.defer(async () => (lab.kill("SIGTERM"), await lab.status));
  const at = await addressOf(lab), here = relative(INSTALLATION, folder);
  const browser = await chromium.launch({
    executablePath: findBrowser(),
    args: FLAGS,
    chromiumSandbox: Deno.uid() !== 0,
  });
  cleanUp.defer(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 400, height: 800 }, colorScheme: "dark" });
  page.setDefaultTimeout(90_000);

  await t.step(
    "a notebook's plots and tables are whole and readable, and a point tells its interval",
    async () => {
      await page.goto(at(`${here}/seen.ipynb`));
      await page.getByText("Deno | Idle").waitFor({ state: "attached" });
      // JupyterLab passes over a cell that is run while it still connects to the kernel.
      for (
        let tries = 0;
        tries < 20 && /\[ \]/.test(await page.locator(".jp-InputPrompt").first().textContent());
        tries++
      ) {
        await page.locator(".jp-Cell .cm-content").first().click();
        await page.keyboard.press("Control+Enter");
        await page.waitForTimeout(1000);
      }
      await page.locator(".jp-OutputArea-output", { hasText: "all shown" }).waitFor();
      await page.waitForFunction(() => document.querySelectorAll(".js-plotly-plot .gtitle").length === 5);
      assert.equal(await page.locator("body").getAttribute("data-jp-theme-light"), "false");
      assert.deepEqual(await page.evaluate(clipped), []);
      assert.ok(await page.evaluate(lowestContrast) > 4.5);
      assert.match(
        await hoverText(page, page.locator(".js-plotly-plot").first()),
        /61\.5%, 95% interval \[\d.*2 seeds/,
      );
    },
  );

  await t.step(
    "the lab's viewer, which runs no scripts, shows the tables and says how to see the plots",
    async () => {
      await page.goto(at(`${here}/report.html`));
      const body = page.frameLocator(".jp-HTMLViewer iframe").locator("body");
      await body.getByText("press Trust HTML").first().waitFor();
      assert.deepEqual(await body.evaluate(clipped), []);
    },
  );

  await t.step("a browser by itself shows the plots", async () => {
    await page.goto(`file://${folder}/report.html`);
    await page.locator("#plot-ablation .point").first().waitFor();
    assert.deepEqual(await page.evaluate(clipped), []);
    assert.match(await hoverText(page, page.locator("#plot-ablation")), /points, 95% interval \[.*2 seeds/);
  });
});
