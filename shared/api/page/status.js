/** The line above the list, which says how the review stands. */

import { fill, h } from "./dom.js";
import { capital, count, number, percent } from "./words.js";

/** @import { Feed } from "./feed.js" */
/** @import { Page } from "./types.js" */

/** @param {Page} head */
export function goodBelow({ cutoff: { likely_good_below } }) {
  const about = Math.round(likely_good_below);
  if (about === 0) return "Less than one good candidate is likely";
  return `About ${count(about, "good candidate")} ${about === 1 ? "is" : "are"} likely`;
}

/** @param {Feed} feed */
function standing({ head, role, asked }) {
  if (!head?.revision) return [];
  if (asked.view.about) return [asked.view.about];
  if (head.cutoff.can_stop) {
    return [
      h("strong", { class: "stop" }, "You can stop."),
      ` After so many rejections, you have likely found ${percent(role.recall)} of the good candidates.`,
    ];
  }
  const { shortlisted, below_cutoff } = head.counts;
  const below =
    below_cutoff > 0 &&
    h("span", { class: "wide" }, ` ${goodBelow(head)} among the ${number(below_cutoff)} below it.`);
  return [h("strong", {}, number(shortlisted)), " left above the cut-off.", below];
}

/** @param {Feed} feed */
function activity({ isLoading, isRanking, isStale, climbers }) {
  if (isLoading) return "Loading…";
  if (isRanking) return "Ranking…";
  if (isStale) return "There is a newer ranking";
  if (climbers === undefined) return "";
  return climbers ? `${number(climbers)} moved up` : "No one moved up";
}

/**
 * @param {Feed} feed
 * @param {() => void} sort
 * @param {() => void} showKeys
 */
export function statusLine(feed, sort, showKeys) {
  const [text, news] = [h("p"), h("span", { class: "activity" })];
  const button = h(
    "button",
    { class: "quiet", title: "Show the latest ranking from its top (T)", click: sort },
    "Refresh",
  );
  const removals = h("ul", { class: "removals", "aria-label": "What each filter removed" });

  const keys = h("button", { class: "quiet wide", click: showKeys }, "Keys");

  /** @param {boolean} isFiltering Whether the user has a filter in mind. */
  function draw(isFiltering) {
    const { head, isStale } = feed;
    fill(text, standing(feed));
    fill(news, activity(feed)).classList.toggle("stale", isStale);
    const removed = (isFiltering && head?.removed) || [];
    fill(
      removals,
      removed.map((it) =>
        h("li", {}, `${capital(it.reason)}: `, h("strong", {}, `${number(it.removed)} out`)),
      ),
    );
    removals.hidden = removed.length === 0;
  }
  return { element: h("div", { class: "status" }, h("div", {}, text, news, button, keys), removals), draw };
}
