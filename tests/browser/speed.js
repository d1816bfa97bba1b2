/** A benchmark: the page on a small pool and on a large one, side by side. See docs/reviewing.md. */

import { readFileSync } from "node:fs";

import { closeAll, ranked, visit } from "./desk.js";
import { rested } from "./screen.js";

/** @import { Page } from "playwright-core" */

const SIZES = [1_000, 100_000];
const ROUNDS = 9;
const DEEP = 1_000;

/**
 * Distinct headlines, from a file of job titles.
 * @param {string[]} titles
 * @param {number} count
 */
function pool(titles, count) {
  const title = (/** @type {number} */ at) => titles[(at * 7_919) % titles.length].replaceAll('"', "");
  const rows = Array.from(
    { length: count },
    (_, at) => `${at},"${title(at)} at Firm ${at} | ${title(at * 3 + 1)}"`,
  );
  return ["id,headline", ...rows].join("\n");
}

/**
 * Milliseconds from a key until its effect has come, and the page is laid out.
 * @param {Page} page
 * @param {string} key
 * @param {"drawn" | "loaded" | "ranked"} until
 */
function time(page, key, until) {
  return page.evaluate(async ([key, until]) => {
    performance.clearResourceTimings();
    const start = performance.now();
    dispatchEvent(new KeyboardEvent("keydown", { key }));
    const hasRanking = () =>
      performance.getEntriesByType("resource").some(({ name }) => name.includes("after="));
    const isWaiting = {
      drawn: () => false,
      loaded: () => document.querySelector('.rows[aria-busy="true"]'),
      ranked: () => !hasRanking(),
    }[until];
    while (isWaiting()) await new Promise((resolve) => setTimeout(resolve));
    document.body.getBoundingClientRect();
    return performance.now() - start;
  }, /** @type {const} */ ([key, until]));
}

/**
 * @param {Page} page
 * @param {string} words
 */
async function search(page, words) {
  const answer = page.waitForEvent("requestfinished", (request) => request.url().includes(`q=${words}`));
  await page.getByLabel("Search the list").fill(words);
  const { responseEnd } = (await answer).timing();
  await page.getByLabel("Search the list").fill("");
  await page.waitForEvent("requestfinished", (request) => /candidates\?(?!.*q=)/.test(request.url()));
  await rested(page);
  await page.getByLabel("Search the list").blur();
  return responseEnd;
}

/** @type {Record<string, Record<number, number[]>>} */
const times = {};

/**
 * @param {Page} page
 * @param {number} size
 */
async function measure(page, size) {
  /** @param {string} step @param {number} milliseconds */
  const note = (step, milliseconds) => ((times[step] ??= {})[size] ??= []).push(milliseconds);
  /** @param {string} where */
  async function decide(where) {
    for (let round = 0; round < ROUNDS; round++) {
      await page.waitForTimeout(450);
      note(`a key, ${where}`, await time(page, round % 3 ? "x" : "s", "drawn"));
      await rested(page);
      await page.waitForTimeout(450);
      note(`a decision to its ranking, ${where}`, await time(page, "x", "ranked"));
      await rested(page);
    }
  }
  await rested(page);
  note("the first search", await search(page, "manager"));
  for (let round = 0; round < ROUNDS; round++) {
    note("a search", await search(page, "engineer"));
    note("the list, loaded and drawn", await time(page, "t", "loaded"));
  }
  await decide("at the top");
  while ((await page.locator(".row").count()) < Math.min(DEEP, size * 0.9))
    await page.locator(".foot").scrollIntoViewIfNeeded();
  await page
    .locator(".row .main")
    .nth(DEEP * 0.8)
    .click();
  await decide(`${DEEP * 0.8} rows down`);
}

const titles = readFileSync(process.argv[2], "utf8").split(/\r?\n/).filter(Boolean);
for (const size of SIZES) await ranked(`pool-${size}`, pool(titles, size));
for (const size of SIZES) await visit(`/#/roles/pool-${size}`, (page) => measure(page, size));
await closeAll();

const median = (/** @type {number[]} */ values) =>
  Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]);
console.table(
  Object.fromEntries(
    Object.entries(times).map(([step, each]) => [
      step,
      Object.fromEntries(SIZES.map((size) => [`${size}, ms`, median(each[size])])),
    ]),
  ),
);
