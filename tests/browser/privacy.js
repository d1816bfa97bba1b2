/** What a blind review keeps back, and what a file's text cannot do. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { api, audit, browser, eventually, origin, ranked, upload, visit } from "./desk.js";
import { click, follow, headlines, readThen, rested, save, sees, view } from "./screen.js";

const PEOPLE = `id,name,headline,location,connections,profile url,email,origin
zelda-q,Zelda Quorn,HR Manager (she/her),Reykjavik,4321,example.com/in/zelda-q,zq@example.com,Atlantis
yuri-v,Yuri Vex,HR Director he/him,Reykjavik,4321,https://example.com/in/yuri-v,yv@example.com,Atlantis
xan-w,Xan Wold,HR Officer they/them,"Tulsa, Oklahoma",4321,https://example.com/in/xan-w,xw@example.com,Atlantis
wim-u,Wim Udder,Chef,Reykjavik,4321,https://example.com/in/wim-u,wu@example.com,Lemuria
`;
const PERSONAL =
  /zelda|quorn|yuri|xan-w|wold|wim-u|udder|she\/her|he\/him|they\/them|tulsa|oklahoma|reykjavik|\b4,?321\b|example\.com|atlantis/i;

test("nothing personal reaches the browser until it is asked for", async () => {
  await ranked("blind", PEOPLE, {
    // A perfect match would move too little after one rejection for that to be named.
    keywords: ["recruiter"],
    filter: { location: ["Iceland"], exclude_values: { origin: ["Lemuria"] } },
  });
  await visit("/#/roles/blind", async (page) => {
    await rested(page);
    /** @type {Promise<string>[]} */
    const answers = [];
    page.on("response", (answer) =>
      answers.push(answer.url().includes("/candidates") ? answer.text() : Promise.resolve("")),
    );
    const isBlind = async () => assert.doesNotMatch(await page.content(), PERSONAL);

    await readThen(page, "x");
    await rested(page);
    await sees(page, "From the rejection of");
    await isBlind();
    await view(page, "Filtered out");
    const reasons = await page.locator(".row .why").allTextContents();
    assert.deepEqual(reasons, Array(2).fill("A hidden detail fails the filter"));
    await isBlind();

    await page.getByLabel("Search the list").fill("officer");
    await eventually(async () => assert.equal((await headlines(page)).length, 1));
    for (const words of ["xan", "tulsa", "them"]) {
      const searched = page.waitForResponse((answer) => answer.url().includes(`q=${words}`));
      await page.getByLabel("Search the list").fill(words);
      assert.equal((await (await searched).json()).total, 0, words);
    }
    await page.getByLabel("Search the list").fill("");
    await rested(page);
    assert.doesNotMatch((await Promise.all(answers)).join().replace(/\d+\.\d+/g, ""), PERSONAL);

    await page.locator(".row .main", { hasText: "HR Officer" }).click();
    await page.keyboard.press("w");
    await sees(page, "Xan Wold");
    await sees(page, "Filtered out: not in Iceland");
    await audit(page, "who");
    await page.locator(".row .main", { hasText: "Chef" }).click();
    await isBlind();

    await page.getByRole("switch", { name: "Blind" }).click();
    await sees(page, "HR Officer they/them");
    await sees(page, "https://example.com/in/wim-u");
    await audit(page, "not-blind");
    await page.getByRole("switch", { name: "Blind" }).click();
    await rested(page);
    await isBlind();
    await follow(page, "Progress");
    await sees(page, "Rejected a candidate");
    await isBlind();
  });
});

test("script and formula cells stay text, and only a web address is a link", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const cells = [
    "=2+5",
    "@SUM(A1) recruiter",
    "<script>alert(2)</script> HR Lead",
    `${markup} &amp; <b>coach</b>`,
  ];
  const links = [
    "javascript:alert(3)//example.com/in/a",
    "data:text/html,example.com/in/b",
    "https://example.com/in/c",
    "example.com/in/d",
  ];
  const rows = cells.map((cell, at) => `${cell},${markup}${at},"${links[at]}",${markup}`);
  await api("PUT", "roles/text", { keywords: [`human resources ${markup}`] });
  await upload("text", [`headline,name,profile url,${markup}`, ...rows].join("\n"), `${markup}.csv`);
  await visit("/#/roles/text", async (page) => {
    await rested(page);
    await page.getByRole("switch", { name: "Blind" }).click();
    await sees(page, "Every column");
    assert.deepEqual((await headlines(page)).sort(), cells.toSorted());
    const found = [];
    for (const cell of cells) {
      await page.locator(".row .main", { hasText: cell }).click();
      await page
        .locator(".detail dd", { hasText: `${markup}${cells.indexOf(cell)}` })
        .first()
        .waitFor();
      found.push(
        await page.locator(".detail a").evaluateAll((all) => all.map((it) => it.getAttribute("href"))),
      );
    }
    assert.deepEqual(found, [[], [], ["https://example.com/in/c"], ["https://example.com/in/d"]]);
    assert.equal(await page.locator("main img, main script").count(), 0);

    await follow(page, "Files");
    await sees(page, `${markup}.csv`);
    await follow(page, "Export");
    await page.getByLabel("Who").selectOption("all");
    await page.getByLabel("Format").selectOption("csv");
    assert.doesNotMatch((await save(page, "Download the sheet")).text, /(^|,)"?[=@]/m);
    await follow(page, "Find a person");
    await page.getByLabel("Name, email or profile link").fill("coach");
    await click(page, "Search");
    await sees(page, cells[3]);
  });
});

test("the page's policy refuses markup that is made from a string", async () => {
  const page = await browser.newPage();
  await page.goto(origin);
  await assert.rejects(
    page.evaluate(() => (document.body.innerHTML = "<p>")),
    /TrustedHTML/,
  );
  await page.close();
});
