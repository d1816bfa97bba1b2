/** The tab in which a role's brief is changed, and the role closed or deleted. */

import { addressOf, goTo } from "./address.js";
import { call, get, path } from "./api.js";
import { confirm } from "./dialog.js";
import { h } from "./dom.js";
import { filterFields } from "./filter.js";
import * as outbox from "./outbox.js";
import { button, card, choice, field, form } from "./parts.js";
import { lines } from "./words.js";

/** @import { Role, Visit } from "./types.js" */

/**
 * @param {Role | null} role
 * @param {string[]} columns
 */
export function briefFields(role, columns) {
  const phrases = h("textarea", { rows: 3, required: true }, role?.keywords.join("\n"));
  const filter = filterFields(role?.filter ?? null, columns);
  const share = Number(((role?.recall ?? 0.95) * 100).toFixed(2));
  const recall = h("input", {
    type: "number",
    class: "short",
    min: 0.01,
    max: 100,
    step: "any",
    required: true,
    value: share,
  });
  return {
    keywords: field(
      "Looking for",
      phrases,
      "Job titles or phrases, one a line, such as “human resources”. A candidate needs to match only one.",
    ),
    rest: h(
      "div",
      { class: "stack" },
      filter.element,
      field(
        "Good candidates to keep above the cut-off, in %",
        recall,
        "More makes a longer shortlist. Those below it, and those filtered out, stay listed.",
      ),
    ),
    read: () => ({
      keywords: lines(phrases.value),
      filter: filter.read(),
      recall: recall.valueAsNumber / 100,
    }),
  };
}

/** @param {Visit} visit */
export async function brief({ role, me }) {
  const address = path("roles", role.role);
  // It does not wait for a ranking: a brief must be mendable whatever has become of that.
  const { columns } = await get(`${address}/candidates`, { limit: 1, blind: true });
  const fields = briefFields(role, columns);

  /** @param {object} json */
  async function change(json) {
    await outbox.settled(role.role);
    await call("PATCH", address, { json });
    goTo(addressOf(role.role));
  }

  async function remove() {
    const warning = h(
      "p",
      {},
      "Its decisions and notes go for good. Its files stay, for other roles to rank.",
    );
    if (!(await confirm(`Delete “${role.role}”?`, [warning], { agree: "Delete the role", danger: true })))
      return;
    await call("DELETE", address);
    goTo("#/");
  }

  const learning = h(
    "fieldset",
    {},
    h("legend", {}, "Your stars and rejections so far"),
    choice({ type: "radio", name: "learning", value: "keep", checked: true }, "Keep what was learned"),
    choice(
      { type: "radio", name: "learning", value: "afresh" },
      "Start afresh",
      "They stop counting. The history, and who is unavailable, stay.",
    ),
  );
  const editor = form(
    (data) => change({ ...fields.read(), learning: data.get("learning") ?? undefined }),
    fields.keywords,
    fields.rest,
    role.decisions > 0 && learning,
    h("div", { class: "buttons" }, h("button", { class: "primary" }, "Save and rank again")),
  );
  return h(
    "div",
    { class: "column" },
    !role.closed && card("Brief", editor),
    card(
      role.closed ? "Reopen the role" : "When the search is over",
      h(
        "p",
        {},
        "A closed role keeps its ranking and history, and takes no decisions. Files that come meanwhile show once it is reopened.",
      ),
      h(
        "div",
        { class: "buttons" },
        button(
          {},
          () => change({ closed: !role.closed }),
          role.closed ? "Reopen the role" : "Close the role",
        ),
        me.admin && button({ class: "danger" }, remove, "Delete the role"),
      ),
    ),
  );
}
