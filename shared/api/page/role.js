/** One role: its heading, its tabs, and the tab that is open. */

import { addressOf, goTo } from "./address.js";
import { get, path } from "./api.js";
import { brief } from "./brief.js";
import { h } from "./dom.js";
import { fairness } from "./fairness.js";
import { files } from "./files.js";
import { badge } from "./parts.js";
import { progress } from "./progress.js";
import { review } from "./review.js";
import { share } from "./share.js";
import { sendFiles } from "./upload.js";

/** @import { Caller, Role, Visit } from "./types.js" */

/** @type {[address: string, label: string, show: (visit: Visit) => Promise<HTMLElement>][]} */
const TABS = [
  ["", "Review", review],
  ["files", "Files", files],
  ["export", "Export", share],
  ["progress", "Progress", progress],
  ["fairness", "Fairness", fairness],
  ["brief", "Brief", brief],
];

/**
 * @param {string} name
 * @param {string} tab
 * @param {Caller} me
 * @param {AbortSignal} signal
 */
export async function roleScreen(name, tab, me, signal) {
  /** @type {Role} */
  const role = await get(path("roles", name));
  const [open, , show] = TABS.find(([address]) => address === tab) ?? TABS[0];
  const content = await show({ role, me, signal });

  /** @param {DragEvent} event */
  function drop({ dataTransfer }) {
    if (!dataTransfer?.files.length) return;
    sendFiles(role.role, [...dataTransfer.files]);
    if (open !== "files") goTo(addressOf(role.role, "files"));
  }
  // A file that is dropped on the export tab is a sheet of decisions, and must not join the pool.
  if (open !== "export") addEventListener("drop", drop, { signal });

  const links = TABS.map(([address, label]) =>
    h("a", { href: addressOf(role.role, address), "aria-current": address === open ? "page" : null }, label),
  );
  const toBrief = (/** @type {string} */ text) =>
    open !== "brief" && h("a", { href: addressOf(role.role, "brief") }, text);
  return [
    h(
      "div",
      { class: "role-head" },
      h(
        "div",
        {},
        h("h1", {}, role.role),
        role.closed && badge("Closed"),
        h("p", {}, role.keywords.join(" · ")),
      ),
      h("nav", { class: "tabs", "aria-label": "Role" }, links),
    ),
    role.closed &&
      h(
        "p",
        { class: "banner" },
        "This role is closed. It keeps its ranking, and takes no decisions. ",
        toBrief("Reopen it"),
      ),
    !role.confirmed &&
      h(
        "p",
        { class: "banner" },
        "This role’s keywords were taken from a folder’s name. ",
        toBrief("Check them"),
      ),
    content,
  ];
}
