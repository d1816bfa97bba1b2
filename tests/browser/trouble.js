/** Two recruiters at once, and a network that fails. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { api, audit, eventually, ranked, ranking, visit } from "./desk.js";
import { choose, click, crowd, decided, follow, headlines, readThen, rested, sees, view } from "./screen.js";

test("a teammate's unseen decision stands unless it is overruled", async () => {
  const [first, second] = await ranked("team", crowd(8));
  await visit("/#/roles/team", async (page) => {
    await rested(page);
    for (const { key } of [first, second])
      await api("PUT", `roles/team/candidates/${key}/decision`, { kind: "reject", note: "Too junior" });
    await ranking("team");
    await page.evaluate(() => dispatchEvent(new Event("focus")));
    await sees(page, "There is a newer ranking");
    assert.equal((await headlines(page))[0], first.headline);
    await readThen(page, "s");
    await sees(page, "ben decided first");
    await audit(page, "conflict");
    await click(page, "Keep theirs");
    await sees(page, "Rejected by ben");
    await rested(page);
    await readThen(page, "s");
    await click(page, "Star anyway");
    await decided("team", { [first.headline]: "reject", [second.headline]: "star" });
    await view(page, "Disputed");
    assert.deepEqual(await headlines(page), [second.headline]);
    await page.locator(".trail", { hasText: /Starred by ana.*Rejected by ben/ }).waitFor();
    await audit(page, "disputed");
  });
});

test("decisions outlast a lost connection and a reload", async () => {
  const [first, second] = await ranked("offline", crowd(8));
  await visit("/#/roles/offline", async (page) => {
    await rested(page);
    await page.route("**/decision", (route) => route.abort());
    await readThen(page, "s");
    await readThen(page, "x");
    await sees(page, "No connection");
    await audit(page, "offline");
    await page.reload();
    await sees(page, "No connection");
    await page.unroute("**/decision");
    await decided("offline", { [first.headline]: "star", [second.headline]: "reject" });
    await page.getByText("No connection").waitFor({ state: "detached" });
  });
});

test("an undo whose answer was lost takes back only one decision", async () => {
  const [first] = await ranked("twice", crowd(8));
  await visit("/#/roles/twice", async (page) => {
    await rested(page);
    await readThen(page, "s");
    await page.keyboard.press("k");
    await readThen(page, "n");
    await rested(page);
    await page.route("**/decision?*", (route) => route.fetch().then(() => route.abort()), { times: 1 });
    await page.keyboard.press("u");
    await rested(page);
    await decided("twice", { [first.headline]: "star" });
  });
});

test("what could not be loaded or sent says so, and can be tried again", async () => {
  await ranked("flaky", crowd(3));
  await visit("/#/roles/missing", async (page) => {
    await sees(page, "There is no such role");
    await audit(page, "missing");
    await page.route("**/candidates?*", (route) => route.abort(), { times: 1 });
    await follow(page, "See all roles");
    await page.getByRole("link", { name: "flaky" }).click();
    await sees(page, "The server cannot be reached");
    await audit(page, "failed");
    await click(page, "Try again");
    await rested(page);

    await follow(page, "Files");
    await page.route("**/uploads/**", (route) => route.abort(), { times: 1 });
    await choose(page, "more.csv", "headline\nWelder\n");
    await sees(page, "The file could not be sent");
    await audit(page, "not-sent");
    await click(page, "Send it again");
    await sees(page, "1 row read");
    await eventually(async () => assert.equal((await ranking("flaky")).length, 4));
  });
});

test("a decision on a role that was closed meanwhile is not shown as made", async () => {
  await ranked("late", crowd(3));
  await visit("/#/roles/late", async (page) => {
    await rested(page);
    await api("PATCH", "roles/late", { closed: true });
    await readThen(page, "s");
    await sees(page, /not saved: .*closed/);
    await page.locator(".row.starred").waitFor({ state: "detached" });
  });
});
