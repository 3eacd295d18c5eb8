// Checks reports in Chromium, then breaks a copy in each way that the check must notice.
// Usage: node check.mjs CHROMIUM REPORT...
// The first report is that of the entropy example, and each has its SVG charts beside it.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import * as uses from "./uses.mjs";

/** @import { Browser, BrowserContextOptions } from "playwright-core" */
/** @import { Use } from "./uses.mjs" */

const LAPTOP = { viewport: { width: 1366, height: 768 } };
const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true };
const NARROW_PHONE = { viewport: { width: 320, height: 600 }, hasTouch: true };

/** @type {Use} */
async function chartsHaveSize(page) {
  const boxes = await Promise.all((await page.locator("figure svg:visible").all()).map((chart) => chart.boundingBox()));
  return boxes.length === (await page.locator("figure").count()) && boxes.every((box) => box && box.width > 250 && box.height > 50);
}

/** @type {Use} */
async function fitsWidth(page) {
  return (await page.evaluate(() => document.documentElement.scrollWidth)) <= (page.viewportSize()?.width ?? 0);
}

const ON_ANY_SCREEN = [chartsHaveSize, fitsWidth, uses.hasLegibleCharts];
const BY_HAND = [uses.showsValues, uses.setsSeriesApart, uses.savesCharts, uses.handsOverTable, uses.savesScenario, uses.sorts];
const OF_ENTROPY = [uses.showsTheRightValues, uses.explainsLuck];

const css = (/** @type {string} */ rule) => /** @type {const} */ ([/<\/body>/, `<style>${rule}</style>`]);

/**
 * What goes in place of which part of a page, the use that must then fail or the error that must come, and the screen.
 * @type {[part: RegExp, replacement: string, fault: Use | string, screen?: BrowserContextOptions][]}
 */
const BREAKAGES = [
  [/<\/body>/, "<script>console.error('broken')</script>", "console error"],
  [/<\/body>/, "<script>broken()</script>", "script error"],
  [/<meta http-equiv[^>]*>/, "<link rel=stylesheet href=missing.css>", "outside request"],
  [...css("figure:last-child svg { height: 0 }"), chartsHaveSize],
  [...css("h1 { width: 900px }"), fitsWidth],
  [...css("figure svg { width: 280px; min-width: 0 }"), uses.hasLegibleCharts],
  [...css("td:first-child { position: static }"), uses.keepsRowNames],
  [...css("td i::before { content: none }"), uses.marksSimulatedFigures],
  [...css("[data-series].faint { opacity: 1 }"), uses.setsSeriesApart],
  [...css(".opening { display: block } #findings { height: 600px }"), uses.opensWithFindingAndChart, LAPTOP],
  [/"click"/, '"dblclick"', uses.sorts],
  [/"pointer(move|down)"/g, '"none"', uses.showsValues],
  [/nearest\(xs, x\)/, "0", uses.showsTheRightValues],
  [/serializeToString\(views\[0\]\)/, "serializeToString(views[1])", uses.savesCharts],
  [/addEventListener\("copy"/, 'addEventListener("none"', uses.handsOverTable],
];

/**
 * Every error of a report on one screen, and the name of each use that fails there.
 * @param {Browser} browser
 * @param {string} file
 * @param {BrowserContextOptions} screen
 * @param {Use[]} tried
 * @returns {Promise<string[]>}
 */
async function faults(browser, file, screen, tried) {
  const url = pathToFileURL(file).href;
  const page = await browser.newPage({ ...screen, offline: true, permissions: ["clipboard-read", "clipboard-write"] });
  /** @type {string[]} */
  const found = [];
  page.on("console", (message) => message.type() === "error" && found.push(`console error: ${message.text()}`));
  page.on("pageerror", (error) => found.push(`script error: ${error.message}`));
  page.on("request", (request) => request.url() !== url && found.push(`outside request: ${request.url()}`));
  await page.goto(url);
  for (const use of tried) {
    if (!(await use(page))) found.push(`${use.name} fails`);
  }
  await page.close();
  return found;
}

const [executablePath, ...reports] = process.argv.slice(2);
// Chromium's sandbox refuses to start as root.
const browser = await chromium.launch({ executablePath, chromiumSandbox: process.getuid?.() !== 0 });
try {
  for (const report of reports) {
    const byHand = report === reports[0] ? [...BY_HAND, ...OF_ENTROPY] : BY_HAND;
    /** @type {[typeof LAPTOP, Use[]][]} */
    const rounds = [
      [LAPTOP, [uses.opensWithFindingAndChart, ...ON_ANY_SCREEN, ...byHand]],
      [PHONE, [...ON_ANY_SCREEN, ...byHand, uses.keepsRowNames, uses.marksSimulatedFigures]],
      [NARROW_PHONE, ON_ANY_SCREEN],
    ];
    for (const [screen, tried] of rounds) {
      const found = await faults(browser, report, screen, tried);
      assert.equal(found.length, 0, `${report}, ${screen.viewport.width} pixels wide: ${found.join("; ")}`);
    }
  }
  const [html, broken] = [await readFile(reports[0], "utf8"), `${reports[0]}.broken.html`];
  for (const [part, replacement, fault, screen] of BREAKAGES) {
    await writeFile(broken, html.replace(part, replacement));
    const [tried, name] = typeof fault === "string" ? [[fitsWidth], fault] : [[fault], fault.name];
    const found = await faults(browser, broken, screen ?? PHONE, tried);
    assert.ok(found.some((text) => text.startsWith(name)), `the check missed a broken page: ${name}`);
  }
  console.log(`${reports.length} reports work in Chromium, and ${BREAKAGES.length} broken pages were caught`);
} finally {
  await browser.close();
}
