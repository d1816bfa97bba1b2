/** The parts of a ranking that the list can show. */

/** @import { Page, Query } from "./types.js" */

/**
 * @typedef {object} View
 * @property {string} label
 * @property {Query} query
 * @property {(counts: Page["counts"]) => number} [count]
 * @property {boolean} [isRanked] Whether its order follows each decision.
 * @property {string} [about] What stands above it, in place of the cut-off's summary.
 * @property {string} empty
 */

/** @type {View[]} */
export const VIEWS = [
  {
    label: "To review",
    query: { status: "shortlisted,below_cutoff" },
    count: (counts) => counts.shortlisted,
    isRanked: true,
    empty: "Everyone has been decided on, or is filtered out.",
  },
  {
    label: "Starred",
    query: { status: "starred" },
    count: (counts) => counts.starred,
    about: "Each star teaches the ranking to find more like them.",
    empty: "Star those whom you want, and they gather here.",
  },
  {
    label: "Below cut-off",
    query: { status: "below_cutoff" },
    count: (counts) => counts.below_cutoff,
    isRanked: true,
    empty: "No one stands below the cut-off.",
  },
  {
    label: "Second look",
    query: { second_look: true },
    about: "A few from below the cut-off, in case your stars have narrowed the search too far.",
    empty: "No one stands below the cut-off.",
  },
  {
    label: "Filtered out",
    query: { status: "filtered" },
    count: (counts) => counts.filtered,
    about: "They fail the filter in this role’s brief. You can still star them.",
    empty: "No one fails the filter in this role’s brief.",
  },
  {
    label: "Set aside",
    query: { status: "unavailable,rejected" },
    count: (counts) => counts.unavailable + counts.rejected,
    about: "The unavailable, then the rejected. Only a rejection teaches the ranking.",
    empty: "No one is rejected or unavailable.",
  },
  {
    label: "Disputed",
    query: { disputed: true },
    about: "One of you starred them and another rejected them. The later decision stands.",
    empty: "No one was starred by one of you and rejected by another.",
  },
];
