// A figure from game to game, as a line. Pointing at it, or the arrow keys, tell of one game.

import { html, svg } from "../shared/dom.js";

/**
 * @typedef {object} ChartPoint
 * @property {number} value
 * @property {number} [spread] is drawn as a band on both sides of the line
 * @property {string} words
 */

const SIZE = 1000;
const MOST_DOTS = 40;

/**
 * @param {string} label
 * @param {ChartPoint[]} points two or more
 * @param {{ step: number, text: (value: number) => string, from?: number }} scale
 *   It ends at multiples of `step`, and begins at `from` if that is given.
 */
export function chart(label, points, { step, text, from }) {
  const ends = points.flatMap(({ value, spread = 0 }) => [value - spread, value + spread]);
  const low = from ?? step * Math.floor(Math.min(...ends) / step);
  const high = Math.max(step * Math.ceil(Math.max(...ends) / step), low + step);
  const last = points.length - 1;
  /** @type {(place: number, value: number) => string} */
  const at = (place, value) => `${(SIZE * place) / last},${(SIZE * (high - value)) / (high - low)}`;
  /** @param {number} side */
  const edge = (side) => points.map(({ value, spread = 0 }, n) => at(n, value + side * spread));
  const dots = points.length > MOST_DOTS ? [] : edge(0);
  const cursor = svg("path", { class: "chart-cursor" });
  const caption = html("p", { class: "chart-caption faint", "aria-hidden": "true" });
  let chosen = last;

  /** @param {number} place */
  function choose(place) {
    chosen = Math.max(0, Math.min(last, place));
    const { value, words } = points[chosen];
    cursor.setAttribute("d", `M${at(chosen, value)}h0`);
    caption.textContent = words;
    plot.setAttribute("aria-valuenow", String(chosen));
    plot.setAttribute("aria-valuetext", words);
  }

  /** @param {PointerEvent} event */
  function point({ clientX }) {
    const { left, width } = plot.getBoundingClientRect();
    choose(Math.round((last * (clientX - left)) / width));
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const place = { ArrowLeft: chosen - 1, ArrowRight: chosen + 1, Home: 0, End: last }[event.key];
    if (place === undefined) return;
    event.preventDefault();
    choose(place);
  }

  const plot = html(
    "div",
    {
      ...{ class: "chart-plot", tabindex: 0, role: "slider", "aria-label": label },
      ...{ "aria-valuemin": 0, "aria-valuemax": last, "data-key": label },
      ...{ onkeydown, onpointerdown: point, onpointermove: point },
    },
    svg(
      "svg",
      { viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: "none", "aria-hidden": "true" },
      svg("path", {
        class: "chart-rules",
        d: `M0,0H${SIZE}M0,${SIZE / 2}H${SIZE}M0,${SIZE}H${SIZE}`,
      }),
      svg("polygon", { points: [...edge(1), ...edge(-1).reverse()].join(" ") }),
      svg("polyline", { points: edge(0).join(" ") }),
      svg("path", { class: "chart-dots", d: dots.map((dot) => `M${dot}h0`).join("") }),
      cursor,
    ),
  );
  const marks = [high, (high + low) / 2, low].map((value) => html("span", {}, text(value)));
  choose(last);
  return html(
    "div",
    { class: "chart" },
    html("div", { class: "chart-scale faint", "aria-hidden": "true" }, marks),
    plot,
    caption,
  );
}
