// Runs scenarios in WebAssembly, and holds their tables and their report to the binary's, byte for byte.
// Usage: node same.mjs MODULE TOHIT SCENARIO...

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";

/** @typedef {{ memory: WebAssembly.Memory, buffer: (length: number) => number, run: (fights: number) => number }} Core */

const FIGHTS = 70;
const TABLES = ["summary", "outcomes", "distributions", "derived", "timeline", "attackers"];
const [modulePath, tohit, ...scenarios] = process.argv.slice(2);
const module = new WebAssembly.Module(readFileSync(modulePath));

/**
 * The core asks nothing of its host, so whatever a dependency imports fails if it is called.
 * @returns {Core}
 */
function instance() {
  /** @type {Record<string, Record<string, () => never>>} */
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) {
    (imports[from] ??= {})[name] = () => assert.fail(`the core called ${name}`);
  }
  return /** @type {Core} */ (new WebAssembly.Instance(module, imports).exports);
}

/**
 * @param {string} scenario
 * @returns {string}
 */
function inWebAssembly(scenario) {
  const beside = readdirSync(dirname(scenario)).filter((name) => /\.(rhai|csv)$/.test(name));
  const files = [basename(scenario), ...beside].flatMap((name) => [name, readFileSync(join(dirname(scenario), name), "utf8")]);
  const [core, input] = [instance(), Buffer.from(files.join("\0"))];
  /** @param {number} length */
  const buffer = (length) => {
    const start = core.buffer(length) >>> 0;
    return Buffer.from(core.memory.buffer, start, length);
  };
  buffer(input.length).set(input);
  return buffer(core.run(FIGHTS)).toString();
}

/**
 * @param {string} scenario
 * @returns {string}
 */
function inBinary(scenario) {
  const out = mkdtempSync(join(tmpdir(), "tohit-"));
  execFileSync(tohit, ["run", scenario, "--quiet", "--fights", `${FIGHTS}`, "--format", "csv,html", "--out", out]);
  const files = [...TABLES.map((table) => `${table}.csv`), "report.html"].map((name) => readFileSync(join(out, name), "utf8"));
  rmSync(out, { recursive: true });
  return files.join("");
}

assert.ok(scenarios.length > 0, "give a scenario");
for (const scenario of scenarios) {
  const [found, expected] = [inWebAssembly(scenario), inBinary(scenario)].map((text) => text.split("\n"));
  expected.forEach((line, number) => assert.equal(found[number], line, `${scenario}:\n${found[number]}\n${line}`));
  assert.equal(found.length, expected.length, scenario);
  console.log(`${scenario}: the same ${found.length} lines`);
}
