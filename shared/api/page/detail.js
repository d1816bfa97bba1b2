/** The selected candidate in full: why they have their fit, what the team said and, when asked, who they are. */

import { addressOf } from "./address.js";
import { get, path } from "./api.js";
import { fill, h, pause, profileLink } from "./dom.js";
import { icon } from "./icons.js";
import { setDoNotContact } from "./people.js";
import { button, facts, folded } from "./parts.js";
import { decisionButtons, gauge, headline } from "./row.js";
import { KINDS, STATUSES, capital, day, explain, moment, number, signed } from "./words.js";

/** @import { Decider } from "./decider.js" */
/** @import { Child } from "./dom.js" */
/** @import { Row } from "./queue.js" */
/** @import { Candidate, Decision, Detail } from "./types.js" */

/** Someone who is going down the list needs no request for each row that they pass. */
const LINGER = 120;

/**
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
const part = (title, ...children) => h("div", { class: "part" }, h("h3", {}, title), ...children);

/** @param {Candidate} candidate */
function reasonsOf({ fit, reasons, filtered_by, unknown }) {
  const influences = reasons?.influences.filter(({ shift }) => Math.abs(shift) >= 0.005) ?? [];
  const boost = reasons?.boost ?? 0;
  const rest = influences.reduce((left, { shift }) => left - shift, fit - boost - (reasons?.prior ?? fit));
  const line = (/** @type {string} */ tone, /** @type {string} */ figure, /** @type {Child[]} */ text) =>
    h("li", {}, h("span", { class: `figure ${tone}` }, figure), h("span", {}, text));
  const read = reasons?.occupation
    ? ["Read as ", h("b", {}, reasons.occupation), ", and compared"]
    : ["Compared"];
  return part(
    "Why this fit",
    reasons &&
      h(
        "ul",
        { class: "reasons" },
        line(
          "",
          reasons.prior.toFixed(2),
          reasons.part === null ? ["The headline names no work."] : [...read, ` with “${reasons.keyword}”`],
        ),
        influences.map(({ shift, kind, headline }) =>
          line(shift > 0 ? "up" : "down", signed(shift), [
            `From the ${kind === "star" ? "star on" : "rejection of"} `,
            h("q", {}, h("bdi", {}, headline)),
          ]),
        ),
        Math.abs(boost) >= 0.005 &&
          line(boost > 0 ? "up" : "down", signed(boost), ["From the model trained on this role's decisions"]),
        Math.abs(rest) >= 0.02 &&
          line(rest > 0 ? "up" : "down", signed(rest), ["From all decisions together"]),
      ),
    filtered_by.length > 0 && h("p", { class: "problem" }, `Filtered out: ${filtered_by.join("; ")}.`),
    unknown.length > 0 &&
      h("p", { class: "muted" }, `${capital(unknown.join(" and "))} unknown, so the filter lets that pass.`),
  );
}

/** @param {Detail} detail */
function identity({ name, link, location, place, connections, columns }) {
  const known = place && [place.city, place.region, place.country].filter(Boolean).join(", ");
  const where =
    known && known !== location
      ? h("span", {}, location, h("small", { class: "resolved" }, known))
      : location;
  return [
    facts([
      ["Name", name],
      ["Profile", link && profileLink(link)],
      ["Location", where],
      ["Connections", connections === null ? null : number(connections)],
    ]),
    folded("Every column", facts(Object.entries(columns))),
  ];
}

/**
 * @param {Decision} decision
 * @param {boolean} isBlind A note can name its candidate, so it is folded away with the rest.
 */
function said({ kind, by, at, note }, isBlind) {
  const text = note && h("p", { class: "note" }, note);
  return h(
    "li",
    {},
    h("b", {}, KINDS[kind].done),
    ` by ${by}, ${moment(at)}`,
    text && (isBlind ? folded("Note", text) : text),
  );
}

export class DetailPane {
  /** @type {Row | undefined} */
  #row;
  /** @type {Detail | undefined} */
  #detail;
  /** @type {unknown} */
  #error;
  #isAsked = false;
  #drawn = "";
  #requested = "";

  /**
   * @param {Decider} decider
   * @param {() => boolean} isBlind
   * @param {() => void} leave Gives the focus back to the list.
   */
  constructor(decider, isBlind, leave) {
    this.decider = decider;
    this.isBlind = isBlind;
    this.top = h("div");
    this.middle = h("div");
    this.bottom = h("div");
    this.decisions = decisionButtons(decider, true, () => this.#row);
    this.hint = h("small", { id: "note-hint" });
    this.note = h("textarea", {
      rows: 1,
      class: "grows",
      maxlength: 2000,
      "aria-label": "Note",
      "aria-describedby": "note-hint",
      placeholder: "Add a note",
    });
    this.note.addEventListener(
      "input",
      () => this.#row && decider.drafts.set(this.#row.key, this.note.value),
    );
    this.note.addEventListener("blur", () => this.#row && decider.saveNote(this.#row));
    this.note.addEventListener("keydown", (event) => {
      if (event.isComposing || !(event.key === "Escape" || (event.key === "Enter" && !event.shiftKey)))
        return;
      event.preventDefault();
      this.note.blur();
      leave();
    });
    const controls = !decider.role.closed && [
      this.decisions.element,
      h("div", { class: "noting" }, this.note, this.hint),
    ];
    this.element = h("div", { class: "detail" }, this.top, controls, this.middle, this.bottom);
  }

  /** Shows who the selected candidate is, or hides it again. The next candidate is hidden as before. */
  toggleIdentity() {
    this.#isAsked = !this.#isAsked;
    this.draw(this.#row);
  }

  /** @param {Row | undefined} row */
  draw(row) {
    if (row?.key !== this.#row?.key) [this.#isAsked, this.#requested] = [false, ""];
    if (row !== this.#row) this.#drawn = "";
    this.#row = row;
    this.element.hidden = !row;
    if (!row) return [this.top, this.middle, this.bottom].forEach((it) => fill(it));

    const isBlind = this.isBlind() && !this.#isAsked;
    const request = !isBlind || row.disputed ? `${row.key} ${isBlind} ${row.disputed && row.seen}` : "";
    if (request !== this.#requested || !request) {
      this.#requested = request;
      this.#detail = undefined;
      this.#error = undefined;
      if (request) this.#fetch(row, isBlind, request);
    }
    const draft = this.decider.drafts.get(row.key) ?? "";
    if (this.note.value !== draft) this.note.value = draft;
    const state = `${row.version} ${isBlind} ${!!this.#detail} ${!!this.#error}`;
    if (state === this.#drawn) return;
    this.#drawn = state;

    const hadFocus = this.middle.contains(document.activeElement);
    const standing = h(
      "span",
      {},
      h("b", {}, STATUSES[row.status]),
      !row.decision && ` · rank ${number(row.rank)}`,
      h("small", {}, "The fit is the chance that you want them"),
    );
    fill(
      this.top,
      h("p", { class: "score" }, gauge(row.fit), standing),
      h("h2", {}, h("bdi", {}, headline(this.#detail ?? row))),
    );
    this.decisions.update();
    fill(
      this.hint,
      this.decider.isMine(row)
        ? "Enter saves it, in place of any earlier note."
        : "It is saved with your decision.",
    );
    fill(
      this.middle,
      reasonsOf({ ...row, filtered_by: (this.#detail ?? row).filtered_by }),
      this.#who(row, isBlind),
    );
    fill(this.bottom, this.#team(row, isBlind));
    if (hadFocus) this.middle.querySelector("button")?.focus();
  }

  /**
   * @param {Row} row
   * @param {boolean} blind
   * @param {string} request
   */
  async #fetch({ key }, blind, request) {
    await pause(this.#isAsked ? 0 : LINGER);
    if (request !== this.#requested) return;
    const address = path("roles", this.decider.role.role, "candidates", key);
    const [detail, error] = await get(address, { blind }).then(
      (it) => [it],
      (failure) => [undefined, failure],
    );
    if (request !== this.#requested) return;
    this.#detail = detail;
    this.#error = error;
    this.draw(this.#row);
  }

  /**
   * @param {Row} row
   * @param {boolean} isBlind
   */
  #who(row, isBlind) {
    const toggle = h(
      "button",
      { click: () => this.toggleIdentity() },
      icon(isBlind ? "shown" : "hidden"),
      isBlind ? "Show who" : "Hide again",
      h("kbd", { "aria-hidden": true }, "W"),
    );
    const mark = async () => {
      await setDoNotContact(row.key, !row.do_not_contact);
      await this.decider.reread(row);
      this.decider.feed.catchUp();
    };
    const contact = button(
      { title: "This holds in every role" },
      mark,
      row.do_not_contact ? "Allow contact again" : "Do not contact",
    );
    const problem =
      this.#error !== undefined && h("p", { class: "problem", role: "alert" }, explain(this.#error));
    const body = isBlind
      ? [h("p", { class: "muted" }, "Name, profile, location, connections and personal words are hidden.")]
      : this.#detail
        ? identity(this.#detail)
        : [problem || h("p", { class: "muted" }, "Loading…")];
    return part("Who", body, h("div", { class: "buttons" }, this.isBlind() && toggle, !isBlind && contact));
  }

  /**
   * @param {Row} row
   * @param {boolean} isBlind
   */
  #team({ decision, disputed, starred_in, first_seen: { file, by, at }, edits }, isBlind) {
    const decisions = (disputed && !edits && this.#detail?.decisions) || (decision ? [decision] : []);
    return part(
      "So far",
      h(
        "ul",
        { class: "trail" },
        decisions.toReversed().map((it) => said(it, isBlind)),
        starred_in.map((role) => h("li", {}, "Starred in ", h("a", { href: addressOf(role) }, role))),
        h("li", {}, `First came on ${day(at)}, in ${file}${by ? ` from ${by}` : ""}`),
      ),
    );
  }
}
