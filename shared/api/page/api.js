/** Calls the API. Addresses are relative, so the page works under any prefix. */

import { h } from "./dom.js";
import * as signIn from "./sign-in.js";

/** @import { Query } from "./types.js" */
/** @typedef {{query?: Query, json?: unknown, file?: Blob, signal?: AbortSignal}} Options */

/** API Gateway gives up after 30 seconds, so a longer silence is a lost connection. */
const PATIENCE = 45_000;

/** A request that was not carried out. */
export class Failure extends Error {
  /**
   * @param {number} status 0 if there was no answer.
   * @param {string} detail
   * @param {number} [seen] What overrules the decision that was in the way.
   */
  constructor(status, detail, seen) {
    super(detail);
    this.status = status;
    this.seen = seen;
  }

  /** Whether the same request may well succeed later. */
  get isPassing() {
    return [0, 429, 502, 503, 504].includes(this.status);
  }
}

/** @returns {never} */
function unreachable() {
  throw new Failure(0, "the server cannot be reached; check your connection");
}

/** @param {...string} parts */
export const path = (...parts) => parts.map(encodeURIComponent).join("/");

/**
 * @param {string} method
 * @param {string} address
 * @param {Options} options
 */
async function send(method, address, { query = {}, json, file, signal }) {
  const pairs = Object.entries(query).flatMap(([name, values]) =>
    [values]
      .flat()
      .filter((value) => value != null && value !== "")
      .map((value) => [name, String(value)]),
  );
  const url = pairs.length ? `${address}?${new URLSearchParams(pairs)}` : address;
  const attempt = () => {
    const headers = new Headers(signIn.token() ? { authorization: `Bearer ${signIn.token()}` } : {});
    if (method !== "GET") headers.set("content-type", file ? "application/octet-stream" : "application/json");
    const body = file ?? JSON.stringify(json);
    return fetch(url, { method, headers, body, signal: signal ?? AbortSignal.timeout(PATIENCE) }).catch(
      unreachable,
    );
  };

  const token = signIn.token();
  let answer = await attempt();
  if (answer.status === 401 && (await signIn.renew(token).catch(unreachable))) answer = await attempt();
  if (answer.status === 401) dispatchEvent(new Event("signedout"));
  if (answer.ok) return answer;
  const { detail, seen } = await answer.json().catch(() => ({}));
  throw new Failure(
    answer.status,
    detail ?? `the server answered ${answer.status}; try again in a moment`,
    seen,
  );
}

/**
 * @param {string} method
 * @param {string} address
 * @param {Options} [options]
 * @returns {Promise<any>}
 */
export async function call(method, address, options = {}) {
  return (await send(method, address, options)).json().catch(unreachable);
}

/**
 * @param {string} address
 * @param {Query} [query]
 */
export const get = (address, query) => call("GET", address, { query });

/**
 * Saves an answer as a file. A large one comes as a signed link, which the browser follows without the token.
 * @param {string} address
 * @param {Query} query
 * @param {string} name
 * @param {AbortSignal} signal Takes the place of the time limit, which a million rows can pass.
 */
export async function download(address, query, name, signal) {
  const answer = await send("GET", address, { query: { ...query, link: true }, signal });
  if (answer.headers.get("content-type")?.startsWith("application/json")) {
    return h("a", { href: (await answer.json()).url }).click();
  }
  const href = URL.createObjectURL(await answer.blob().catch(unreachable));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), PATIENCE);
}
