/** The page's own addresses. They name a role and a tab, and never a person or a search. */

import { path } from "./api.js";

/**
 * @param {string} role
 * @param {string} [tab]
 */
export const addressOf = (role, tab) => `#/${tab ? path("roles", role, tab) : path("roles", role)}`;

/**
 * Shows a screen, anew if it is the one that is showing.
 * @param {string} address
 */
export function goTo(address) {
  if (location.hash === address) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = address;
}
