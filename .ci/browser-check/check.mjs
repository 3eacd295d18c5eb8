// Checks reports in Chromium, then breaks a copy in each way that the check must notice.
// Usage: node check.mjs CHROMIUM REPORT...

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { Browser, Page } from "playwright-core" */

const DESKTOP = 1280;
const PHONE = 375;

/**
 * What goes in place of which part of a page, and the fault that this must cause.
 * @type {[part: RegExp, replacement: string, fault: RegExp][]}
 */
const BREAKAGES = [
  [/<\/body>/, "<script>console.error('broken')</script>", /^console error/],
  [/<\/body>/, "<script>broken()</script>", /^script error/],
  [/<meta http-equiv[^>]*>/, "<link rel=stylesheet href=missing.css>", /^outside request/],
  [/<\/body>/, "<style>figure:last-child svg { height: 0 }</style>", /^a chart has no size/],
  [/<\/body>/, "<style>h1 { width: 900px }</style>", /^the page scrolls sideways/],
  [/"click"/, '"dblclick"', /^a click does not sort/],
];

/**
 * Whether clicks on a heading sort its column up, and then down, by the numbers that the cells show.
 * @param {Page} page
 * @returns {Promise<boolean>}
 */
async function sorts(page) {
  const heading = "Mean longest miss streak";
  const column = (await page.locator("th").allInnerTexts()).indexOf(heading) + 1;
  const clicked = async () => {
    await page.getByRole("button", { name: heading }).click();
    return (await page.locator(`td:nth-child(${column})`).allInnerTexts()).map(parseFloat);
  };
  const [up, down] = [await clicked(), await clicked()];
  const rising = [...up].sort((a, b) => a - b);
  return new Set(up).size > 1 && up.join() === rising.join() && down.join() === rising.reverse().join();
}

/**
 * Everything that is wrong with a report at one width.
 * @param {Browser} browser
 * @param {string} file
 * @param {number} width
 * @returns {Promise<string[]>}
 */
async function faults(browser, file, width) {
  const url = pathToFileURL(file).href;
  const page = await browser.newPage({ viewport: { width, height: 800 }, offline: true });
  /** @type {string[]} */
  const found = [];
  page.on("console", (message) => message.type() === "error" && found.push(`console error: ${message.text()}`));
  page.on("pageerror", (error) => found.push(`script error: ${error.message}`));
  page.on("request", (request) => request.url() !== url && found.push(`outside request: ${request.url()}`));
  await page.goto(url);

  const boxes = await Promise.all((await page.locator("figure svg").all()).map((chart) => chart.boundingBox()));
  if (boxes.length === 0 || !boxes.every((box) => box && box.width > 250 && box.height > 50)) {
    found.push("a chart has no size");
  }
  if ((await page.evaluate(() => document.documentElement.scrollWidth)) > width) {
    found.push("the page scrolls sideways");
  }
  if (!(await sorts(page))) {
    found.push("a click does not sort the table");
  }
  await page.close();
  return found;
}

const [executablePath, ...reports] = process.argv.slice(2);
// Chromium's sandbox refuses to start as root.
const browser = await chromium.launch({ executablePath, chromiumSandbox: process.getuid?.() !== 0 });
try {
  for (const report of reports) {
    for (const width of [DESKTOP, PHONE]) {
      const found = await faults(browser, report, width);
      assert.equal(found.length, 0, `${report}, ${width} pixels wide: ${found.join("; ")}`);
    }
  }
  const [html, broken] = [await readFile(reports[0], "utf8"), `${reports[0]}.broken.html`];
  for (const [part, replacement, fault] of BREAKAGES) {
    await writeFile(broken, html.replace(part, replacement));
    const found = await faults(browser, broken, PHONE);
    assert.ok(found.some((text) => fault.test(text)), `the check missed a broken page: ${fault}`);
  }
  console.log(`${reports.length} reports work in Chromium, and ${BREAKAGES.length} broken pages were caught`);
} finally {
  await browser.close();
}
