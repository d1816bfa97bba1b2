/** One candidate's line in the list. */

import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { badge } from "./parts.js";
import { EVERY_KIND, KINDS, STATUSES, capital, count, number, signed } from "./words.js";

/** @import { Decider } from "./decider.js" */
/** @import { Queue, Row } from "./queue.js" */
/** @import { Candidate } from "./types.js" */

/**
 * What a line needs of the screen around it.
 * @typedef {object} Desk
 * @property {Queue} queue
 * @property {Decider} decider
 * @property {string | undefined} newest The latest upload, if there was one before it.
 * @property {(row: Row) => void} open
 * @property {(row: Row) => void} unfold
 */

/**
 * The headline, with the part that counted in bold.
 * @param {Candidate} candidate
 */
export function headline({ headline, reasons }) {
  const part = reasons?.part ?? "";
  const start = headline.indexOf(part);
  if (start < 0) return [headline];
  return [headline.slice(0, start), h("b", {}, part), headline.slice(start + part.length)];
}

/** @param {number} fit */
export function gauge(fit) {
  const level = h("i");
  level.style.width = `${fit * 100}%`;
  return h(
    "span",
    { class: "fit" },
    h("span", { class: "unseen" }, "Fit "),
    fit.toFixed(2),
    h("span", { class: "gauge" }, level),
  );
}

/**
 * The three buttons, and a function that brings them up to date.
 * @param {Decider} decider
 * @param {boolean} withWords
 * @param {() => Row | undefined} whom
 */
export function decisionButtons(decider, withWords, whom) {
  const buttons = EVERY_KIND.map((kind) => {
    const { verb, key } = KINDS[kind];
    /** @param {MouseEvent} event */
    function click(event) {
      const row = whom();
      // The second half of a double click would take back the first, or fall on the next candidate.
      if (row && event.detail < 2) decider.toggle(row, kind);
    }
    const words = withWords && [verb, h("kbd", { "aria-hidden": true }, key)];
    return h(
      "button",
      {
        class: kind,
        "aria-label": withWords ? null : verb,
        title: `${verb} (${key})`,
        disabled: decider.role.closed,
        click,
      },
      icon(kind),
      words,
    );
  });
  const update = () => {
    const row = whom();
    buttons.forEach(
      (button, at) => (button.ariaPressed = String(!!row && decider.isMine(row, EVERY_KIND[at]))),
    );
  };
  return { element: h("div", { class: "decisions" }, buttons), buttons, update };
}

/**
 * @param {Row} row
 * @param {Desk} desk
 */
function badges(row, { newest, decider }) {
  const { status, decision, starred_in, look_alike_decision } = row;
  const by = decision && !decider.isMine(row) ? ` by ${decision.by}` : "";
  const tone = status === "starred" ? "star" : status === "rejected" ? "bad" : "";
  const label = decision ? KINDS[decision.kind].done : STATUSES[status];
  return [
    row.do_not_contact
      ? badge("Do not contact", "bad")
      : (decision || status !== row.section) && badge(label + by, tone),
    row.disputed && badge("Disputed", "warn"),
    row.first_seen.upload === newest && badge("New", "good"),
    starred_in.length > 0 &&
      badge(`Starred in ${starred_in.length > 1 ? count(starred_in.length, "role") : starred_in[0]}`),
    !decision && look_alike_decision && badge(`Look-alike ${KINDS[look_alike_decision].done.toLowerCase()}`),
    decision?.note && badge("Note"),
    ...row.unknown.map((field) => badge(`${capital(field)} unknown`, "warn")),
  ];
}

/**
 * Why they stand here, in a few words.
 * @param {Row} row
 */
function why({ filtered_by, reasons, fit }) {
  if (filtered_by.length) return capital(filtered_by.join(" · "));
  if (!reasons) return "";
  const { part, occupation, keyword, prior } = reasons;
  const reading =
    part === null
      ? "The headline names no work"
      : occupation
        ? `Read as ${occupation}`
        : `Compared with “${keyword}”`;
  return Math.abs(fit - prior) < 0.05 ? reading : `${reading} · ${signed(fit - prior)} from decisions`;
}

/** @param {number} climbed */
function movement(climbed) {
  const [tone, arrow, words] = climbed > 0 ? ["up", "↑", "Moved up "] : ["down", "↓", "Moved down "];
  const shown = [
    h("span", { "aria-hidden": true }, arrow),
    h("span", { class: "unseen" }, words),
    number(Math.abs(climbed)),
  ];
  return (
    climbed !== 0 &&
    h("span", { class: `moved ${tone}`, title: words + count(Math.abs(climbed), "place") }, shown)
  );
}

export class Line {
  #drawn = "";

  /**
   * @param {Row} row
   * @param {Desk} desk
   */
  constructor(row, desk) {
    this.row = row;
    this.desk = desk;
    this.main = h("button", { class: "main", click: () => desk.open(this.row) });
    this.alike = h("button", { class: "alike", click: () => desk.unfold(this.row) });
    this.decisions = decisionButtons(desk.decider, false, () => this.row);
    this.element = h("li", { class: "row" }, this.main, this.alike, this.decisions.element);
  }

  /** @param {Row} row The same candidate, maybe from a newer ranking. */
  draw(row) {
    const { queue } = this.desk;
    const [group, isSelected, isUnfolded] = [
      queue.groupOf(row),
      row === queue.selected,
      queue.isUnfolded(row),
    ];
    const state = `${row.version} ${group.length} ${group[0] === row} ${isSelected} ${isUnfolded}`;
    if (row === this.row && state === this.#drawn) return;
    this.row = row;
    this.#drawn = state;

    const { name, location, connections } = row;
    const who = [name, location, connections !== null && count(connections, "connection")]
      .filter(Boolean)
      .join(" · ");
    const under = h(
      "span",
      { class: "under" },
      badges(row, this.desk),
      h("span", { class: "why" }, who && h("bdi", { class: "who" }, who), why(row)),
    );
    fill(
      this.main,
      gauge(row.fit),
      h("span", { class: "text" }, h("bdi", { class: "headline" }, headline(row)), under),
      movement(row.climbed),
    );
    this.main.ariaCurrent = isSelected ? "true" : null;

    this.alike.hidden = group.length < 2 || group[0] !== row;
    this.alike.ariaExpanded = String(isUnfolded);
    fill(
      this.alike,
      `+${group.length - 1}`,
      h("span", {}, group.length > 2 ? " look-alikes" : " look-alike"),
    );
    this.decisions.update();
    for (const button of [this.main, this.alike, ...this.decisions.buttons])
      button.tabIndex = isSelected ? 0 : -1;
    this.element.className = `row ${row.status}${isSelected ? " selected" : ""}${group[0] === row ? "" : " twin"}`;
  }
}
