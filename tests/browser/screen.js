/** Reads and works the review screen, as a recruiter would. */

import assert from "node:assert/strict";

import { eventually, ranking } from "./desk.js";

/** @import { Page } from "playwright-core" */

const TRADES = [
  "Recruiter",
  "Payroll Officer",
  "Staff Nurse",
  "Data Engineer",
  "Chef",
  "HR Manager",
  "Teacher",
];

/**
 * A file of people whose headlines all differ.
 * @param {number} count
 */
export function crowd(count) {
  const rows = Array.from(
    { length: count },
    (_, at) => `${at + 1},${TRADES[at % TRADES.length]} at Firm ${at + 1}`,
  );
  return ["id,headline", ...rows].join("\n");
}

/**
 * @param {Page} page
 * @param {string} name
 */
export const click = (page, name) => page.getByRole("button", { name, exact: true }).first().click();

/**
 * @param {Page} page
 * @param {string} name
 */
export const follow = (page, name) => page.getByRole("link", { name, exact: true }).first().click();

/**
 * @param {Page} page
 * @param {string | RegExp} text
 */
export const sees = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

/** @param {Page} page */
export const headlines = (page) => page.locator(".row .headline").allTextContents();

/** @param {Page} page */
export const selected = (page) => page.locator(".selected .headline").textContent();

/**
 * Waits until the list has rows, and is neither loading nor ranking.
 * @param {Page} page
 */
export async function rested(page) {
  await page.locator('.rows[aria-busy="false"] .row').first().waitFor();
  await page.getByText("Ranking…").waitFor({ state: "detached" });
}

/**
 * Takes long enough over the selected row to have read it, and presses a key.
 * @param {Page} page
 * @param {string} key
 */
export async function readThen(page, key) {
  await page.waitForTimeout(450);
  await page.keyboard.press(key);
}

/**
 * Opens a part of the list.
 * @param {Page} page
 * @param {string} label
 */
export async function view(page, label) {
  await page.getByRole("group", { name: "Show" }).getByRole("button", { name: label }).click();
  await page.locator('.rows[aria-busy="false"]').waitFor({ state: "attached" });
}

/**
 * Waits until these are all the decisions that the server holds.
 * @param {string} role
 * @param {Record<string, string>} expected The kind of each decision, by headline.
 */
export function decided(role, expected) {
  return eventually(async () => {
    const rows = (await ranking(role)).filter((row) => row.decision);
    assert.deepEqual(Object.fromEntries(rows.map((row) => [row.headline, row.decision?.kind])), expected);
  });
}

/**
 * @param {Page} page
 * @param {string} name
 * @param {string | Buffer} contents
 */
export const choose = (page, name, contents) =>
  page
    .locator("input[type=file]")
    .setInputFiles({ name, mimeType: "text/csv", buffer: Buffer.from(contents) });

/**
 * Presses a button, and gives the file that it saves.
 * @param {Page} page
 * @param {string} name
 */
export async function save(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), click(page, name)]);
  return {
    name: download.suggestedFilename(),
    text: (await (await download.createReadStream()).toArray()).join(""),
  };
}
