/** OpenID Connect's authorization code with PKCE. Tokens live in this tab's session storage, and go with the tab. */

/** @typedef {{issuer: string, client: string, domain: string | null}} Settings */
/** @typedef {{id_token: string, refresh_token?: string}} Tokens */
/** @typedef {{state: string, verifier: string, hash: string}} Attempt */

const HOME = location.origin + location.pathname;

/** @type {Settings | null} */
let settings = null;
/** @type {Promise<boolean> | undefined} */
let renewal;

/** @returns {Tokens | null} */
const tokens = () => JSON.parse(sessionStorage.getItem("tokens") ?? "null");

/** @param {Uint8Array} bytes */
const base64url = (bytes) =>
  btoa(String.fromCharCode(...bytes))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");

const random = () => base64url(crypto.getRandomValues(new Uint8Array(32)));

/** Whether this server asks for a sign-in at all. */
export const isNeeded = () => settings !== null;

/** What the API takes as a bearer. */
export const token = () => tokens()?.id_token;

/** @returns {Promise<Record<string, string | undefined>>} */
async function endpoints() {
  const { issuer, domain } = /** @type {Settings} */ (settings);
  if (domain) {
    return {
      authorization_endpoint: `${domain}/oauth2/authorize`,
      token_endpoint: `${domain}/oauth2/token`,
      revocation_endpoint: `${domain}/oauth2/revoke`,
      end_session_endpoint: `${domain}/logout`,
    };
  }
  const answer = await fetch(`${issuer.replace(/\/$/, "")}/.well-known/openid-configuration`).catch(
    () => null,
  );
  if (!answer?.ok) throw new Error("the sign-in service cannot be reached");
  return answer.json();
}

/**
 * @param {string | undefined} endpoint
 * @param {Record<string, string>} fields
 */
function post(endpoint, fields) {
  const body = new URLSearchParams({ client_id: settings?.client ?? "", ...fields });
  return fetch(endpoint ?? "", { method: "POST", body });
}

/**
 * @param {string | undefined} endpoint
 * @param {Record<string, string>} fields
 */
function go(endpoint, fields) {
  const url = new URL(endpoint ?? "");
  Object.entries({ client_id: settings?.client ?? "", ...fields }).forEach(([name, value]) =>
    url.searchParams.set(name, value),
  );
  location.assign(url);
}

/**
 * False if the issuer refuses. If it cannot be asked this throws, since that is no reason to sign anyone out.
 * @param {Record<string, string>} grant
 */
async function obtain(grant) {
  const answer = await post((await endpoints()).token_endpoint, grant);
  if (answer.status >= 500) throw new Error("the sign-in service is failing");
  if (!answer.ok) return false;
  const { id_token, refresh_token = tokens()?.refresh_token } = await answer.json();
  sessionStorage.setItem("tokens", JSON.stringify({ id_token, refresh_token }));
  return true;
}

/** Learns where to sign in, and finishes a sign-in that has just come back. */
export async function prepare() {
  const answer = await fetch("page/sign-in.json").catch(() => null);
  if (!answer?.ok) throw new Error("the server cannot be reached");
  settings = await answer.json();
  const query = new URLSearchParams(location.search);
  if (!settings || !query.has("state")) return;

  /** @type {Attempt | null} */
  const attempt = JSON.parse(sessionStorage.getItem("attempt") ?? "null");
  sessionStorage.removeItem("attempt");
  history.replaceState(null, "", HOME + (attempt?.hash ?? ""));
  if (attempt?.state !== query.get("state")) throw new Error("that sign-in was not started in this tab");
  const code = query.get("code");
  const grant = { grant_type: "authorization_code", redirect_uri: HOME, code_verifier: attempt.verifier };
  if (!code || !(await obtain({ ...grant, code }))) {
    throw new Error(query.get("error_description") ?? "the sign-in service refused");
  }
}

/** Leaves for the issuer, which sends the user back to where they are now. */
export async function signIn() {
  /** @type {Attempt} */
  const attempt = { state: random(), verifier: random(), hash: location.hash };
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(attempt.verifier));
  sessionStorage.setItem("attempt", JSON.stringify(attempt));
  go((await endpoints()).authorization_endpoint, {
    response_type: "code",
    redirect_uri: HOME,
    // Cognito's token always names its user. Another issuer's does only if it is asked to.
    scope: settings?.domain ? "openid" : "openid profile email",
    state: attempt.state,
    code_challenge: base64url(new Uint8Array(digest)),
    code_challenge_method: "S256",
  });
}

/**
 * Whether there is now another token than the one that was refused. Requests that fail together share one
 * renewal, since a refresh token may be good only once.
 * @param {string | undefined} refused
 */
export async function renew(refused) {
  const { id_token, refresh_token } = tokens() ?? {};
  if (id_token !== refused) return id_token !== undefined;
  if (!refresh_token) return false;
  renewal ??= obtain({ grant_type: "refresh_token", refresh_token }).finally(() => (renewal = undefined));
  return renewal;
}

/** Forgets all that this tab holds, and ends the session at the issuer too. */
export async function signOut() {
  const { id_token = "", refresh_token } = tokens() ?? {};
  sessionStorage.clear();
  const { revocation_endpoint, end_session_endpoint } = await endpoints().catch(
    () => /** @type {never} */ ({}),
  );
  if (revocation_endpoint && refresh_token)
    await post(revocation_endpoint, { token: refresh_token }).catch(() => {});
  if (!end_session_endpoint) location.assign(HOME);
  else if (settings?.domain) go(end_session_endpoint, { logout_uri: HOME });
  else go(end_session_endpoint, { id_token_hint: id_token, post_logout_redirect_uri: HOME });
}
