/** Numbers, dates and the API's terms, as a recruiter reads them. */

const NUMBERS = new Intl.NumberFormat("en");
const DAYS = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });
const MOMENTS = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

/** What each decision is called, before and after it is made, and the status and key that go with it. */
export const KINDS = /** @type {const} */ ({
  star: { verb: "Star", done: "Starred", status: "starred", key: "S" },
  reject: { verb: "Reject", done: "Rejected", status: "rejected", key: "X" },
  unavailable: { verb: "Unavailable", done: "Marked unavailable", status: "unavailable", key: "N" },
});

export const EVERY_KIND = /** @type {import("./types.js").Kind[]} */ (Object.keys(KINDS));

export const STATUSES = {
  starred: "Starred",
  shortlisted: "Shortlisted",
  below_cutoff: "Below the cut-off",
  filtered: "Filtered out",
  unavailable: "Unavailable",
  rejected: "Rejected",
};

/** @param {number} value */
export const number = (value) => NUMBERS.format(value);

/**
 * @param {number} value
 * @param {string} one The noun, whose plural adds an "s".
 */
export const count = (value, one) => `${number(value)} ${one}${value === 1 ? "" : "s"}`;

/** @param {number} share */
export const percent = (share) => `${Math.round(share * 100)}%`;

/** @param {number} shift */
export const signed = (shift) => `${shift < 0 ? "−" : "+"}${Math.abs(shift).toFixed(2)}`;

/** @param {string} at */
export const day = (at) => DAYS.format(new Date(at));

/** @param {string} at */
export const moment = (at) => MOMENTS.format(new Date(at));

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * The API's messages start in lower case and have no full stop.
 * @param {string} text
 */
export const sentence = (text) => capital(text) + (/[.!?]$/.test(text) ? "" : ".");

/** @param {string} text */
export const lines = (text) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** @param {unknown} error */
export const explain = (error) => sentence(error instanceof Error ? error.message : String(error));
