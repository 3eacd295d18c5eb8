// The page in a browser. A visit fails on any error in the console, and on any request but that for the page.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Browser, type BrowserContext, type Page, chromium, firefox } from "playwright-core";
import { afterAll, expect, onTestFinished, vi } from "vitest";
import { PAGE } from "../built";

const which = (program: string) => execFileSync("which", [program], { encoding: "utf8" }).trim();
const downloads = mkdtempSync(join(tmpdir(), "tohit-"));
const firefoxDownloads = mkdtempSync(join(downloads, "firefox-"));

// Neither browser has a proxy or can look up a name, so it reaches nothing but the page.
const LAUNCHERS = {
  chromium: () =>
    chromium.launch({
      executablePath: process.env.CHROMIUM ?? which("chromium"),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ],
    }),
  firefox: () =>
    firefox.launch({
      // This channel drives a stock Firefox, over WebDriver BiDi. Playwright 1.65 needs a newer one than ESR 153.
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX ?? which("firefox-esr"),
      downloadsPath: firefoxDownloads,
      firefoxUserPrefs: {
        "network.proxy.type": 0,
        "network.dns.disabled": true,
        "network.trr.mode": 5,
        "network.captive-portal-service.enabled": false,
        "dom.push.connection.enabled": false,
        // As users have it. Playwright would let all files on a disk share their storage.
        "security.fileuri.strict_origin_policy": true,
      },
    }),
};

const browsers: Partial<Record<keyof typeof LAUNCHERS, Browser>> = {};
const server = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(readFileSync(PAGE)));
await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));

afterAll(async () => {
  for (const browser of Object.values(browsers)) await browser.close();
  server.close();
  rmSync(downloads, { recursive: true });
});

const [disk, served] = [pathToFileURL(PAGE).href, `http://127.0.0.1:${(server.address() as AddressInfo).port}/`];
const desk = { address: disk, viewport: { width: 1440, height: 900 }, colorScheme: "light" } as const;
const phone = { address: served, viewport: { width: 375, height: 740 }, colorScheme: "dark" } as const;
export const SETTINGS = [
  { name: "Chromium on a desk", browser: "chromium", ...desk },
  { name: "Chromium on a phone", browser: "chromium", ...phone },
  { name: "Firefox on a desk", browser: "firefox", ...desk },
] as const;
export type Setting = (typeof SETTINGS)[number];

/** Opens the page in a browser that has nothing stored. */
export async function visit({ browser, address, viewport, colorScheme }: Setting, at: string = address) {
  browsers[browser] ??= await LAUNCHERS[browser]();
  const context = await browsers[browser].newContext({ viewport, colorScheme });
  const errors: string[] = [];
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  context.on("weberror", (error) => errors.push(String(error.error())));
  context.on("request", (request) => {
    if (!request.isNavigationRequest() && !/^(blob|data):/.test(request.url())) errors.push(request.url());
  });
  onTestFinished(async () => {
    await context.close();
    expect(errors).toEqual([]);
  });
  return openTab(context, at);
}

async function openTab(context: BrowserContext, address: string) {
  const user = new User(await context.newPage());
  await user.page.goto(address);
  await user.settled();
  return user;
}

async function chromiumDownload(page: Page): Promise<string> {
  const download = await page.waitForEvent("download");
  const path = join(downloads, download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** Playwright hears nothing of Firefox's downloads, so this watches their folder. */
async function firefoxDownload(): Promise<string> {
  const finished = () => {
    const [name = "", part] = readdirSync(firefoxDownloads);
    const isWhole = name && !part && !name.endsWith(".part") && statSync(join(firefoxDownloads, name)).size > 0;
    return isWhole && name;
  };
  const name = await vi.waitUntil(finished, { timeout: 30_000 });
  renameSync(join(firefoxDownloads, name), join(downloads, name));
  return join(downloads, name);
}

export class User {
  constructor(readonly page: Page) {}

  region = (name: string) => this.page.getByRole("region", { name, exact: true });
  button = (name: string) => this.page.getByRole("button", { name, exact: true });
  box = (name: string) => this.page.getByRole("textbox", { name, exact: true });
  settled = () => this.page.locator(".bar[aria-busy=false]").waitFor();
  sees = (text: string | RegExp) => this.page.getByText(text).first().waitFor();
  /** Another tab of the same browser. */
  opensTab = (address: string): Promise<User> => openTab(this.page.context(), address);

  async reloads() {
    await this.page.reload();
    await this.page.getByRole("main").waitFor();
  }

  /** The text of each card under Open, which stays open. */
  async storedWork() {
    await this.press("Open");
    await this.region("Your work").waitFor();
    return this.region("Your work").locator("button:not(.quiet)").allTextContents();
  }

  choose = (label: string, option: string) => this.page.getByLabel(label, { exact: true }).selectOption(option);

  async opensExample(title: string) {
    await this.press("Open");
    await this.region("Examples").getByRole("button", { name: title }).click();
    await this.page.getByRole("dialog").waitFor({ state: "detached" });
  }

  /** The scenario's text, or another file's, as the editor shows it. */
  async text(file?: string) {
    const view = await this.page
      .getByRole("group", { name: "View" })
      .getByRole("button", { pressed: true })
      .textContent();
    await this.press("Text");
    await this.page.getByRole("group", { name: "Files" }).getByRole("button", { name: file }).first().click();
    const lines = await this.page.locator(".cm-line").allTextContents();
    await this.press(view!);
    return lines.join("\n");
  }

  async press(...names: string[]) {
    for (const name of names) await this.button(name).click();
  }

  /** Waits for a table that is not old to hold this. */
  async finds(text: string) {
    await this.page.locator(".report:not(.old) table", { hasText: text }).first().waitFor();
  }

  /** Replaces a file's text in the editor, which `fill` cannot do in Firefox. */
  async writes(file: string, text: string) {
    await this.box(`Text of ${file}`).press("ControlOrMeta+a");
    await this.box(`Text of ${file}`).evaluate((editor, text) => {
      const clipboardData = { getData: () => text };
      editor.dispatchEvent(Object.assign(new Event("paste", { bubbles: true, cancelable: true }), { clipboardData }));
    }, text);
  }

  async imports(files: Record<string, string | Buffer>) {
    await this.press("Open");
    const chosen = Object.entries(files).map(([name, content]) => ({
      name,
      mimeType: "",
      buffer: Buffer.from(content),
    }));
    await this.page.locator("dialog input[type=file]").setInputFiles(chosen);
    await this.page.getByRole("dialog").waitFor({ state: "detached" });
  }

  async saves(name: string) {
    const isFirefox = this.page.context().browser() === browsers.firefox;
    const [path] = await Promise.all([isFirefox ? firefoxDownload() : chromiumDownload(this.page), this.press(name)]);
    return { path, bytes: readFileSync(path), text: readFileSync(path, "utf8") };
  }
}
