/** Short messages at the foot of the window. They float, so that they never push a row from under the pointer. */

import { fill, h, slot } from "./dom.js";
import { explain } from "./words.js";

/** @typedef {{label: string, key?: string, run: () => unknown}} Offer */

const SHOWN_FOR = 8_000;
let timer = 0;

/**
 * Says what has just happened, in place of the last such message.
 * @param {string} text
 * @param {...Offer} offers
 */
export function tell(text, ...offers) {
  const buttons = offers.map(({ label, key, run }) =>
    h(
      "button",
      {
        click: () => {
          hush();
          run();
        },
      },
      label,
      key && h("kbd", { "aria-hidden": true }, key),
    ),
  );
  fill(slot("news"), h("p", { class: "toast" }, h("span", {}, text), buttons));
  clearTimeout(timer);
  timer = window.setTimeout(hush, SHOWN_FOR);
}

export function hush() {
  fill(slot("news"));
}

/**
 * Says that something failed. It stays until it is dismissed or taken back.
 * @param {unknown} error
 * @returns {() => void} Takes it back.
 */
export function warn(error) {
  const text = explain(error);
  /** @type {HTMLElement} */
  const notice = h(
    "p",
    { class: "toast bad" },
    h("span", {}, text),
    h("button", { click: () => notice.remove() }, "Dismiss"),
  );
  [...slot("trouble").children].find((other) => other.firstChild?.textContent === text)?.remove();
  slot("trouble").append(notice);
  return () => notice.remove();
}
