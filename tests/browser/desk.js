/** A server on a fresh folder and a browser, which all tests share; and what a test does with them. */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as pause } from "node:timers/promises";

import axe from "axe-core";
import { chromium } from "playwright-core";

/** @import { BrowserContextOptions, Page } from "playwright-core" */

/** Nothing waits this long unless it has failed, however busy the machine is. */
const PATIENCE = 60_000;
export const SAMPLE = join(import.meta.dirname, "../../events/candidates.csv");

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const paths = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((it) => join(it, name)),
  );
  return (
    process.env.CHROMIUM ?? paths.find(existsSync) ?? assert.fail("install chromium, or name it in CHROMIUM")
  );
}

const folder = mkdtempSync(join(tmpdir(), "shortlist-browser-"));
const binary = process.env.SHORTLIST ?? join(import.meta.dirname, "../../target/release/shortlist");
const server = spawn(binary, ["serve", "--data", folder, "--port", "0"], {
  stdio: ["ignore", "pipe", "inherit"],
  env: { ...process.env, USER: "ana" },
});
process.on("exit", () => server.kill());
const [firstLine] = await Promise.race([once(createInterface(server.stdout), "line"), once(server, "exit")]);
assert.match(String(firstLine), /^http:/, "shortlist serve did not start");

/** @type {string} */
export const origin = firstLine;

export const browser = await chromium.launch({
  executablePath: findChromium(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});

export async function closeAll() {
  await browser.close();
  server.kill();
  await once(server, "exit");
  rmSync(folder, { recursive: true });
}

/**
 * Calls the API as a teammate would.
 * @param {string} method
 * @param {string} path
 * @param {unknown} [json]
 * @returns {Promise<any>}
 */
export async function api(method, path, json) {
  const answer = await fetch(`${origin}/${path}`, {
    method,
    body: JSON.stringify(json),
    headers: { "x-shortlist-user": "ben" },
  });
  const body = await answer.json();
  assert.ok(answer.ok, `${method} ${path}: ${body.detail}`);
  return body;
}

/**
 * Tries `check` until it passes.
 * @template T
 * @param {() => Promise<T>} check
 */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE; ; await pause(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/**
 * @param {string} role
 * @param {string | Buffer} contents
 * @param {string} [name]
 */
export async function upload(role, contents, name = "week1.csv") {
  const { upload, url } = await api("POST", `roles/${role}/uploads`, { name });
  await fetch(url, { method: "PUT", body: new Blob([Buffer.from(contents)]) });
  while ((await api("GET", `roles/${role}/uploads/${upload}`)).state === "pending") await pause(50);
}

/**
 * A role that has ranked one file.
 * @param {string} role
 * @param {string | Buffer} contents
 * @param {object} [settings]
 */
export async function ranked(role, contents, settings) {
  await api("PUT", `roles/${role}`, { keywords: ["human resources"], ...settings });
  await upload(role, contents);
  return ranking(role);
}

/**
 * The role's latest ranking, as the server has it.
 * @param {string} role
 * @param {string} [query]
 * @returns {Promise<import("../../shared/api/page/types.js").Candidate[]>}
 */
export async function ranking(role, query = "") {
  const { revision } = await api("GET", `roles/${role}`);
  return (await api("GET", `roles/${role}/candidates?limit=1000&after=${revision}&${query}`)).candidates;
}

/**
 * Runs `steps` in a new tab. They fail on an uncaught error, on anything that the page's policy blocks, and on any
 * request that leaves this machine.
 * @param {string} address
 * @param {(page: Page) => Promise<unknown>} steps
 * @param {BrowserContextOptions} [options]
 */
export async function visit(address, steps, options) {
  const context = await browser.newContext({
    viewport: { width: 1280, height: 800 },
    reducedMotion: "reduce",
    ...options,
  });
  context.setDefaultTimeout(PATIENCE);
  const page = await context.newPage();
  /** @type {string[]} */
  const faults = [];
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on(
    "console",
    (message) => /Content Security Policy|Trusted/.test(message.text()) && faults.push(message.text()),
  );
  page.on(
    "request",
    (request) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || faults.push(request.url()),
  );
  page.on("dialog", (dialog) =>
    dialog.type() === "beforeunload" ? dialog.accept() : faults.push(dialog.message()),
  );
  try {
    await page.goto(new URL(address, origin).href);
    await steps(page);
  } finally {
    await context.close();
    assert.deepEqual(faults, []);
  }
}

/**
 * Checks what is on the screen with axe, in light and in dark, and that nothing is wider than the window. With
 * SCREENSHOTS set to a folder, saves a picture of it there.
 * @param {Page} page
 * @param {string} state
 */
export async function audit(page, state) {
  await page.locator("main:not([inert])").waitFor();
  if (await page.evaluate("typeof axe === 'undefined'")) await page.evaluate(axe.source);
  for (const colorScheme of /** @type {const} */ (["dark", "light"])) {
    await page.emulateMedia({ colorScheme });
    const options = {
      resultTypes: ["violations"],
      preload: false,
      ...(colorScheme === "dark" && { runOnly: ["color-contrast", "link-in-text-block"] }),
    };
    /** @type {axe.Result[]} */
    const violations = await page.evaluate(`axe.run(${JSON.stringify(options)}).then((it) => it.violations)`);
    const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${state}-${colorScheme}.png`) });
    assert.deepEqual(found, [], `${state}, ${colorScheme}`);
  }
  assert.ok(
    await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
    `${state} is too wide`,
  );
}
