/**
 * Sends decisions one at a time, in the order in which they were made. They wait in session storage until the
 * server has them, so a lost connection, a reload or a new sign-in loses none.
 */

import { Failure, call, get, path } from "./api.js";
import { confirm } from "./dialog.js";
import { h, pause } from "./dom.js";
import { hush, warn } from "./notices.js";
import { KINDS, moment } from "./words.js";

/** @import { Decision, Detail, Kind } from "./types.js" */

/**
 * @typedef {object} Letter
 * @property {string} role
 * @property {string} key
 * @property {number} seen The revision at which the user was shown this candidate.
 * @property {Kind | null} kind Null for an undo.
 * @property {string} [note]
 * @property {Pick<Decision, "kind" | "by">} [undoes]
 * @property {boolean} [tried] Whether it may have arrived already.
 */

const LONGEST_PAUSE = 5_000;

/** @type {Letter[]} */
let letters = [];
/** @type {WeakMap<Letter, (saved: boolean) => void>} */
const receipts = new WeakMap();
/** @type {Map<string, number>} */
const revisions = new Map();
let shelf = "";
let sending = Promise.resolve();

const store = () => sessionStorage.setItem(shelf, JSON.stringify(letters));

/**
 * Sends what this user left unsent in this tab. Another user's decisions are never sent under their name.
 * @param {string} user
 */
export function resume(user) {
  shelf = `outbox ${user}`;
  letters = JSON.parse(sessionStorage.getItem(shelf) ?? "[]");
  sending = drain();
}

export const isEmpty = () => letters.length === 0;

/**
 * Waits for all that is unsent, and gives the revision that holds this user's last decision in `role`.
 * @param {string} role
 */
export async function settled(role) {
  await sending;
  return revisions.get(role) ?? 0;
}

/**
 * @param {Letter} letter
 * @returns {Promise<boolean>} Whether it was saved. If not, the user has been told why.
 */
export function post(letter) {
  const receipt = new Promise((resolve) => receipts.set(letter, resolve));
  letters.push(letter);
  store();
  if (letters.length === 1) sending = drain();
  return receipt;
}

async function drain() {
  /** @type {(() => void) | undefined} */
  let takeBack;
  for (let wait = 250; letters.length;) {
    const letter = letters[0];
    let saved = false;
    try {
      saved = await deliver(letter);
    } catch (error) {
      // The page now asks for a sign-in, and loads anew after it.
      if (error instanceof Failure && error.status === 401) return;
      if (error instanceof Failure && error.isPassing) {
        takeBack ??= warn(
          "No connection. Your decisions are kept in this tab, and are sent as soon as it is back",
        );
        await pause((wait = Math.min(wait * 2, LONGEST_PAUSE)));
        continue;
      }
      warn(`A decision was not saved: ${error instanceof Error ? error.message : error}`);
    }
    // A later undo of what was not saved would take back something else.
    const finished = letters.filter(
      (other) => other === letter || (!saved && other.key === letter.key && other.role === letter.role),
    );
    letters = letters.filter((other) => !finished.includes(other));
    store();
    finished.forEach((other) => receipts.get(other)?.(saved));
  }
  takeBack?.();
}

/**
 * @param {Letter} letter
 * @returns {Promise<boolean>}
 */
async function deliver(letter) {
  const { role, key, kind, note, seen, undoes, tried } = letter;
  // A decision can be sent twice, but a second undo would take back the decision before.
  if (undoes && tried) {
    const { decision, revision } = await latest(letter);
    revisions.set(role, revision);
    if (decision?.kind !== undoes.kind || decision.by !== undoes.by) return true;
  }
  letter.tried = true;
  store();
  try {
    const address = path("roles", role, "candidates", key, "decision");
    const answer = await (kind
      ? call("PUT", address, { json: { kind, note, seen } })
      : call("DELETE", address, { query: { seen } }));
    revisions.set(role, answer.revision);
    return true;
  } catch (error) {
    if (!(error instanceof Failure) || error.seen === undefined) throw error;
    if (!(await overrules(letter))) return false;
    return deliver(Object.assign(letter, { seen: error.seen, tried: false }));
  }
}

/**
 * @param {Letter} letter
 * @returns {Promise<Detail>}
 */
async function latest({ role, key }) {
  const { revision } = await get(path("roles", role));
  return get(path("roles", role, "candidates", key), { after: revision, blind: true });
}

/** @param {Letter} letter */
async function overrules(letter) {
  const { headline, decision } = await latest(letter);
  if (!decision) return true;
  const { kind, by, at, note } = decision;
  const body = [
    h("blockquote", {}, headline),
    h("p", {}, `${KINDS[kind].done} by ${by} on ${moment(at)}, after your list was loaded.`),
    note && h("details", {}, h("summary", {}, "Their note"), h("p", { class: "note" }, note)),
  ];
  hush();
  const agree =
    letter.kind === "unavailable" ? "Mark unavailable" : letter.kind ? KINDS[letter.kind].verb : "Undo it";
  return confirm(`${by} decided first`, body, { close: "Keep theirs", agree: `${agree} anyway` });
}
