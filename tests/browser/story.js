/** A whole search, from the first empty screen to an erasure. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { SAMPLE, api, audit, eventually, ranking, visit } from "./desk.js";
import { choose, click, follow, headlines, readThen, rested, save, sees, view } from "./screen.js";

/** @import { Page } from "playwright-core" */

// Characters that an address must escape.
const NAME = "HR & people #1";
const ROLE = encodeURIComponent(NAME);

/** @param {Page} page */
async function makeTheRole(page) {
  await sees(page, "Start with a role");
  await audit(page, "no-roles");
  await follow(page, "New role");
  await page.getByLabel("Name").fill("HR/people");
  await page.getByLabel("Looking for").fill("human resources\nrecruiter");
  await page.getByText("Filters and cut-off").click();
  await page.getByLabel("Good candidates to keep").fill("80");
  await click(page, "Make the role");
  await sees(page, "no slash");
  await audit(page, "new-role");
  await page.getByLabel("Name").fill(NAME);
  await click(page, "Make the role");
  await sees(page, "Drop a file of candidates here");
  await follow(page, "Review");
  await sees(page, "No candidates yet");
  await audit(page, "no-candidates");
}

/** @param {Page} page */
async function dropFiles(page) {
  await page.evaluate(
    (text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "week1.csv"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    },
    readFileSync(SAMPLE, "utf8"),
  );
  await sees(page, /\d+ rows read/);
  await choose(page, "empty.csv", "headline\n");
  await sees(page, "The file holds no candidates");
  await choose(
    page,
    "week2.csv",
    "Name,Title,Position\nKit Madeup,Recruiter,Head of Talent\nLou Madeup,Clerk,HR Adviser\nMo Madeup,,\n",
  );
  await page.getByLabel("Which column holds the headline").selectOption("Position");
  await audit(page, "files");
  await click(page, "Read the file again");
  await sees(page, "3 rows read · 1 skipped");
  await page.getByText("Skipped rows").first().click();
  await page.getByText("Ranked by the column “Position”").click();
  await audit(page, "receipt");
}

/** @param {Page} page */
async function review(page) {
  await follow(page, "Review them");
  await rested(page);
  for (const key of "sxsnss") {
    await readThen(page, key);
    await rested(page);
  }
  await audit(page, "review");
  await page.locator(".cutoff:not(.passed)").scrollIntoViewIfNeeded();
  assert.match(
    (await page.locator(".cutoff:not(.passed)").textContent()) ?? "",
    /good candidate.* below this line/,
  );
  await audit(page, "cutoff");

  await view(page, "Second look");
  const suggested = await ranking(ROLE, "second_look=true&blind=true");
  assert.deepEqual(
    await headlines(page),
    suggested.map((row) => row.headline),
  );
  await view(page, "Disputed");
  await audit(page, "no-one");

  await view(page, "To review");
  await click(page, "Filter");
  await page.getByLabel("First came").selectOption({ index: 2 });
  await click(page, "Leave out by a column");
  await audit(page, "filter");
  await click(page, "Apply");
  const fresh = (await ranking(ROLE)).filter((row) => row.first_seen.file === "week2.csv");
  await eventually(async () =>
    assert.deepEqual(
      await headlines(page),
      fresh.filter((row) => !row.decision).map((row) => row.headline),
    ),
  );
  assert.equal(await page.locator(".row .badge", { hasText: "New" }).count(), (await headlines(page)).length);
}

/** @param {Page} page */
async function lookAtProgressAndImpact(page) {
  await follow(page, "Progress");
  await page.locator(".plot svg").waitFor();
  assert.equal(await page.locator(".plot .taught").count(), 4);
  await sees(page, "Dropped week2.csv");
  await audit(page, "progress");

  await follow(page, "Fairness");
  await page.getByLabel("Column that names a group").selectOption("gender");
  await click(page, "Compare the groups");
  await page.getByRole("rowheader", { name: "Unknown" }).waitFor();
  const { groups } = await api("GET", `roles/${ROLE}/impact?column=gender`);
  const flags = groups.flatMap((/** @type {any} */ group) =>
    [group.shortlisted, group.starred].filter((rate) => rate.flagged),
  );
  assert.equal(await page.getByText("Under 4/5").count(), flags.length);
  await audit(page, "impact");
}

/** @param {Page} page */
async function goThroughExcel(page) {
  await follow(page, "Export");
  await page.getByLabel("Format").selectOption("csv");
  const sheet = await save(page, "Download the sheet");
  assert.equal(sheet.name, `${NAME}.csv`);
  assert.doesNotMatch(sheet.text, /gender|profile_url/);
  const [{ key }] = await ranking(ROLE, "status=shortlisted");
  assert.ok(sheet.text.includes(key));

  await choose(page, "back.csv", `key,decision\n${key},Yes\n${"0".repeat(key.length)},no\n`);
  await sees(page, "1 decision applied · 0 unchanged · 1 not applied");
  assert.ok((await ranking(ROLE, "status=starred")).some((row) => row.key === key));
  await page.getByLabel("Only those I tick").check();
  await audit(page, "export");
  assert.match((await save(page, "Download the report")).text, /^<!doctype html>/i);
}

/** @param {Page} page */
async function changeTheBriefAndClose(page) {
  await follow(page, "Brief");
  await page.getByLabel("Looking for").fill("nurse");
  await click(page, "Leave out by a column");
  await page.getByLabel("Leave out by column").selectOption("company");
  await page.getByLabel("Values to leave out").fill("Larkspur Foods");
  await page.getByLabel("Start afresh").check();
  await audit(page, "brief");
  await click(page, "Save and rank again");
  await rested(page);
  assert.match((await headlines(page))[0], /Nurse/);
  assert.deepEqual(await ranking(ROLE, "status=starred"), []);
  await view(page, "Filtered out");
  await sees(page, /Company is "Larkspur Foods": \d+ out/);
  await audit(page, "filtered");

  await follow(page, "Brief");
  await click(page, "Close the role");
  await sees(page, "This role is closed");
  await rested(page);
  assert.ok(await page.getByRole("button", { name: "Star", exact: true }).first().isDisabled());
  await audit(page, "closed");
  await follow(page, "Reopen it");
  await click(page, "Reopen the role");
  await rested(page);
}

/** @param {Page} page */
async function withdrawAndErase(page) {
  await follow(page, "Files");
  await click(page, "Withdraw week2.csv");
  await click(page, "Withdraw the file");
  await sees(page, "Withdrawn");
  assert.deepEqual(await ranking(ROLE, "q=Kit Madeup"), []);

  await follow(page, "Find a person");
  await page.getByLabel("Name, email or profile link").fill("Haru Notrealy");
  await click(page, "Search");
  await click(page, "Do not contact");
  await sees(page, "Allow contact again");
  await audit(page, "people");
  await click(page, "Erase");
  await audit(page, "erase");
  await click(page, "Erase for good");
  await sees(page, "No one was found");
  await sees(page, /^Done$/);
  await audit(page, "erased");

  await follow(page, "Roles");
  await sees(page, NAME);
  await audit(page, "roles");
  await page.getByRole("link", { name: NAME }).click();
  await follow(page, "Brief");
  await click(page, "Delete the role");
  await page.getByRole("dialog").getByRole("button", { name: "Delete the role" }).click();
  await sees(page, "Start with a role");
}

test("a recruiter carries a search from the first screen to the last", () =>
  visit("/", async (page) => {
    const steps = [
      makeTheRole,
      dropFiles,
      review,
      lookAtProgressAndImpact,
      goThroughExcel,
      changeTheBriefAndClose,
      withdrawAndErase,
    ];
    for (const step of steps) await step(page);
  }));
