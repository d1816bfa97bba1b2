/** Draws the queue. Only the lines that changed are touched, so a long list stays quick. */

import { fill, h } from "./dom.js";
import { Line } from "./row.js";
import { goodBelow } from "./status.js";
import { percent } from "./words.js";

/** @import { Desk } from "./row.js" */
/** @import { Page } from "./types.js" */

const STILL = matchMedia("(prefers-reduced-motion: reduce)");
/** More than a window holds. */
const ANIMATED = 40;

export class List {
  element = h("ol", { class: "rows", "aria-label": "Candidates" });
  /** @type {HTMLElement[]} */
  #cutoffs = [];
  /** @type {Map<string, Line>} */
  #lines = new Map();

  /** @param {Desk} desk */
  constructor(desk) {
    this.desk = desk;
  }

  /** The place of the first row that is in the window. */
  topPlace() {
    const { shown } = this.desk.queue;
    return shown.findIndex(
      (row) => (this.#lines.get(row.key)?.element.getBoundingClientRect().bottom ?? 0) > 0,
    );
  }

  /**
   * @param {Page | undefined} head Undefined where the list has no cut-off line.
   * @param {boolean} slide Whether rows that change places are seen to move.
   */
  draw(head, slide) {
    const { shown } = this.desk.queue;
    const lines = shown.map((row) => this.#lines.get(row.key) ?? new Line(row, this.desk));
    lines.forEach((line, at) => line.draw(shown[at]));
    this.#lines = new Map(lines.map((line) => [line.row.key, line]));

    const lastAbove = shown.findLastIndex((row) => row.section === "shortlisted");
    let crossings = 0;
    const wanted = lines.flatMap(({ element }, at) => {
      const crosses = shown[at].section === "below_cutoff" && shown[at - 1]?.section !== "below_cutoff";
      return head && crosses ? [this.#cutoff(crossings++, at > lastAbove && head), element] : [element];
    });
    this.#arrange(wanted, slide && !STILL.matches);
  }

  /**
   * A line that the user has passed keeps its room when the cut-off moves on, or the rows under it would jump.
   * @param {number} crossing
   * @param {Page | false} head False for such a line.
   */
  #cutoff(crossing, head) {
    const line = (this.#cutoffs[crossing] ??= h("li"));
    line.className = head ? "cutoff" : "cutoff passed";
    if (!head) return fill(line, "The cut-off stood here, and has moved down.");
    const kept = `The shortlist holds about ${percent(head.cutoff.estimated_recall)} of the good candidates.`;
    const text = h("span", {}, `${goodBelow(head)} below this line. `, h("span", { class: "wide" }, kept));
    return fill(line, h("strong", {}, "Cut-off"), text);
  }

  /**
   * @param {HTMLElement[]} wanted
   * @param {boolean} slide
   */
  #arrange(wanted, slide) {
    const present = /** @type {HTMLElement[]} */ ([...this.element.children]);
    let same = 0;
    while (same < present.length && present[same] === wanted[same]) same++;
    const sliding = slide && same < present.length ? wanted.slice(same, same + ANIMATED) : [];
    const tops = sliding.map((element) => (element.isConnected ? element.offsetTop : Infinity));
    present.slice(same).forEach((element) => element.remove());
    this.element.append(...wanted.slice(same));
    const distances = sliding.map((element, at) => Math.min(innerHeight, tops[at] - element.offsetTop));
    sliding.forEach((element, at) => {
      if (distances[at])
        element.animate(
          { translate: [`0 ${distances[at]}px`, "0 0"] },
          { duration: 280, easing: "ease-out" },
        );
    });
  }

  /** Brings the selected row into the window, and gives it the focus. */
  reveal() {
    const line = this.#lines.get(this.desk.queue.selected?.key ?? "");
    line?.main.focus({ preventScroll: true });
    line?.element.scrollIntoView({ block: "nearest" });
  }
}
