/** Where each starred candidate stood, with and without what the stars before had taught. */

import { fill, h, svg } from "./dom.js";
import { number } from "./words.js";

/** @typedef {{place: number, place_untaught: number}} Gain */

const [HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [260, 56, 12, 14, 44];
const MOST_LABELS = 8;

/**
 * @param {Gain[]} gains
 * @param {number} width
 */
function draw(gains, width) {
  // Places run from 1 to many thousands, and the first few matter most.
  const decades = Math.max(
    1,
    Math.ceil(Math.log10(Math.max(...gains.flatMap((gain) => [gain.place, gain.place_untaught])))),
  );
  const step = (width - LEFT - RIGHT) / gains.length;
  const x = (/** @type {number} */ star) => LEFT + (star + 0.5) * step;
  const y = (/** @type {number} */ place) => TOP + (Math.log10(place) / decades) * (HEIGHT - TOP - BOTTOM);
  const r = Math.max(2, Math.min(4.5, step / 3));

  const ticks = Array.from({ length: decades + 1 }, (_, power) =>
    (decades < 3 && power < decades ? [1, 2, 5] : [1]).map((it) => it * 10 ** power),
  );
  const grid = ticks
    .flat()
    .flatMap((place) => [
      svg("line", { class: "grid", x1: LEFT, x2: width - RIGHT, y1: y(place), y2: y(place) }),
      svg(
        "text",
        { x: LEFT - 8, y: y(place) + 4, "text-anchor": "end" },
        place === 1 ? "Top" : number(place),
      ),
    ]);
  const marks = gains.flatMap(({ place, place_untaught }, star) => [
    svg("line", {
      class: place <= place_untaught ? "gain" : "loss",
      x1: x(star),
      x2: x(star),
      y1: y(place),
      y2: y(place_untaught),
    }),
    svg("circle", { class: "untaught", cx: x(star), cy: y(place_untaught), r }),
    svg("circle", { class: "taught", cx: x(star), cy: y(place), r }),
    star % Math.ceil(gains.length / MOST_LABELS) === 0 &&
      svg("text", { x: x(star), y: HEIGHT - 24, "text-anchor": "middle" }, star + 1),
  ]);
  const axis = svg(
    "text",
    { x: (LEFT + width) / 2, y: HEIGHT - 4, "text-anchor": "middle" },
    "Stars, in the order given",
  );
  const label =
    "Each starred candidate’s place in the list, and by the keywords alone. The table below holds the figures.";
  return svg("svg", { width, height: HEIGHT, role: "img", "aria-label": label }, grid, marks, axis);
}

/** @param {Gain[]} gains Oldest first. */
export function chart(gains) {
  const plot = h("div", { class: "plot" });
  new ResizeObserver(
    ([{ contentRect }]) => contentRect.width && fill(plot, draw(gains, contentRect.width)),
  ).observe(plot);
  const legend = h(
    "p",
    { class: "legend" },
    h("span", { class: "taught" }, "Place in your list"),
    h("span", { class: "untaught" }, "Place by the keywords alone"),
  );
  return h("div", {}, legend, plot);
}
