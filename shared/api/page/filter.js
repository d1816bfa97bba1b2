/** The fields of a filter, for a role's brief and for narrowing its list. */

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { field, select } from "./parts.js";
import { lines } from "./words.js";

/** @import { Filter, Query } from "./types.js" */

/**
 * @param {Filter | null} filter
 * @param {string[]} columns
 * @param {HTMLElement} [first] Another field, to stand in their row.
 */
export function filterFields(filter, columns, first) {
  const area = (/** @type {string[]} */ items = []) =>
    h("textarea", { rows: 1, class: "grows" }, items.join("\n"));
  const [require, exclude, location] = [filter?.require, filter?.exclude, filter?.location].map(area);
  const connections = h("input", { type: "number", min: 0, max: 1e9, value: filter?.min_connections });
  const pairs = h("div", { class: "stack" });
  /** @type {[HTMLSelectElement, HTMLTextAreaElement][]} */
  const exclusions = [];

  /** @param {[string, string[]]} exclusion */
  function add([header, values]) {
    const column = select(
      [...new Set([header, ...columns])].map((name) => [name, name || "Choose a column"]),
    );
    exclusions.push([column, area(values)]);
    pairs.append(
      h(
        "div",
        { class: "fields" },
        field("Leave out by column", column),
        field(
          "Values to leave out",
          exclusions[exclusions.length - 1][1],
          "One a line, such as your client.",
        ),
      ),
    );
    return column;
  }
  Object.entries(filter?.exclude_values ?? {}).forEach(add);

  const element = h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "fields" },
      first,
      field("Headline must have", require, "One a line; commas mean “or”."),
      field("Headline must not have", exclude, "Words or phrases, one a line."),
      field("Places", location, "A city, region or country a line."),
      field("Fewest connections", connections, "An unknown count or place passes."),
    ),
    pairs,
    columns.length > 0 &&
      h(
        "button",
        { type: "button", class: "quiet add", click: () => add(["", []]).focus() },
        icon("plus"),
        "Leave out by a column",
      ),
  );

  /** @returns {Filter} */
  function read() {
    /** @type {Map<string, string[]>} */
    const excluded = new Map();
    for (const [column, { value }] of exclusions.filter(([, values]) => lines(values.value).length)) {
      if (!column.value) throw new Error("choose the column whose values are to be left out");
      excluded.set(column.value, [...(excluded.get(column.value) ?? []), ...lines(value)]);
    }
    return {
      require: lines(require.value),
      exclude: lines(exclude.value),
      location: lines(location.value),
      min_connections: connections.value ? connections.valueAsNumber : null,
      exclude_values: Object.fromEntries(excluded),
    };
  }
  return { element, read };
}

/**
 * A filter as the parameters of a request.
 * @param {Filter} filter
 * @returns {Query}
 */
export function asQuery({ exclude_values, ...rest }) {
  const pairs = Object.entries(exclude_values).flatMap(([column, values]) =>
    values.map((value) => `${column}=${value}`),
  );
  return { ...rest, exclude_value: pairs };
}
