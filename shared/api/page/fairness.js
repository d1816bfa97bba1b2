/** The tab with the impact table. */

import { get, path } from "./api.js";
import { fill, h } from "./dom.js";
import { badge, blank, card, field, form, select, table } from "./parts.js";
import { summary } from "./ranking.js";
import { number, percent } from "./words.js";

/** @import { Visit } from "./types.js" */
/** @typedef {{count: number, rate: number, ratio: number | null, flagged: boolean}} Rate */
/** @typedef {{value: string | null, candidates: number, small: boolean, shortlisted: Rate, starred: Rate}} Group */

const MOST_GROUPS = 50;

/** @param {Rate} rate */
function cells({ count, rate, ratio, flagged }) {
  // Rounded down, so that a flagged ratio never reads 0.80.
  const shown = ratio === null ? "–" : (Math.floor(ratio * 100 + 1e-9) / 100).toFixed(2);
  return [
    [percent(rate), h("small", {}, ` (${number(count)})`)],
    [shown, flagged && badge("Under 4/5", "bad")],
  ];
}

/** @param {{column: string, groups: Group[]}} impact */
function impactTable({ column, groups }) {
  if (groups.length > MOST_GROUPS) {
    return [
      h(
        "p",
        { class: "problem" },
        `“${column}” has ${number(groups.length)} different values, so it does not name groups. Choose another column.`,
      ),
    ];
  }
  const rows = groups.map(({ value, candidates, small, shortlisted, starred }) => [
    [value ?? h("em", {}, "Unknown"), small && value !== null && badge("Small", "warn")],
    number(candidates),
    ...cells(shortlisted),
    ...cells(starred),
  ]);
  return [
    table(
      `Impact by ${column}`,
      [column, "People", "Shortlisted", "Ratio to best", "Starred", "Ratio to best"],
      rows,
    ),
    h(
      "p",
      { class: "muted" },
      "A rate under four fifths of the best group’s is a reason to look at the keywords, filters and decisions. It is not proof of bias, " +
        "and its absence is not proof of fairness. A small group has fewer than 30 people, so its rates swing. The unknown left the column " +
        "blank or declined to say, and are compared with no one.",
    ),
  ];
}

/** @param {Visit} visit */
export async function fairness({ role }) {
  const { columns, total } = await summary(role);
  const column = select(
    ["", ...columns].map((name) => [name, name || "Choose a column"]),
    { required: true },
  );
  const result = h("div", { class: "outcome", "aria-live": "polite" });
  const chooser = form(
    async () =>
      fill(result, impactTable(await get(path("roles", role.role, "impact"), { column: column.value }))),
    field(
      "Column that names a group",
      column,
      "Such as self-reported gender. Groups are never guessed. From then on, exports leave this column out unless you ask for it.",
    ),
    h("div", { class: "buttons" }, h("button", { class: "primary" }, "Compare the groups")),
  );
  const point = (/** @type {string} */ lead, /** @type {string} */ text) =>
    h("li", {}, h("strong", {}, lead), ` ${text}`);
  return h(
    "div",
    { class: "column" },
    card(
      "Who reaches the shortlist",
      total
        ? [chooser, result]
        : blank("No candidates yet", "Add a file, and its groups can be compared here."),
    ),
    card(
      "What keeps the review fair",
      h(
        "ul",
        { class: "points" },
        point(
          "Only the headline is scored,",
          "without its personal words. Names, places and connections are not.",
        ),
        point("The review is blind", "until you ask to see who someone is."),
        point(
          "No one is rejected by the machine.",
          "Those filtered out or below the cut-off stay listed, with the reason.",
        ),
        point(
          "A second look",
          "brings up a few from below the cut-off. The ranking learns your leanings too, and this is a check on them.",
        ),
      ),
    ),
  );
}
