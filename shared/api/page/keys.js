/** The review's keyboard. */

import { open } from "./dialog.js";
import { h } from "./dom.js";
import { choice } from "./parts.js";

/**
 * @typedef {object} Shortcut
 * @property {string[]} keys As `KeyboardEvent.key` names them, in lower case.
 * @property {string} does
 * @property {() => unknown} run
 * @property {boolean} [repeats] Whether holding the key down does it again. A decision never does.
 */

/** @type {Record<string, string>} */
const SIGNS = { arrowdown: "↓", arrowup: "↑" };

const areOff = () => localStorage.getItem("shortcuts") === "off";

/** @param {Shortcut[]} shortcuts */
export function showKeys(shortcuts) {
  const rows = shortcuts.flatMap(({ keys, does }) => [
    h(
      "dt",
      {},
      keys.map((key) => h("kbd", {}, SIGNS[key] ?? key.toUpperCase())),
    ),
    h("dd", {}, does),
  ]);
  const change = () => localStorage.setItem("shortcuts", areOff() ? "on" : "off");
  // Someone who dictates would otherwise set off a decision with each word.
  open("Keys", [
    h("dl", { class: "keys" }, rows),
    choice({ type: "checkbox", checked: !areOff(), change }, "Letters are shortcuts"),
  ]);
}

/**
 * @param {Shortcut[]} shortcuts
 * @param {AbortSignal} signal
 */
export function listen(shortcuts, signal) {
  /** @param {KeyboardEvent} event */
  function press(event) {
    const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select");
    if (
      isTyping ||
      event.defaultPrevented ||
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      document.querySelector("dialog[open]")
    )
      return;
    const shortcut = shortcuts.find(({ keys }) => keys.includes(event.key.toLowerCase()));
    if (!shortcut || (event.key.length === 1 && areOff())) return;
    event.preventDefault();
    if (shortcut.repeats || !event.repeat) shortcut.run();
  }
  addEventListener("keydown", press, { signal });
}
