/** Keeps the queue supplied: its first page, the pages after it, and each new ranking. */

import { Failure, get, path } from "./api.js";
import { pause } from "./dom.js";
import { warn } from "./notices.js";
import * as outbox from "./outbox.js";
import { rowsOf } from "./queue.js";

/** @import { Batch, Queue } from "./queue.js" */
/** @import { Page, Query, Role, Visit } from "./types.js" */
/** @import { View } from "./views.js" */

const PAGE_ROWS = 50;
const MOST_ROWS = 1_000;
/** A new ranking waits until the user's hands have rested this long. */
const QUIET = 700;
const POLL = 10_000;
const RETRY = 2_000;

export class Feed extends EventTarget {
  /** @type {Page | undefined} The counts and the cut-off. */
  head;
  /** @type {unknown} Why no more rows can be had. */
  error;
  isLoading = false;
  /** Whether the user's last decision is still to be ranked. */
  isRanking = false;
  /** Whether someone else has changed the ranking since it was shown. */
  isStale = false;
  /** @type {number | undefined} How many the last ranking moved up. */
  climbers;

  #loads = 0;
  #decisions = 0;
  #revision = 0;
  #touchedAt = 0;
  #isExtending = false;

  /**
   * @param {Visit} visit
   * @param {Queue} queue
   * @param {{view: View, narrowing: Query}} asked
   * @param {() => number} topPlace The place of the first row that is in the window.
   */
  constructor({ role, signal }, queue, asked, topPlace) {
    super();
    this.role = role;
    this.signal = signal;
    this.queue = queue;
    this.asked = asked;
    this.topPlace = topPlace;
    // A poll that fails is made good by the next.
    const poll = () => document.hidden || this.#poll().catch(() => {});
    const timer = setInterval(poll, POLL);
    addEventListener("focus", poll, { signal });
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      this.#loads++;
    });
  }

  /** Notes that the user is pressing a key, pointing or scrolling. */
  touch() {
    this.#touchedAt = performance.now();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {Query} query
   * @returns {Promise<Page>}
   */
  #get(query) {
    return get(path("roles", this.role.role, "candidates"), { ...this.asked.narrowing, ...query });
  }

  /**
   * Reads the latest ranking from its top, until a page's worth of rows are not among the `known`.
   * @param {Set<string>} known
   * @param {number} after
   * @returns {Promise<Batch & {head: Page}>}
   */
  async #gather(known, after) {
    const { query } = this.asked.view;
    const limit = Math.min(MOST_ROWS, known.size + PAGE_ROWS);
    const first = await this.#get({ ...query, limit, after });
    let [rows, next] = [rowsOf(first), first.next];
    while (next && rows.filter((row) => !known.has(row.key)).length < PAGE_ROWS) {
      const page = await this.#get({ ...query, limit, cursor: next });
      [rows, next] = [[...rows, ...rowsOf(page)], page.next];
    }
    // Only a narrowing by status leaves the counts as they are.
    return { rows, next, head: query.status ? first : await this.#get({ limit: 1 }) };
  }

  /**
   * Shows the latest ranking from its top.
   * @param {boolean} [stay] Keep the selected candidate selected.
   */
  async load(stay = false) {
    const [load, { queue }] = [++this.#loads, this];
    this.isLoading = true;
    this.error = undefined;
    this.#changed();
    try {
      const after = Math.max(this.role.revision, await outbox.settled(this.role.role));
      const batch = await this.#gather(stay ? queue.keysThrough(queue.place) : new Set(), after);
      if (load !== this.#loads) return;
      queue.reset(batch, stay ? queue.selected?.key : undefined);
      this.head = batch.head;
      this.#revision = batch.head.revision;
      this.isStale = false;
      this.climbers = undefined;
    } catch (error) {
      if (load !== this.#loads) return;
      queue.reset({ rows: [], next: null });
      this.error = error;
    }
    this.isLoading = false;
    this.#changed();
  }

  /** Adds the next page. If its ranking is no longer kept, the latest one supplies those not yet shown. */
  async extend() {
    const [load, { queue }, cursor] = [this.#loads, this, this.queue.next];
    if (!cursor || this.#isExtending || this.isLoading || this.error) return;
    // Look-alikes fold away, so a pool that is full of them needs larger pages to fill the window.
    const limit = Math.min(MOST_ROWS, PAGE_ROWS + queue.keysThrough(Infinity).size - queue.shown.length);
    this.#isExtending = true;
    try {
      const batch = await this.#get({ ...this.asked.view.query, cursor, limit }).then(
        (page) => ({ rows: rowsOf(page), next: page.next }),
        (error) => (isGone(error) ? this.#gather(queue.keysThrough(Infinity), 0) : Promise.reject(error)),
      );
      if (load === this.#loads && cursor === queue.next) queue.append(batch);
    } catch (error) {
      await this.#recover(error);
    }
    this.#isExtending = false;
    if (!this.signal.aborted) this.#changed();
  }

  /** Follows a decision with its ranking. Only one request waits at a time, or they would hold up the decisions. */
  async catchUp() {
    this.#decisions++;
    if (this.isRanking) return;
    this.isRanking = true;
    this.#changed();
    while (!this.signal.aborted && !(await this.#rerank().catch((error) => this.#recover(error))));
    this.isRanking = false;
    this.#changed();
  }

  /** False if it was overtaken by another decision. */
  async #rerank() {
    const [load, decisions, { queue }] = [this.#loads, this.#decisions, this];
    const isCurrent = () => load === this.#loads && decisions === this.#decisions;
    const after = await outbox.settled(this.role.role);
    if (this.isLoading) return true;
    if (!isCurrent()) return false;
    const anchor = () => Math.max(queue.place, this.topPlace());
    const batch = this.asked.view.isRanked
      ? await this.#gather(queue.keysThrough(anchor()), after)
      : undefined;
    const head = batch?.head ?? (await this.#get({ limit: 1, after }));
    if (!isCurrent() || head.revision < after) return false;
    this.head = head;
    this.#changed();
    while (batch && isCurrent() && performance.now() - this.#touchedAt < QUIET) await pause(50);
    if (!isCurrent()) return false;
    this.#revision = head.revision;
    if (!batch) return true;
    this.climbers = queue.rerank(batch, anchor());
    this.isStale = false;
    return true;
  }

  /**
   * Waits a while. False if the request is then worth sending again.
   * @param {unknown} error
   */
  async #recover(error) {
    const isPassing = isGone(error) || (error instanceof Failure && error.isPassing);
    if (this.signal.aborted) return true;
    if (!isPassing) this.error = error;
    else if (!isGone(error)) await pause(RETRY).then(warn(error));
    return !isPassing;
  }

  /** Someone else's change never moves the list. It is only announced. */
  async #poll() {
    /** @type {Role} */
    const { ranked_revision } = await get(path("roles", this.role.role));
    if (this.isLoading || this.isRanking || (ranked_revision ?? 0) <= this.#revision) return;
    if (!this.queue.shown.length) return this.load();
    this.isStale = true;
    this.#changed();
  }
}

/** @param {unknown} error */
const isGone = (error) => error instanceof Failure && error.status === 410;
