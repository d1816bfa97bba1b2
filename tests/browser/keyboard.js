/** Going down the list while it is ranked again. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { api, audit, eventually, ranked, ranking, visit } from "./desk.js";
import { click, crowd, decided, headlines, readThen, rested, sees, selected, view } from "./screen.js";

const OPEN = "status=shortlisted,below_cutoff";
/** Trades that are wanted alike, so that one rejection is sure to change their order. */
const RIVALS = { keywords: ["recruiter", "chef", "teacher"] };

test("a new ranking orders those to come, and moves no one whom the user has reached", async () => {
  await ranked("place", crowd(40), RIVALS);
  await visit("/#/roles/place", async (page) => {
    await rested(page);
    const before = await headlines(page);
    await page.keyboard.press("j");
    await readThen(page, "x");
    await rested(page);
    const [after, reached] = [await headlines(page), before.slice(0, 3)];
    const rest = (await ranking("place", OPEN))
      .map((row) => row.headline)
      .filter((it) => !reached.includes(it));
    assert.deepEqual(after, [...reached, ...rest]);
    assert.notDeepEqual(after, before);
    assert.equal(await selected(page), before[2]);
    const climbers = after.filter((headline, at) => before.indexOf(headline) > at);
    assert.deepEqual(await page.locator(".row:has(.moved.up) .headline").allTextContents(), climbers);

    await page.keyboard.press("u");
    assert.equal(await selected(page), before[1]);
    await decided("place", {});
    await eventually(async () => assert.deepEqual(await headlines(page), before));
    await page.keyboard.press("?");
    await audit(page, "keys");
  });
});

test("a run of keys falls on the rows that were on the screen, and a held key decides once", async () => {
  await ranked("run", crowd(40), RIVALS);
  await visit("/#/roles/run", async (page) => {
    await rested(page);
    const [a, b, , c, d, e] = await headlines(page);
    await page.waitForTimeout(1_300);
    // The page's clock moves with the keys, so that a busy machine cannot put a pause between them.
    await page.evaluate(async () => {
      let now = performance.now();
      performance.now = () => now;
      for (const key of "xsjnxs") {
        now += 100;
        dispatchEvent(new KeyboardEvent("keydown", { key }));
        if (key !== "j") dispatchEvent(new KeyboardEvent("keydown", { key, repeat: true }));
        await new Promise((resolve) => setTimeout(resolve, 100));
      }
    });
    await decided("run", { [a]: "reject", [b]: "star", [c]: "unavailable", [d]: "reject", [e]: "star" });
  });
});

test("keys that were meant for a row which has just moved decide nothing", async () => {
  await ranked("race", crowd(40), RIVALS);
  await visit("/#/roles/race", async (page) => {
    await rested(page);
    const [first] = await headlines(page);
    await page.evaluate(() => {
      const list = /** @type {Element} */ (document.querySelector(".rows"));
      const order = () => [...list.querySelectorAll(".headline")].map((it) => it.textContent);
      const before = order();
      new MutationObserver((_, observer) => {
        const steps = order().findIndex((headline, at) => headline !== before[at]) - 1;
        if (steps < 0) return;
        observer.disconnect();
        for (const key of `${"j".repeat(steps)}sjx`) dispatchEvent(new KeyboardEvent("keydown", { key }));
      }).observe(list, { childList: true });
    });
    await readThen(page, "x");
    await sees(page, "The list had just moved");
    await rested(page);
    await decided("race", { [first]: "reject" });
  });
});

test("look-alikes share a row, and are decided together only when asked", async () => {
  await ranked(
    "twins",
    "id,headline\n1,Human Resources Lead\n2,Chef\n3,Human Resources Lead\n4,Human Resources Lead\n",
  );
  await visit("/#/roles/twins", async (page) => {
    const stars = (/** @type {number} */ count) =>
      eventually(async () => assert.equal((await ranking("twins", "status=starred")).length, count));
    await rested(page);
    assert.deepEqual(await headlines(page), ["Human Resources Lead", "Chef"]);
    await readThen(page, "s");
    await rested(page);
    await stars(1);
    await page.keyboard.press("a");
    await stars(3);
    await page.getByRole("button", { name: "+2 look-alikes" }).click();
    assert.equal(await page.locator(".row.starred").count(), 3);
    await audit(page, "look-alikes");
    await page.keyboard.press("u");
    await stars(1);
  });
});

test("a note goes with its decision, and a pressed button takes the decision back", async () => {
  const [{ headline }] = await ranked("notes", crowd(5));
  await visit("/#/roles/notes", async (page) => {
    await rested(page);
    await page.keyboard.press("c");
    await page.keyboard.type("six years, no gaps\n");
    await readThen(page, "s");
    await decided("notes", { [headline]: "star" });
    assert.equal((await ranking("notes"))[0].decision?.note, "six years, no gaps");
    await page.reload();
    await rested(page);
    await view(page, "Starred");
    await page.waitForTimeout(450);
    await click(page, "Star");
    await decided("notes", {});
  });
});

test("paging goes on when its ranking is no longer kept, with no one twice or missing", async () => {
  const everyone = await ranked("long", crowd(130));
  await visit("/#/roles/long", async (page) => {
    await rested(page);
    for (const { key } of everyone.slice(-9)) {
      await api("PUT", `roles/long/candidates/${key}/decision`, { kind: "unavailable" });
      await ranking("long", "status=starred");
    }
    const gone = page.waitForResponse((answer) => answer.status() === 410);
    await eventually(async () => {
      await page.locator(".foot").scrollIntoViewIfNeeded();
      assert.equal(await page.locator(".foot").textContent(), "That is everyone.");
    });
    await gone;
    assert.deepEqual(
      await headlines(page),
      everyone.slice(0, -9).map((row) => row.headline),
    );
  });
});

test("a phone has room for the review, and opens a candidate in a sheet", async () => {
  const [{ headline }] = await ranked("phone", crowd(30), { filter: { exclude: ["chef"] } });
  const phone = { viewport: { width: 360, height: 720 }, hasTouch: true, isMobile: true };
  await visit(
    "/#/roles/phone",
    async (page) => {
      await rested(page);
      await page.locator(".row .main").first().tap();
      await audit(page, "phone-sheet");
      await page.waitForTimeout(450);
      await page.getByRole("dialog").getByRole("button", { name: "Star" }).tap();
      await decided("phone", { [headline]: "star" });
      await rested(page);
      await audit(page, "phone-review");
      for (const [tab, text] of [
        ["Files", "rows read"],
        ["Export", "Bring a sheet back"],
        ["Progress", "History"],
        ["Brief", "When the search is over"],
      ]) {
        await page.getByRole("link", { name: tab }).tap();
        await sees(page, text);
        await audit(page, `phone-${tab.toLowerCase()}`);
      }
    },
    phone,
  );
});

test("a cut-off that was passed leaves its room when it moves, and the list says when to stop", async () => {
  await ranked("line", crowd(8));
  await visit("/#/roles/line", async (page) => {
    await rested(page);
    // The answers are edited, so that this holds wherever the ranker draws the line.
    let [above, canStop] = [1, false];
    await page.route("**/candidates?*", async (route) => {
      const json = await (await route.fetch()).json();
      json.candidates.forEach(
        (/** @type {any} */ row, /** @type {number} */ at) =>
          (row.status = at < above ? "shortlisted" : "below_cutoff"),
      );
      json.cutoff.can_stop = canStop;
      await route.fulfill({ json });
    });
    await click(page, "Refresh");
    await rested(page);
    [above, canStop] = [4, true];
    const second = page.locator(".row").nth(1);
    const place = await second.boundingBox();
    await readThen(page, "x");
    await rested(page);
    await sees(page, "The cut-off stood here");
    assert.deepEqual(await second.boundingBox(), place);
    assert.equal(await page.locator(".cutoff:not(.passed) ~ .row.shortlisted").count(), 0);
    await sees(page, "You can stop.");
    await audit(page, "can-stop");
  });
});
