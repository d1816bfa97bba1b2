/**
 * The rows on the screen, and the user's place among them.
 *
 * Invariant: a new ranking never moves the selected row or any row above it. It orders only those still to come.
 */

/** @import { Candidate, Page, Status } from "./types.js" */

/**
 * @typedef {object} Placing
 * @property {number} seen The revision that the row came from.
 * @property {Status} section Its status when it took its place, which tells on which side of the cut-off it stands.
 * @property {number} placedAt When it last came into someone else's place.
 * @property {number} climbed How many places the last ranking moved it up; negative for down.
 * @property {number} edits How often the user has decided on it, so that a late answer cannot undo that.
 * @property {number} version Rises with each change, so that only what changed is drawn again.
 */

/** @typedef {Candidate & Placing} Row */

/** @typedef {{rows: Row[], next: string | null}} Batch */

/**
 * @param {Page} page
 * @returns {Row[]}
 */
export const rowsOf = ({ candidates, revision }) =>
  candidates.map((it) => ({
    ...it,
    seen: revision,
    section: it.status,
    placedAt: -Infinity,
    climbed: 0,
    edits: 0,
    version: 0,
  }));

/**
 * @param {Row} row
 * @param {Partial<Row>} change
 */
export const amend = (row, change) => Object.assign(row, change, { version: row.version + 1 });

/** @param {Row} row */
const groupName = (row) => (row.look_alike === null ? row.key : String(row.look_alike));

export class Queue {
  /** @type {Map<string, Row[]>} Look-alikes together, in the order of each group's first. */
  #groups = new Map();
  /** @type {Set<string>} */
  #unfolded = new Set();
  /** @type {Row[]} The first of each group, and all of an unfolded one. */
  shown = [];
  /** @type {Row | undefined} */
  selected;
  selectedAt = -Infinity;
  /** @type {string | null} The cursor of the rows that are not loaded yet. */
  next = null;

  /** @param {Row} row */
  groupOf(row) {
    return this.#groups.get(groupName(row)) ?? [row];
  }

  /** @param {Row} row */
  isUnfolded(row) {
    return this.#unfolded.has(groupName(row));
  }

  /** @param {string} key */
  find(key) {
    return [...this.#groups.values()].flat().find((row) => row.key === key);
  }

  /** The selected row's place in `shown`. */
  get place() {
    return this.selected ? this.shown.indexOf(this.selected) : -1;
  }

  /**
   * The groups of the rows shown, down to `place`.
   * @param {number} place
   */
  #through(place) {
    return new Map(this.shown.slice(0, place + 1).map((row) => [groupName(row), this.groupOf(row)]));
  }

  /** @param {number} place */
  keysThrough(place) {
    return new Set([...this.#through(place).values()].flat().map((row) => row.key));
  }

  /** @param {Row | undefined} row */
  select(row) {
    if (!row || row === this.selected) return;
    this.selected = row;
    this.selectedAt = performance.now();
    if (!this.shown.includes(row)) this.toggle(row);
  }

  /**
   * Unfolds or folds a row's look-alikes.
   * @param {Row} row
   */
  toggle(row) {
    if (!this.#unfolded.delete(groupName(row))) this.#unfolded.add(groupName(row));
    this.#lay();
    if (this.selected && this.place < 0) this.select(this.groupOf(this.selected)[0]);
  }

  /**
   * Starts again with other rows.
   * @param {Batch} batch
   * @param {string} [key] Whom to select, if they are among them.
   */
  reset(batch, key) {
    this.#groups.clear();
    this.#unfolded.clear();
    this.selected = undefined;
    batch.rows.forEach((row) => (row.placedAt = performance.now()));
    this.append(batch);
    if (key) this.select(this.find(key));
  }

  /**
   * Adds those who are not here yet.
   * @param {Batch} batch
   */
  append({ rows, next }) {
    for (const row of rows) {
      const group = this.#groups.get(groupName(row)) ?? [];
      if (!group.some(({ key }) => key === row.key)) this.#groups.set(groupName(row), [...group, row]);
    }
    this.next = next;
    this.#lay();
    if (!this.selected) this.select(this.shown[0]);
  }

  /**
   * Puts the rows below `place` in a new ranking's order. Those above stay, with their new fits.
   * @param {Batch} batch
   * @param {number} place
   * @returns {number} How many moved up.
   */
  rerank(batch, place) {
    const old = this.shown;
    const before = new Map(old.map((row, at) => [row.key, at]));
    this.#groups = this.#through(Math.max(place, this.place));
    const fresh = new Map(batch.rows.map((row) => [row.key, row]));
    const kept = new Set([...this.#groups.values()].flat());
    for (const row of kept) {
      const { section, placedAt, edits } = row;
      amend(row, { ...fresh.get(row.key), section, placedAt, edits, climbed: 0 });
    }
    this.append(batch);

    // Rows that only close the gap which a decided one has left did not climb.
    const come = this.shown.filter((row) => !kept.has(row));
    const was = (/** @type {Row} */ row) =>
      before.get(row.key) ?? before.size + (row.previous_rank ?? row.rank);
    const order = new Map(come.toSorted((a, b) => was(a) - was(b)).map((row, at) => [row, at]));
    come.forEach((row, at) => {
      const fromAfar = before.has(row.key) ? 0 : (row.previous_rank ?? 0) - row.rank;
      row.climbed = Math.max((order.get(row) ?? at) - at, fromAfar > 1 ? fromAfar : -Infinity);
    });
    this.shown.forEach((row, at) => {
      row.placedAt = old[at]?.key === row.key ? old[at].placedAt : performance.now();
    });
    return come.filter((row) => row.climbed > 0).length;
  }

  #lay() {
    this.shown = [...this.#groups].flatMap(([name, rows]) => (this.#unfolded.has(name) ? rows : [rows[0]]));
  }
}
