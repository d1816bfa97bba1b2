/** Signs the user in, and shows the screen that the address names. */

import { Failure, get } from "./api.js";
import { fill, h, slot } from "./dom.js";
import { hush } from "./notices.js";
import * as outbox from "./outbox.js";
import { blank, button, failure, waiting } from "./parts.js";
import { people } from "./people.js";
import { roleScreen } from "./role.js";
import { newRole, roles } from "./roles.js";
import * as signIn from "./sign-in.js";
import { isSending } from "./upload.js";
import { explain } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Caller } from "./types.js" */

const main = slot("main");
let visit = new AbortController();
let isSignedOut = false;

/**
 * @param {Caller} me
 * @param {AbortSignal} signal
 * @returns {Promise<Child[]>}
 */
async function screen(me, signal) {
  const [, first, name, tab = ""] = location.hash.split("/").map(decodeURIComponent);
  if (first === "roles" && name) return roleScreen(name, tab, me, signal);
  if (first === "new") return newRole();
  return first === "people" ? people(me, signal) : roles();
}

/** @param {Caller} me */
async function show(me) {
  if (isSignedOut) return;
  visit.abort();
  const { signal } = (visit = new AbortController());
  hush();
  main.inert = true;
  const slow = setTimeout(() => signal.aborted || fill(main, waiting("Loading…")), 400);
  const content = await screen(me, signal).catch((error) => [
    h("h1", { class: "unseen" }, "Not loaded"),
    error instanceof Failure && error.status === 404
      ? blank(
          "There is no such role",
          "It may have been deleted.",
          h("a", { class: "button", href: "#/" }, "See all roles"),
        )
      : failure(error, () => show(me)),
  ]);
  clearTimeout(slow);
  if (signal.aborted) return;
  fill(main, content).inert = false;
  scrollTo(0, 0);
  const heading = /** @type {HTMLElement} */ (main.querySelector("h1"));
  document.title = `${heading.textContent} · Shortlist`;
  heading.tabIndex = -1;
  heading.focus();
}

/**
 * Takes everything off the screen.
 * @param {string} why
 */
function askToSignIn(why) {
  isSignedOut = true;
  visit.abort();
  document.querySelectorAll("dialog").forEach((dialog) => dialog.remove());
  ["account", "news", "trouble"].forEach((id) => fill(slot(id)));
  document.title = "Sign in · Shortlist";
  const prompt = blank("Sign in to Shortlist", why, button({ class: "primary" }, signIn.signIn, "Sign in"));
  fill(main, h("h1", { class: "unseen" }, "Sign in"), prompt).inert = false;
}

async function start() {
  await signIn.prepare();
  if (signIn.isNeeded() && !signIn.token()) return askToSignIn("Use the account that your team gave you.");
  /** @type {Caller} */
  const me = await get("me");
  fill(
    slot("account"),
    h("a", { href: "#/" }, "Roles"),
    h("a", { href: "#/people" }, "Find a person"),
    signIn.isNeeded() && [
      h("span", { class: "user" }, me.name),
      button({ class: "quiet" }, leave, "Sign out"),
    ],
  );
  outbox.resume(me.name);
  addEventListener("hashchange", () => show(me));
  await show(me);
}

async function leave() {
  await outbox.settled("");
  await signIn.signOut();
}

addEventListener("signedout", () =>
  askToSignIn(
    `Your session has ended.${outbox.isEmpty() ? "" : " Your last decisions are saved once you sign in again."}`,
  ),
);
addEventListener("beforeunload", (event) => {
  if (!isSignedOut && (!outbox.isEmpty() || isSending())) event.preventDefault();
});
// A file that is dropped where nothing takes it would open in place of the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (event instanceof DragEvent && event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
}

start().catch((error) => {
  if (isSignedOut) return;
  if (signIn.isNeeded() && !signIn.token()) askToSignIn(explain(error));
  else
    fill(
      main,
      h("h1", { class: "unseen" }, "Not loaded"),
      failure(error, () => location.reload()),
    );
});
