/** Makes decisions and takes them back. The row changes at once; the server follows. */

import { get, path } from "./api.js";
import { tell } from "./notices.js";
import * as outbox from "./outbox.js";
import { amend } from "./queue.js";
import { KINDS, count } from "./words.js";

/** @import { Feed } from "./feed.js" */
/** @import { Row } from "./queue.js" */
/** @import { Decision, Kind, Status, Visit } from "./types.js" */
/** @typedef {{row: Row, kind: Kind, seen: number, status: Status, decision: Decision | null}} Step What a decision replaced. */

/** A row that came into its place more recently than this may not be the one that the user read there... */
const SETTLING = 1_200;
/** ...unless it has been selected for this long. Keys that come faster than this are one run. */
const GLANCE = 400;
/** More look-alikes than this are not one person's repeats, but many people with a common title. */
const MOST_ALIKE = 20;

export class Decider {
  /** @type {Map<string, string>} Notes that are typed and not yet saved, by candidate. */
  drafts = new Map();
  /** @type {Step[][]} */
  #done = [];
  #haltedAt = -Infinity;

  /**
   * @param {Visit} visit
   * @param {Feed} feed
   * @param {() => void} moved Called when the selection or a row has changed.
   */
  constructor({ role, me }, feed, moved) {
    this.role = role;
    this.me = me;
    this.feed = feed;
    this.queue = feed.queue;
    this.moved = moved;
  }

  /**
   * Whether the user can be taken to mean this row. After one refusal the rest of a run of keys would each
   * fall on the wrong row, so they are refused too.
   * @param {Row} row
   */
  #means(row) {
    const now = performance.now();
    const looked = row === this.queue.selected ? now - this.queue.selectedAt : 0;
    const hasMoved = this.feed.isLoading || (now - row.placedAt < SETTLING && looked < GLANCE);
    if (!hasMoved && now - this.#haltedAt >= GLANCE) return true;
    this.#haltedAt = now;
    tell(
      hasMoved || this.queue.place + 1 < this.queue.shown.length
        ? "The list had just moved, so nothing was decided. Check, and press again."
        : "That was the last one.",
    );
    return false;
  }

  /**
   * Decides, and goes on to the next row.
   * @param {Row} row
   * @param {Kind} kind
   */
  decide(row, kind) {
    if (this.role.closed) return tell("This role is closed, so it takes no decisions.");
    if (!this.#means(row)) return;
    const { queue } = this;
    if (!this.isMine(row, kind)) this.#record([row], kind);
    else this.saveNote(row);
    queue.select(row);
    const next = queue.shown[queue.place + 1];
    if (!next) this.#haltedAt = performance.now();
    queue.select(next);
    this.moved();
  }

  /**
   * What a button does: decides, or takes back the decision that it shows as standing.
   * @param {Row} row
   * @param {Kind} kind
   */
  toggle(row, kind) {
    if (!this.isMine(row, kind)) return this.decide(row, kind);
    if (this.#means(row)) this.takeBack(row);
  }

  /**
   * @param {Row} row
   * @param {Kind} [kind]
   */
  isMine({ decision }, kind = decision?.kind) {
    return decision !== null && decision.by === this.me.name && decision.kind === kind;
  }

  /**
   * @param {Row[]} rows
   * @param {Kind} kind
   */
  #record(rows, kind) {
    const steps = rows.map((row) => ({
      row,
      kind,
      seen: row.seen,
      status: row.status,
      decision: row.decision,
    }));
    this.#done.push(steps);
    rows.forEach((row) => this.#send(row, kind));
    const alike = this.#undecidedAlike().length;
    const same = {
      label: `Same for ${count(alike, "look-alike")}`,
      key: "A",
      run: () => this.repeatForLookAlikes(),
    };
    const whom = rows.length > 1 ? count(rows.length, "look-alike") : rows[0].headline;
    tell(`${KINDS[kind].done}: ${whom}`, ...(alike ? [same] : []), {
      label: "Undo",
      key: "U",
      run: () => this.undo(),
    });
  }

  #undecidedAlike() {
    const last = this.#done.at(-1)?.[0].row;
    const rows = last ? this.queue.groupOf(last).filter((row) => !row.decision) : [];
    return rows.length <= MOST_ALIKE ? rows : [];
  }

  /** Gives the last decision to that candidate's undecided look-alikes too. */
  repeatForLookAlikes() {
    const [rows, last] = [this.#undecidedAlike(), this.#done.at(-1)];
    if (!last || !rows.length || this.feed.isLoading) return;
    this.#record(rows, last[0].kind);
    this.moved();
  }

  /**
   * Puts the typed note on the user's own standing decision.
   * @param {Row} row
   */
  saveNote(row) {
    if (!row.decision || !this.isMine(row) || !this.drafts.get(row.key)?.trim()) return;
    this.#send(row, row.decision.kind);
    tell("The note is saved.");
  }

  /**
   * @param {Row} row
   * @param {Kind} kind
   */
  async #send(row, kind) {
    const note = this.drafts.get(row.key)?.trim() || undefined;
    this.drafts.delete(row.key);
    const decision = { kind, by: this.me.name, at: new Date().toISOString(), note: note ?? null };
    amend(row, {
      decision,
      status: row.do_not_contact ? "unavailable" : KINDS[kind].status,
      edits: row.edits + 1,
    });
    const saved = outbox.post({ role: this.role.role, key: row.key, seen: row.seen, kind, note });
    this.feed.catchUp();
    if (await saved) return;
    if (note) this.drafts.set(row.key, note);
    this.#done = this.#done
      .map((steps) => steps.filter((step) => step.row !== row))
      .filter((steps) => steps.length);
    tell("That decision was not recorded.");
    await this.reread(row);
  }

  /** Takes back the user's last decision on this screen, and returns to that candidate. */
  undo() {
    if (this.feed.isLoading) return;
    const steps = this.#done.pop();
    if (!steps)
      return tell("There is nothing to undo here. To take back an earlier decision, press its button again.");
    steps.forEach((step) => this.#revert(step));
    const row = this.queue.find(steps[0].row.key);
    this.queue.select(row && this.queue.shown.includes(row) ? row : row && this.queue.groupOf(row)[0]);
    tell(
      `Undone: ${steps.length > 1 ? count(steps.length, "look-alike") : (row?.headline ?? "your last decision")}`,
    );
    this.moved();
  }

  /**
   * Takes back the decision that stands on a row, whenever it was made.
   * @param {Row} row
   */
  takeBack(row) {
    if (!row.decision) return;
    const steps = this.#done.findLast((it) => it.some((step) => step.row.key === row.key)) ?? [];
    const [step] = steps.splice(
      steps.findIndex((it) => it.row.key === row.key),
      1,
    );
    this.#done = this.#done.filter((it) => it.length);
    const status = row.fit < (this.feed.head?.cutoff.fit ?? 0) ? "below_cutoff" : "shortlisted";
    this.#revert(step ?? { row, kind: row.decision.kind, seen: row.seen, status, decision: null });
    this.queue.select(row);
    tell(`Undone: ${row.headline}`);
    this.moved();
  }

  /** @param {Step} step */
  async #revert({ row: decided, kind, seen, status, decision }) {
    const row = this.queue.find(decided.key) ?? decided;
    amend(row, { status, decision, edits: row.edits + 1 });
    const undoes = { kind, by: this.me.name };
    const saved = outbox.post({ role: this.role.role, key: row.key, seen, kind: null, undoes });
    this.feed.catchUp();
    await saved;
    await this.reread(row);
  }

  /**
   * Asks the server how a row stands, where the page cannot know.
   * @param {Row} row
   */
  async reread(row) {
    const [{ edits }, { role }] = [row, this.role];
    try {
      await outbox.settled(role);
      const { revision } = await get(path("roles", role));
      const fresh = await get(path("roles", role, "candidates", row.key), { after: revision, blind: true });
      const { status, decision, disputed, do_not_contact } = fresh;
      if (row.edits === edits)
        amend(row, { status, decision, disputed, do_not_contact, seen: fresh.revision });
    } catch {
      this.feed.isStale = true;
    }
    this.feed.dispatchEvent(new Event("change"));
  }
}
