/** The pieces that several screens share. */

import { fill, h } from "./dom.js";
import { warn } from "./notices.js";
import { explain } from "./words.js";

/** @import { Attributes, Child } from "./dom.js" */

let fields = 0;

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  const id = (control.id = `field-${++fields}`);
  if (hint) control.setAttribute("aria-describedby", `${id}-hint`);
  return h(
    "div",
    { class: "field" },
    h("label", { for: id }, label),
    control,
    hint && h("small", { id: `${id}-hint` }, hint),
  );
}

/**
 * A checkbox or a radio button, with its label.
 * @param {Attributes} attributes
 * @param {string} label
 * @param {string} [hint]
 */
export function choice(attributes, label, hint) {
  return h(
    "label",
    { class: "choice" },
    h("input", attributes),
    h("span", {}, label, hint && h("small", {}, hint)),
  );
}

/**
 * @param {[value: string, label: string][]} options
 * @param {Attributes} [attributes]
 */
export function select(options, attributes = {}) {
  return h(
    "select",
    attributes,
    options.map(([value, label]) => h("option", { value }, label)),
  );
}

/**
 * Runs `action` unless it is running already, and marks `element` as busy meanwhile.
 * @param {HTMLElement} element
 * @param {() => unknown} action
 * @param {(error: unknown) => unknown} failed
 */
async function once(element, action, failed) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  try {
    await action();
  } catch (error) {
    failed(error);
  } finally {
    element.ariaBusy = null;
  }
}

/**
 * A form that shows why it was refused above its last child, which holds its buttons.
 * @param {(data: FormData) => unknown} submit
 * @param {...Child} children
 */
export function form(submit, ...children) {
  const problem = h("p", { class: "problem", role: "alert" });
  const element = h("form", {}, children.slice(0, -1), problem, children.at(-1));
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    fill(problem);
    once(
      element,
      () => submit(new FormData(element)),
      (error) => fill(problem, explain(error)),
    );
  });
  return element;
}

/**
 * A button whose action may take a while, or fail.
 * @param {Attributes} attributes
 * @param {() => unknown} action
 * @param {...Child} children
 */
export function button(attributes, action, ...children) {
  const element = h("button", { type: "button", ...attributes }, children);
  element.addEventListener("click", () => once(element, action, warn));
  return element;
}

/**
 * @param {string} title
 * @param {...(Child | Child[])} children
 */
export const card = (title, ...children) => h("section", { class: "card" }, h("h2", {}, title), ...children);

/**
 * @param {string} text
 * @param {"star" | "good" | "bad" | "warn" | ""} [tone]
 */
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);

/**
 * What stands where there is nothing to show.
 * @param {string} title
 * @param {string} text
 * @param {...Child} buttons
 */
export function blank(title, text, ...buttons) {
  return h(
    "div",
    { class: "blank" },
    h("p", { class: "title" }, title),
    h("p", {}, text),
    h("div", { class: "buttons" }, buttons),
  );
}

/**
 * @param {unknown} error
 * @param {() => unknown} retry
 */
export function failure(error, retry) {
  return h(
    "div",
    { role: "alert" },
    blank("This could not be loaded", explain(error), button({}, retry, "Try again")),
  );
}

/** @param {string} text */
export const waiting = (text) => h("p", { class: "waiting", role: "status" }, text);

/**
 * A table that scrolls sideways on a narrow screen. Each row's first cell is its header.
 * @param {string} label
 * @param {string[]} headers
 * @param {(Child | Child[])[][]} rows
 */
export function table(label, headers, rows) {
  const line = (/** @type {(Child | Child[])[]} */ [first, ...rest]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, first),
      rest.map((cell) => h("td", {}, cell)),
    );
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      headers.map((header) => h("th", { scope: "col" }, header)),
    ),
  );
  return h(
    "div",
    { class: "table", role: "group", "aria-label": label, tabindex: 0 },
    h("table", {}, head, h("tbody", {}, rows.map(line))),
  );
}

/**
 * Names and values; a pair with no value is left out.
 * @param {[string, Child][]} pairs
 */
export function facts(pairs) {
  const known = pairs.filter(([, value]) => value || value === 0);
  return (
    known.length > 0 &&
    h(
      "dl",
      { class: "facts" },
      known.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
    )
  );
}

/**
 * @param {string} summary
 * @param {...(Child | Child[])} children
 */
export const folded = (summary, ...children) => h("details", {}, h("summary", {}, summary), ...children);

/**
 * A button that opens the file chooser.
 * @param {Attributes} attributes Those of the file input.
 * @param {(files: File[]) => unknown} take
 * @param {...Child} label
 */
export function filePicker(attributes, take, ...label) {
  const input = h("input", { type: "file", class: "unseen", ...attributes });
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    // Or choosing the same file again would be no change.
    input.value = "";
    if (files.length) take(files);
  });
  return h("label", { class: "button" }, input, label);
}
