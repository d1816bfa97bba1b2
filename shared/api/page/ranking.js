/** A role's ranking, for the tabs that need only its counts and columns. */

import { get, path } from "./api.js";
import * as outbox from "./outbox.js";

/** @import { Page, Role } from "./types.js" */

/**
 * The head of a ranking that holds all of this user's decisions.
 * @param {Role} role
 * @returns {Promise<Page>}
 */
export async function summary({ role, revision }) {
  const after = Math.max(revision, await outbox.settled(role));
  return get(path("roles", role, "candidates"), { limit: 1, blind: true, after });
}
