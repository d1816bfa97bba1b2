/** The tab in which a recruiter goes down the list. This module joins its parts. */

import { addressOf } from "./address.js";
import { get, path } from "./api.js";
import { Decider } from "./decider.js";
import { DetailPane } from "./detail.js";
import * as dialog from "./dialog.js";
import { fill, h } from "./dom.js";
import { Feed } from "./feed.js";
import { listen, showKeys } from "./keys.js";
import { List } from "./list.js";
import { hush } from "./notices.js";
import { blank, failure, waiting } from "./parts.js";
import { Queue } from "./queue.js";
import { statusLine } from "./status.js";
import { toolbar } from "./toolbar.js";
import { VIEWS } from "./views.js";
import { EVERY_KIND, KINDS } from "./words.js";

/** @import { Shortcut } from "./keys.js" */
/** @import { Row } from "./queue.js" */
/** @import { Upload, Visit } from "./types.js" */

/** Below this width there is no room beside the list, so a candidate opens in a dialog. */
const NARROW = matchMedia("(width < 900px)");
/** The next page is fetched when the end of the list is this near, in rows and in pixels. */
const [ROWS_AHEAD, PIXELS_AHEAD] = [20, 1_200];

/** @param {Visit} visit */
export async function review(visit) {
  const { role, signal } = visit;
  /** @type {Upload[]} */
  const everyUpload = (await get(path("roles", role.role, "uploads"))).uploads;
  const uploads = everyUpload.filter((it) => it.state === "done" && !it.duplicate_of);
  const queue = new Queue();
  /** @type {Feed} */
  const feed = new Feed(visit, queue, { view: VIEWS[0], narrowing: { blind: true } }, () => list.topPlace());
  const decider = new Decider(visit, feed, moved);
  const newest = uploads.length > 1 ? uploads.at(-1)?.upload : undefined;
  const list = new List({ queue, decider, newest, open, unfold });
  const detail = new DetailPane(
    decider,
    () => feed.asked.narrowing.blind === true,
    () => list.reveal(),
  );
  const tools = toolbar(feed, uploads, load);
  const status = statusLine(
    feed,
    () => load().then(moved),
    () => showKeys(shortcuts),
  );
  const [foot, aside] = [
    h("div", { class: "foot" }),
    h("aside", { class: "panel side", "aria-label": "Selected candidate", tabindex: 0 }, detail.element),
  ];
  const element = h("div", { class: "review" });
  /** @type {HTMLDialogElement | undefined} */
  let sheet;
  let wasLoading = true;

  /** @param {boolean} [stay] */
  async function load(stay) {
    // The last message may quote a headline that is about to be hidden.
    hush();
    await feed.load(stay);
  }

  function ending() {
    if (feed.error) return failure(feed.error, load);
    if (queue.next || (feed.isLoading && !queue.shown.length)) return waiting("Loading…");
    if (queue.shown.length) return h("p", { class: "waiting" }, "That is everyone.");
    if (!feed.head?.revision) return waiting("The first ranking is on its way…");
    if (tools.isNarrowed()) {
      const blind =
        feed.asked.narrowing.blind && feed.asked.narrowing.q
          ? " A blind search looks only at headlines."
          : "";
      return blank(
        "No one here matches",
        `Try other words, a wider filter, or another part of the list.${blind}`,
      );
    }
    if (Object.values(feed.head.counts).some(Boolean) || !feed.asked.view.query.status)
      return blank("No one is here", feed.asked.view.empty);
    const toFiles = (/** @type {string} */ label) =>
      h("a", { class: "button primary", href: addressOf(role.role, "files") }, label);
    return everyUpload.some((it) => it.state === "pending")
      ? blank(
          "A file is being read",
          "Its candidates appear here as soon as they are ranked.",
          toFiles("Follow it"),
        )
      : blank("No candidates yet", "Drop a CSV or Excel file anywhere on this page.", toFiles("Add a file"));
  }

  function draw() {
    tools.draw();
    status.draw(tools.isNarrowed() || feed.asked.view.query.status === "filtered");
    list.draw(feed.asked.view === VIEWS[0] ? feed.head : undefined, !wasLoading);
    detail.draw(queue.selected);
    const end = ending();
    if (end.textContent !== foot.textContent) fill(foot, end);
    wasLoading = feed.isLoading;
    list.element.ariaBusy = String(feed.isLoading);
    element.classList.toggle("empty", !queue.shown.length);
    extend();
  }

  function extend() {
    const isNear = () => element.isConnected && foot.getBoundingClientRect().top < innerHeight + PIXELS_AHEAD;
    if (queue.next && (queue.shown.length - queue.place < ROWS_AHEAD || isNear())) feed.extend();
  }

  function moved() {
    sheet?.close();
    draw();
    list.reveal();
  }

  /** @param {Row | undefined} row */
  function open(row) {
    queue.select(row);
    moved();
    if (!NARROW.matches) return;
    sheet = dialog.open("Candidate", [detail.element]);
    sheet.classList.add("sheet");
    sheet.addEventListener("close", () => {
      if (!sheet?.open) aside.append(detail.element);
      list.reveal();
    });
  }

  /** @param {Row} row */
  function unfold(row) {
    queue.toggle(row);
    draw();
  }

  /** @param {number} step */
  const go = (step) => () => {
    queue.select(queue.shown[queue.place + step]);
    moved();
  };
  /** @param {(row: Row) => unknown} action */
  const onSelected = (action) => () => queue.selected && action(queue.selected);
  /** @param {() => unknown} action */
  const inDetail = (action) =>
    onSelected((row) => {
      open(row);
      action();
    });

  /** @type {Shortcut[]} */
  const shortcuts = [
    { keys: ["j", "arrowdown"], does: "Next", run: go(1), repeats: true },
    { keys: ["k", "arrowup"], does: "Previous", run: go(-1), repeats: true },
    ...EVERY_KIND.map((kind) => ({
      keys: [KINDS[kind].key.toLowerCase()],
      does:
        kind === "unavailable"
          ? "Not available: set aside, and teach nothing"
          : `${KINDS[kind].verb}, and go on`,
      run: onSelected((row) => decider.decide(row, kind)),
    })),
    { keys: ["u"], does: "Undo", run: () => decider.undo() },
    { keys: ["c"], does: "Add a note", run: inDetail(() => detail.note.focus()) },
    { keys: ["w"], does: "Show who this is", run: inDetail(() => detail.toggleIdentity()) },
    {
      keys: ["l"],
      does: "Unfold the look-alikes",
      run: onSelected((row) => {
        queue.toggle(row);
        moved();
      }),
    },
    {
      keys: ["a"],
      does: "Give the last decision to its look-alikes too",
      run: () => decider.repeatForLookAlikes(),
    },
    { keys: ["t"], does: "Show the latest ranking from its top", run: () => load().then(moved) },
    { keys: ["/"], does: "Search", run: () => tools.search.select() },
    { keys: ["?"], does: "Show these keys", run: () => showKeys(shortcuts) },
  ];
  listen(shortcuts, signal);
  tools.search.addEventListener("keydown", (event) => {
    if (["Enter", "ArrowDown"].includes(event.key)) {
      event.preventDefault();
      list.reveal();
    }
  });
  for (const type of ["keydown", "pointerdown", "pointermove", "wheel", "touchmove"]) {
    addEventListener(type, () => feed.touch(), { signal, passive: true });
  }
  addEventListener("scroll", extend, { signal, passive: true });
  signal.addEventListener("abort", () => sheet?.close());
  feed.addEventListener("change", draw, { signal });
  load();

  const main = h(
    "section",
    { class: "panel queue", "aria-label": "Ranking" },
    status.element,
    list.element,
    foot,
  );
  return fill(element, tools.element, h("div", { class: "desk" }, main, aside));
}
