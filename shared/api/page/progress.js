/** The tab that shows what the stars have gained, and who did what. */

import { get, path } from "./api.js";
import { chart } from "./chart.js";
import { h } from "./dom.js";
import { blank, button, card, folded, table } from "./parts.js";
import { summary } from "./ranking.js";
import { KINDS, count, moment, number } from "./words.js";

/** @import { Gain } from "./chart.js" */
/** @import { Kind, Visit } from "./types.js" */

/**
 * How each event reads. A decision names no one, so that the history is as blind as the list.
 * @type {Record<string, (entry: any) => string>}
 */
const EVENTS = {
  created: ({ settings }) => `Made the role, looking for ${settings.keywords.join(", ")}`,
  edit: ({ settings, afresh }) =>
    `Changed the brief${afresh ? " and started afresh" : ""}, looking for ${settings.keywords.join(", ")}`,
  closed: () => "Closed the role",
  reopened: () => "Reopened the role",
  decision: ({ kind }) =>
    kind === "unavailable"
      ? "Marked a candidate unavailable"
      : `${KINDS[/** @type {Kind} */ (kind)].done} a candidate`,
  undo: () => "Undid a decision",
  erased: () => "Decided on someone who has since been erased",
  upload: ({ name, state }) => `Dropped ${name}${state === "refused" ? ", which was refused" : ""}`,
  withdrawal: ({ name }) => `Withdrew ${name}`,
  export: ({ rows, format, columns }) =>
    `Exported ${count(rows, "row")} as ${format.toUpperCase()}, with ${columns.join(", ")}`,
  model: ({ model }) => `The model changed to ${model}`,
  training: ({ shared, outcome, detail }) =>
    outcome === "failed"
      ? `Training failed: ${detail}`
      : `${shared ? "Shared weights" : "This role's own model"} ${outcome.replace("_", " ")}: ${detail}`,
};

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * @param {number} value
 * @param {string} label
 */
const figure = (value, label) => h("li", {}, h("strong", {}, number(value)), label);

/** @param {Gain[]} gains */
function learning(gains) {
  if (!gains.length)
    return [
      blank(
        "No stars yet",
        "Star a few candidates, and this chart shows how much higher the next ones stand for it.",
      ),
    ];
  const [place, untaught] = [
    median(gains.map((it) => it.place)),
    median(gains.map((it) => it.place_untaught)),
  ];
  const rows = gains.map((gain, at) => [at + 1, number(gain.place), number(gain.place_untaught)]);
  return [
    h(
      "p",
      {},
      "A starred candidate typically stood at place ",
      h("strong", {}, number(place)),
      " among the undecided. By the keywords alone it would have been ",
      h("strong", {}, number(untaught)),
      ".",
    ),
    chart(gains),
    h("p", { class: "muted" }, "People star what they are shown, so this flatters the list a little."),
    folded(
      "As a table",
      table("Places of starred candidates", ["Star", "In your list", "By the keywords alone"], rows),
    ),
  ];
}

/** @param {string} address */
async function events(address) {
  const list = h("ol", { class: "history" });
  const more = button({}, load, "Show earlier");
  /** @type {string | null} */
  let cursor = null;

  async function load() {
    const { history, next } = await get(address, { event: Object.keys(EVENTS), limit: 50, cursor });
    for (const entry of history) {
      const note = entry.note && folded("Note", h("p", { class: "note" }, entry.note));
      list.append(
        h(
          "li",
          {},
          h("div", {}, EVENTS[entry.event](entry), note),
          h("small", {}, `${entry.by ? `${entry.by} · ` : ""}${moment(entry.at)}`),
        ),
      );
    }
    more.hidden = !(cursor = next);
  }
  await load();
  return [list, more];
}

/** @param {Visit} visit */
export async function progress({ role }) {
  const address = path("roles", role.role, "history");
  const { counts, total } = await summary(role);
  const [rankings, history] = await Promise.all([
    get(address, { event: "ranking", limit: 1000 }),
    events(address),
  ]);
  const gains = rankings.history.reverse().flatMap((/** @type {{gains: Gain[]}} */ ranking) => ranking.gains);
  return h(
    "div",
    { class: "column" },
    h(
      "ul",
      { class: "figures panel" },
      figure(total, "in the pool"),
      figure(counts.starred, "starred"),
      figure(counts.rejected, "rejected"),
      figure(counts.shortlisted, "left to review"),
    ),
    card(
      rankings.next ? "What your latest stars have gained" : "What your stars have gained",
      learning(gains),
    ),
    card("History", history),
  );
}
