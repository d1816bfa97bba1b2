/** Signing in and out, under a path prefix. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { cloud } from "./cloud.js";
import { audit, ranked, ranking, visit } from "./desk.js";
import { click, crowd, decided, readThen, rested, sees } from "./screen.js";

for (const kind of /** @type {const} */ (["cognito", "discovery"])) {
  test(`a session by ${kind} begins, is renewed, runs out without a loss, and ends`, async () => {
    const [first, second] = await ranked(kind, crowd(8));
    const { home, valid, log } = await cloud(kind);
    await visit(`${home}#/roles/${kind}`, async (page) => {
      await click(page, "Sign in");
      await rested(page);
      assert.equal(page.url(), `${home}#/roles/${kind}`);

      valid.ids.clear();
      await readThen(page, "s");
      await rested(page);
      assert.equal((await ranking(kind))[0].decision?.by, "cleo");
      if (kind === "cognito") await audit(page, "signed-in");

      // The session ends just as the decision sets off, and not at a poll before it.
      await page.route(
        "**/decision",
        (route) => {
          valid.ids.clear();
          valid.refreshes.clear();
          return route.fallback();
        },
        { times: 1 },
      );
      await readThen(page, "x");
      await sees(page, "Your session has ended");
      assert.equal(await page.locator(".row").count(), 0);
      if (kind === "cognito") await audit(page, "session-ended");
      await click(page, "Sign in");
      await rested(page);
      await decided(kind, { [first.headline]: "star", [second.headline]: "reject" });

      await click(page, "Sign out");
      await sees(page, "Sign in to Shortlist");
      assert.equal(await page.evaluate(() => sessionStorage.length), 0);
      assert.deepEqual([valid.refreshes.size, log.includes("/logout")], [0, true]);
    });
  });
}

test("a code that this tab did not ask for is not used", async () => {
  const { home, log } = await cloud("cognito");
  await visit(`${home}?code=planted&state=guessed`, async (page) => {
    await sees(page, "not started in this tab");
    assert.deepEqual([page.url(), log], [home, []]);
  });
});
