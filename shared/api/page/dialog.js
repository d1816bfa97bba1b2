/** Modal dialogs. */

import { h } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * Opens a dialog, which leaves the page when it is closed.
 * @param {string} title
 * @param {Child[]} body
 * @param {{close?: string, agree?: string, danger?: boolean}} [buttons]
 */
export function open(title, body, { close = "Close", agree, danger } = {}) {
  const id = `dialog-${document.querySelectorAll("dialog").length}`;
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-labelledby": id, close: () => dialog.remove() },
    h("h2", { id }, title),
    body,
    h(
      "div",
      { class: "buttons end" },
      // The focus starts on the harmless choice, since a key may be on its way down.
      h("button", { autofocus: Boolean(agree), click: () => dialog.close() }, close),
      agree &&
        h(
          "button",
          { class: danger ? "danger solid" : "primary", click: () => dialog.close("agreed") },
          agree,
        ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Whether the user agrees.
 * @param {string} title
 * @param {Child[]} body
 * @param {{close?: string, agree: string, danger?: boolean}} buttons
 * @returns {Promise<boolean>}
 */
export function confirm(title, body, buttons) {
  const dialog = open(title, body, { close: "Cancel", ...buttons });
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "agreed")),
  );
}
