/** What stands around the API on AWS, on loopback: an OpenID Connect issuer, and a gateway that checks its tokens. */

import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";

import { origin } from "./desk.js";

/** @import { AddressInfo } from "node:net" */

const PREFIX = "/some/prefix/";
const CLIENT = "review-page";

/** @param {(request: Request) => Promise<Response>} answer */
async function listen(answer) {
  const server = createServer(async (incoming, outgoing) => {
    const [method, headers, bytes] = [
      incoming.method,
      /** @type {Record<string, string>} */ (incoming.headers),
      await buffer(incoming),
    ];
    const response = await answer(
      new Request(address + incoming.url, { method, headers, body: bytes.length ? new Blob([bytes]) : null }),
    );
    outgoing
      .writeHead(response.status, Object.fromEntries(response.headers))
      .end(Buffer.from(await response.arrayBuffer()));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const address = `http://127.0.0.1:${/** @type {AddressInfo} */ (server.address()).port}`;
  return address;
}

/**
 * The issuer signs in "cleo" without asking.
 * @param {"cognito" | "discovery"} kind
 */
export async function cloud(kind) {
  /** @type {Map<string | null, string | null>} The challenge of each code. */
  const codes = new Map();
  /** @type {Record<"ids" | "refreshes", Set<string | null | undefined>>} */
  const valid = { ids: new Set(), refreshes: new Set() };
  /** @type {string[]} */
  const log = [];

  /** @param {URLSearchParams} fields */
  function grant(fields) {
    const challenge = createHash("sha256")
      .update(fields.get("code_verifier") ?? "")
      .digest("base64url");
    const isProven = codes.get(fields.get("code")) === challenge && fields.get("redirect_uri") === home;
    codes.delete(fields.get("code"));
    if (
      fields.get("client_id") !== CLIENT ||
      !(isProven || valid.refreshes.delete(fields.get("refresh_token")))
    )
      return null;
    const tokens = { id_token: randomUUID(), refresh_token: randomUUID() };
    valid.ids.add(tokens.id_token);
    valid.refreshes.add(tokens.refresh_token);
    return tokens;
  }

  /** @type {string} */
  const issuer = await listen(async (request) => {
    const { pathname, searchParams: query } = new URL(request.url);
    const headers = { "access-control-allow-origin": new URL(home).origin };
    const fields = new URLSearchParams(await request.text());
    log.push(pathname);
    if (pathname === "/.well-known/openid-configuration" && kind === "discovery") {
      const paths = {
        authorization: "oauth2/authorize",
        token: "oauth2/token",
        revocation: "oauth2/revoke",
        end_session: "logout",
      };
      return Response.json(
        Object.fromEntries(
          Object.entries(paths).map(([name, path]) => [`${name}_endpoint`, `${issuer}/${path}`]),
        ),
        { headers },
      );
    }
    if (
      pathname === "/oauth2/authorize" &&
      query.get("redirect_uri") === home &&
      query.get("code_challenge_method") === "S256"
    ) {
      const code = randomUUID();
      codes.set(code, query.get("code_challenge"));
      return Response.redirect(`${home}?code=${code}&state=${query.get("state")}`);
    }
    if (
      pathname === "/logout" &&
      query.get(kind === "cognito" ? "logout_uri" : "post_logout_redirect_uri") === home
    )
      return Response.redirect(home);
    const body =
      pathname === "/oauth2/token"
        ? grant(fields)
        : pathname === "/oauth2/revoke" && valid.refreshes.delete(fields.get("token"));
    return Response.json(body || { error: "invalid_grant" }, { status: body ? 200 : 400, headers });
  });

  const gateway = await listen(async (request) => {
    const [, path] = request.url.split(PREFIX);
    if (path === undefined) return new Response(null, { status: 404 });
    if (path === "page/sign-in.json")
      return Response.json({ issuer, client: CLIENT, domain: kind === "cognito" ? issuer : null });
    const isPublic = /^($|\?|page\/)/.test(path);
    if (!isPublic && !valid.ids.has(request.headers.get("authorization")?.replace("Bearer ", ""))) {
      return Response.json({ message: "Unauthorized" }, { status: 401 });
    }
    const body = request.body && (await request.blob());
    const answer = await fetch(`${origin}/${path}`, {
      method: request.method,
      body,
      headers: { "x-shortlist-user": "cleo" },
    });
    // `serve` knows of no issuer, so its policy names none.
    const headers = new Headers(answer.headers);
    if (headers.has("content-security-policy"))
      headers.set("content-security-policy", `${headers.get("content-security-policy")} ${issuer}`);
    return new Response(answer.body, { status: answer.status, headers });
  });
  const home = gateway + PREFIX;
  return { home, valid, log };
}
