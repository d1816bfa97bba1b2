/** The API's answers, as far as the page reads them. `/openapi.json` describes each field. */

/** @typedef {"star" | "reject" | "unavailable"} Kind */
/** @typedef {"starred" | "shortlisted" | "below_cutoff" | "filtered" | "unavailable" | "rejected"} Status */
/** @typedef {{name: string, admin: boolean}} Caller */
/** @typedef {{kind: Kind, by: string, at: string, note: string | null}} Decision */
/** @typedef {{headline: string, kind: Kind, shift: number}} Influence */
/** @typedef {Record<string, string | number | boolean | string[] | null | undefined>} Query */

/**
 * @typedef {object} Filter
 * @property {string[]} require
 * @property {string[]} exclude
 * @property {string[]} location
 * @property {number | null} min_connections
 * @property {Record<string, string[]>} exclude_values
 */

/**
 * @typedef {object} Role
 * @property {string} role
 * @property {string} pool
 * @property {string[]} keywords
 * @property {Filter} filter
 * @property {number} recall
 * @property {number} revision
 * @property {number | null} ranked_revision
 * @property {boolean} confirmed
 * @property {boolean} closed
 * @property {number} decisions
 * @property {string} created_at
 */

/**
 * @typedef {object} Reasons
 * @property {string | null} part
 * @property {string | null} occupation
 * @property {string} keyword
 * @property {number} prior
 * @property {Influence[]} influences
 * @property {number} [boost]
 */

/**
 * @typedef {object} Candidate
 * @property {string} key
 * @property {number} rank
 * @property {number | null} previous_rank
 * @property {string} headline
 * @property {number} fit
 * @property {Status} status
 * @property {string | null} name
 * @property {string | null} link
 * @property {string | null} location
 * @property {number | null} connections
 * @property {{country: string, region: string | null, city: string | null} | null} place
 * @property {number | null} look_alike
 * @property {Kind | null} look_alike_decision
 * @property {string[]} filtered_by
 * @property {string[]} unknown
 * @property {Reasons | null} reasons
 * @property {{upload: string, file: string, by: string | null, at: string}} first_seen
 * @property {Decision | null} decision
 * @property {boolean} disputed
 * @property {string[]} starred_in
 * @property {boolean} do_not_contact
 */

/** @typedef {Candidate & {revision: number, columns: Record<string, string>, decisions: Decision[]}} Detail */

/**
 * @typedef {object} Page
 * @property {number} revision
 * @property {number} latest_revision
 * @property {number} total
 * @property {number} shortlisted
 * @property {Record<Status, number>} counts
 * @property {{fit: number, estimated_recall: number, likely_good_below: number, can_stop: boolean}} cutoff
 * @property {{reason: string, removed: number}[]} removed
 * @property {string[]} columns
 * @property {Candidate[]} candidates
 * @property {string | null} next
 */

/**
 * @typedef {object} Upload
 * @property {string} upload
 * @property {string} name
 * @property {string | null} by
 * @property {string} at
 * @property {"pending" | "done" | "refused" | "withdrawn"} state
 * @property {number} [progress]
 * @property {string} [reason]
 * @property {string[]} headline_choices
 * @property {string} [duplicate_of]
 * @property {number} erased
 * @property {Record<string, string>} [columns]
 * @property {number} [read]
 * @property {number} [skipped]
 * @property {number} [merged]
 * @property {{row: number, reason: string}[]} [skipped_rows]
 * @property {string[]} [notes]
 */

/**
 * What each of a role's tabs is given.
 * @typedef {object} Visit
 * @property {Role} role
 * @property {Caller} me
 * @property {AbortSignal} signal Aborted when the user leaves the tab.
 */

export {};
