/** The controls that choose whom the list shows, and whether it says who they are. */

import { fill, h } from "./dom.js";
import { asQuery, filterFields } from "./filter.js";
import { icon } from "./icons.js";
import { field, form, select } from "./parts.js";
import { VIEWS } from "./views.js";
import { day, number } from "./words.js";

/** @import { Feed } from "./feed.js" */
/** @import { Query, Upload } from "./types.js" */

const TYPING = 250;
const WEEK = 7 * 24 * 60 * 60 * 1_000;

/**
 * @param {string[]} columns
 * @param {Upload[]} uploads Those that are done, oldest first.
 * @param {(narrowing: Query) => Promise<void>} apply
 */
function narrowingForm(columns, uploads, apply) {
  const since = select([
    ["", "At any time"],
    [new Date(Date.now() - WEEK).toISOString(), "In the last 7 days"],
    ...uploads
      .slice(1)
      .reverse()
      .map(({ at, name }) => /** @type {[string, string]} */ ([at, `In ${name} (${day(at)}) or later`])),
  ]);
  const filter = filterFields(null, columns, field("First came", since));
  const clear = h("button", { type: "reset", click: () => apply({}) }, "Clear");
  const hint = h("small", {}, "This narrows only your view. The role’s own filter is in its brief.");
  return form(
    () => apply({ ...asQuery(filter.read()), since: since.value }),

    filter.element,
    h("div", { class: "buttons" }, h("button", { class: "primary" }, "Apply"), clear, hint),
  );
}

/**
 * @param {Feed} feed
 * @param {Upload[]} uploads
 * @param {(stay?: boolean) => Promise<void>} load
 */
export function toolbar(feed, uploads, load) {
  const { asked } = feed;
  /** @type {Query} */
  let conditions = {};
  let [isBlind, timer] = [true, 0];

  /** @param {boolean} [stay] */
  function ask(stay) {
    clearTimeout(timer);
    asked.narrowing = { ...conditions, q: search.value.trim(), blind: isBlind };
    return load(stay);
  }

  const views = VIEWS.map((view) =>
    h("button", {
      click: () => {
        asked.view = view;
        ask();
      },
    }),
  );
  const search = h("input", {
    type: "search",
    autocomplete: "off",
    placeholder: "Search",
    "aria-label": "Search the list",
  });
  search.addEventListener("input", () => {
    clearTimeout(timer);
    timer = window.setTimeout(ask, TYPING);
  });
  const blind = h(
    "button",
    {
      role: "switch",
      class: "switch",
      title: "Hide names, profiles, locations, connections and personal words",
      click: () => {
        isBlind = !isBlind;
        ask(true);
      },
    },
    h("i"),
    "Blind",
  );
  const panel = h("div", { class: "narrowing card", id: "narrowing", hidden: true });
  const filter = h("button", { "aria-controls": "narrowing", click: () => unfold(panel.hidden) });

  /** @param {boolean} open */
  function unfold(open) {
    if (!panel.hasChildNodes()) fill(panel, narrowingForm(feed.head?.columns ?? [], uploads, apply));
    panel.hidden = !open;
    draw();
  }

  /** @param {Query} narrowing */
  async function apply(narrowing) {
    conditions = narrowing;
    await ask();
    if (!feed.error) unfold(false);
    if (!feed.error) filter.focus();
  }

  const active = () =>
    Object.values(conditions)
      .flat()
      .filter((value) => value !== null && value !== "").length;

  function draw() {
    VIEWS.forEach((view, at) => {
      const total = feed.head && view.count?.(feed.head.counts);
      fill(views[at], view.label, total !== undefined && h("span", { class: "count" }, ` ${number(total)}`));
      views[at].ariaPressed = String(view === asked.view);
    });

    blind.ariaChecked = String(isBlind);
    fill(
      filter,
      icon("filter"),
      "Filter",
      active() > 0 && h("span", { class: "badge good" }, active()),
    ).ariaExpanded = String(!panel.hidden);
  }

  const bar = h(
    "div",
    { class: "toolbar" },
    h("div", { class: "views", role: "group", "aria-label": "Show" }, views),
    h("div", { class: "tools" }, search, filter, blind),
  );
  return {
    element: h("div", {}, bar, panel),
    search,
    draw,
    isNarrowed: () => active() > 0 || Boolean(asked.narrowing.q),
  };
}
