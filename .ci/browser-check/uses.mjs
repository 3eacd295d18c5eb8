// What a reader does with a report. Each function tries one thing, and says whether it worked.

import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";

/** @import { Locator, Page } from "playwright-core" */
/** @typedef {(page: Page) => Promise<boolean>} Use */

/**
 * The chart that this width shows, of those in the figure of this name.
 * @param {Page} page
 * @param {string} name
 */
const chart = (page, name) => page.locator(`figure[data-name="${name}"] svg:visible`);

/**
 * @param {Page} page
 * @param {Locator} button
 * @returns {Promise<{ name: string, text: string }>}
 */
async function saved(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
  return { name: download.suggestedFilename(), text: await readFile(await download.path(), "utf8") };
}

/**
 * Points at a place in an element with the mouse, or on a phone with a finger, and reads what then shows.
 * @param {Page} page
 * @param {Locator} element
 * @param {number} across from 0 to 1
 * @param {number} above pixels above its lower edge
 * @returns {Promise<string>}
 */
async function pointAt(page, element, across, above) {
  const { width, height } = (await element.boundingBox()) ?? { width: 0, height: 0 };
  const position = { x: across * width, y: height - above };
  const isTouched = await page.evaluate(() => navigator.maxTouchPoints > 0);
  await (isTouched ? element.tap({ position }) : element.hover({ position }));
  const [tip, room] = [page.locator("#tip"), page.viewportSize()?.width ?? 0];
  const box = (await tip.isVisible()) ? await tip.boundingBox() : null;
  return box && box.x >= 0 && box.x + box.width <= room ? tip.innerText() : "";
}

/**
 * Clicks on a heading sort its column up, and then down, by the first figure of a cell and then by its second.
 * @type {Use}
 */
export async function sorts(page) {
  const heading = "Longest possible miss streak";
  const column = (await page.locator("th").allTextContents()).indexOf(heading) + 1;
  const clicked = async () => {
    await page.getByRole("button", { name: heading }).click();
    const cells = await page.locator(`td:nth-child(${column})`).allInnerTexts();
    return cells.map((cell) => cell.replaceAll(",", "").split("\n").map(parseFloat));
  };
  const [up, down] = [await clicked(), await clicked()];
  const rising = [...up].sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return `${up[0]}` !== `${down[0]}` && up.join() === rising.join() && down.join() === rising.reverse().join();
}

/**
 * A chart's SVG is the one that the run wrote, and its CSV holds its numbers.
 * @type {Use}
 */
export async function savesCharts(page) {
  const figure = page.locator('figure[data-name="streak-chance"]');
  const svg = await saved(page, figure.getByRole("button", { name: "SVG", exact: true }));
  const csv = await saved(page, figure.getByRole("button", { name: "CSV", exact: true }));
  const written = await readFile(fileURLToPath(new URL(`charts/${svg.name}`, page.url())), "utf8");
  const isSame = await page.evaluate((texts) => {
    const [ours, theirs] = texts.map((text) => new DOMParser().parseFromString(text, "image/svg+xml").documentElement);
    return ours.isEqualNode(theirs);
  }, [svg.text, written]);
  const [header, ...rows] = csv.text.trim().split("\n");
  return isSame && header.endsWith("Share of fights (exact),Share of fights (simulated)") && rows.length > 4;
}

/**
 * The table saves and copies as a row for each case, by its button or selected, and no name becomes a formula.
 * @type {Use}
 */
export async function handsOverTable(page) {
  const csv = await saved(page, page.locator("#save-table"));
  const pasted = () => page.evaluate(() => navigator.clipboard.readText());
  await page.locator("#copy-table").click();
  await page.getByText("Copied.").waitFor();
  const byButton = await pasted();
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.locator("table").first().evaluate((table) => getSelection()?.selectAllChildren(table));
  await page.keyboard.press("ControlOrMeta+C");
  const rows = byButton.trimEnd().split("\n").map((row) => row.split("\t"));
  return (
    byButton === (await pasted()) &&
    rows.length === csv.text.trim().split("\n").length &&
    rows.length === (await page.locator("tr[data-copy]").count()) &&
    ["Hit rate (exact)", "Hit rate (simulated)"].every((name) => rows[0].includes(name) && csv.text.includes(name)) &&
    !rows.flat().some((cell) => cell.startsWith("="))
  );
}

/** @type {Use} */
export async function savesScenario(page) {
  const { name, text } = await saved(page, page.locator("[data-file]").first());
  return text.includes("[[matchup]]") && (await page.locator("#reproduce > pre").innerText()).includes(name);
}

/**
 * Every chart reads out a figure just above its axis.
 * @type {Use}
 */
export async function showsValues(page) {
  for (const svg of await page.locator("figure svg:visible").all()) {
    const [sheet, axis] = [await svg.boundingBox(), await svg.locator('polyline[stroke="#59636E"]').last().boundingBox()];
    const text = sheet && axis ? await pointAt(page, svg, 0.45, sheet.y + sheet.height - axis.y + 16) : "";
    if (!/\d.* (exact|simulated)|Attack \d+ · Fight \d/.test(text)) return false;
  }
  return true;
}

/**
 * In the entropy example, what is read out is the figure at that place.
 * @type {Use}
 */
export async function showsTheRightValues(page) {
  const svg = chart(page, "streak-chance");
  const [sheet, tick] = [await svg.boundingBox(), await svg.locator("text", { hasText: /^(4|5)$/ }).first()];
  const [box, length] = [await tick.boundingBox(), await tick.textContent()];
  if (!sheet || !box) return false;
  const text = await pointAt(page, svg, (box.x + box.width / 2 - sheet.x) / sheet.width, 120);
  const chance = length === "4" ? "25.09%" : "6.85%";
  return text.includes(`at least: ${length}\n`) && text.includes(`independent: ${chance} exact`) && text.includes("entropy: 0% exact");
}

/** @type {Use} */
export async function setsSeriesApart(page) {
  const svg = page.locator("figure svg:visible", { has: page.locator("[data-entry]") }).first();
  const faint = () =>
    svg.locator("[data-series]").evaluateAll((parts) =>
      parts.filter((part) => getComputedStyle(part).opacity !== "1").map((part) => part.dataset.series),
    );
  const entry = svg.locator("[data-entry]").first();
  await entry.click();
  const [others, own] = [await faint(), await entry.getAttribute("data-entry")];
  await entry.click();
  return others.length > 0 && !others.includes(own ?? "") && (await faint()).length === 0;
}

/**
 * In the entropy example, a luck's name in the table says what it does.
 * @type {Use}
 */
export async function explainsLuck(page) {
  const name = page.locator("table [data-why]:visible", { hasText: /^entropy$/ });
  return (await pointAt(page, name, 0.3, 8)).includes("chances add up");
}

/** @type {Use} */
export const hasLegibleCharts = (page) =>
  page.locator("figure svg:visible text").evaluateAll((texts) =>
    texts.every((text) => {
      const { a, b } = /** @type {SVGTextElement} */ (text).getScreenCTM() ?? new DOMMatrix();
      return parseFloat(getComputedStyle(text).fontSize) * Math.hypot(a, b) >= 10.995;
    }),
  );

/** @type {Use} */
export async function keepsRowNames(page) {
  await page.locator(".scroll").first().evaluate((table) => (table.scrollLeft = table.scrollWidth));
  const box = await page.locator(".names").first().boundingBox();
  return box !== null && box.x >= 0 && box.width > 20;
}

/** @type {Use} */
export async function marksSimulatedFigures(page) {
  const mark = await page.locator("td i").first().evaluate((figure) => getComputedStyle(figure, "::before").content);
  return mark.includes("sim.");
}

/** @type {Use} */
export async function opensWithFindingAndChart(page) {
  const firsts = [".finding p", "figure svg:visible"].map((selector) => page.locator(selector).first().boundingBox());
  return (await Promise.all(firsts)).every((box) => box && box.y >= 0 && box.y + box.height <= (page.viewportSize()?.height ?? 0));
}
