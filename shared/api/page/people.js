/** Finds a person in every pool, to mark them as not to be contacted or to erase them. */

import { addressOf } from "./address.js";
import { call, get, path } from "./api.js";
import { confirm } from "./dialog.js";
import { fill, h, pause, profileLink } from "./dom.js";
import { badge, blank, button, facts, field, form } from "./parts.js";
import { count, moment, number } from "./words.js";

/** @import { Caller } from "./types.js" */

/**
 * @typedef {object} Person
 * @property {string} key
 * @property {string} pool
 * @property {string[]} roles
 * @property {string | null} name
 * @property {string | null} email
 * @property {string | null} link
 * @property {string} headline
 * @property {string | null} location
 * @property {boolean} do_not_contact
 */

/** @typedef {{erasure: number, by: string, requested_at: string, finished_at: string | null, candidates: number, pools: number}} Erasure */

/**
 * @param {string} key
 * @param {boolean} marked
 */
export const setDoNotContact = (key, marked) =>
  call(marked ? "PUT" : "DELETE", path("candidates", key, "do-not-contact"));

/**
 * An erasure's receipt, which keeps itself up to date.
 * @param {Erasure} erasure
 * @param {AbortSignal} signal
 */
function receipt(erasure, signal) {
  const element = h("div", { class: "card" });
  async function follow() {
    for (; !signal.aborted; erasure = await get(`erasures/${erasure.erasure}`).catch(() => erasure)) {
      const { by, requested_at, finished_at, candidates, pools } = erasure;
      fill(
        element,
        h(
          "div",
          { class: "heading" },
          h("h2", {}, `Erasure ${erasure.erasure}`),
          finished_at ? badge("Done", "good") : badge("Clearing storage"),
        ),
        facts([
          ["Asked for", `${moment(requested_at)}, by ${by}`],
          ["Removed", `${count(candidates, "row")} in ${count(pools, "pool")}`],
          [
            "Finished",
            finished_at ? moment(finished_at) : "Not yet, but no list or export shows them any more",
          ],
        ]),
      );
      if (finished_at) return;
      await pause(1_000);
    }
  }
  follow();
  return element;
}

/**
 * @param {Caller} me
 * @param {AbortSignal} signal
 */
export function people(me, signal) {
  const query = h("input", { type: "search", required: true, autocomplete: "off" });
  const [receipts, tally, results] = [
    h("div", { class: "cards", role: "status" }),
    h("div", { role: "status" }),
    h("ul", { class: "cards" }),
  ];
  let asked = "";

  /** @param {Person} person */
  async function erase({ key, name, headline }) {
    const body = [
      h("blockquote", {}, headline),
      h(
        "p",
        {},
        "They and their look-alikes are removed from every role, export and stored file, and kept out of later uploads. This cannot be undone.",
      ),
    ];
    if (!(await confirm(`Erase ${name ?? "this person"}?`, body, { agree: "Erase for good", danger: true })))
      return;
    receipts.prepend(receipt(await call("DELETE", path("candidates", key)), signal));
    await search();
  }

  /** @param {Person} person */
  function entry(person) {
    const { key, name, headline, email, link, location, roles, pool, do_not_contact } = person;
    const links = roles.flatMap((role, at) => [at > 0 && ", ", h("a", { href: addressOf(role) }, role)]);
    return h(
      "li",
      { class: "card" },
      h(
        "div",
        { class: "heading" },
        h("h2", {}, name ?? "No name"),
        do_not_contact && badge("Do not contact", "bad"),
      ),
      facts([
        ["Headline", headline],
        ["Email", email],
        ["Profile", link && profileLink(link)],
        ["Location", location],
        ["In", h("span", {}, roles.length ? links : `The files of “${pool}”`)],
      ]),
      h(
        "div",
        { class: "buttons" },
        button(
          {},
          () => setDoNotContact(key, !do_not_contact).then(search),
          do_not_contact ? "Allow contact again" : "Do not contact",
        ),
        me.admin
          ? button({ class: "danger" }, () => erase(person), "Erase")
          : h("small", {}, "Only an admin can erase."),
      ),
    );
  }

  async function search() {
    const { total, candidates } = await get("candidates", { q: asked });
    const shown = total > candidates.length ? `; the first ${number(candidates.length)} are shown` : "";
    fill(
      tally,
      total
        ? h("p", { class: "muted" }, `${number(total)} found${shown}.`)
        : blank(
            "No one was found",
            "Try their email, their profile link, or another spelling of their name.",
          ),
    );
    fill(results, candidates.map(entry));
  }

  const finder = form(
    () => {
      asked = query.value;
      search();
    },
    field(
      "Name, email or profile link",
      query,
      "Searches every role’s files, for when someone asks not to be contacted or to be deleted.",
    ),
    h("div", { class: "buttons" }, h("button", { class: "primary" }, "Search")),
  );
  return [
    h(
      "div",
      { class: "column" },
      h("div", { class: "heading" }, h("h1", {}, "Find a person")),
      h("div", { class: "card" }, finder),
      receipts,
      tally,
      results,
    ),
  ];
}
