// Arrows and rings on the court, and the words beside them.

import { svg, withAttributes } from "./dom.js";

/** @import { Box, Mark, Point } from "./scenes.js" */

/** @type {(a?: Point | null, b?: Point | null) => boolean} */
export const isSamePoint = (a, b) => Boolean(a && b && a[0] === b[0] && a[1] === b[1]);

/** @param {Mark} mark */
export const hasLength = (mark) => Boolean(mark.start) && !isSamePoint(mark.start, mark.end);

/** @type {(from: Point, to: Point, length: number) => Point} */
function toward(from, to, length) {
  const share = length / Math.hypot(to[0] - from[0], to[1] - from[1]);
  return [from[0] + (to[0] - from[0]) * share, from[1] + (to[1] - from[1]) * share];
}

/** @type {(a: Box, b: Box) => number} */
const overlap = (a, b) =>
  Math.max(0, Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)) *
  Math.max(0, Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y));

/** @type {(point: Point, radius: number) => Box} */
export const boxAround = ([x, y], r) => ({ x: x - r, y: y - r, width: 2 * r, height: 2 * r });

const SIDES_OF_A_POINT = [
  [1, 0],
  [-1, 0],
  [0, -1],
  [0, 1],
  [1, -1],
  [-1, -1],
  [1, 1],
  [-1, 1],
];

/** Draws the marks of one court. */
export class Pen {
  /**
   * @param {Box} bounds
   * @param {number} radius of a pawn
   */
  constructor(bounds, radius) {
    this.bounds = bounds;
    this.radius = radius;
  }

  /** @type {(point: Point, radius: number, kind: string) => SVGElement} */
  ring([cx, cy], r, kind) {
    const layers = ["casing", "stroke"].map((layer) => svg("circle", { class: layer, cx, cy, r }));
    return svg("g", { class: `mark ${kind}` }, layers);
  }

  /**
   * @param {Mark} mark
   * @param {string} kind
   * @param {number} gap between the arrow's tip and the mark's end
   */
  arrow(mark, kind, gap = this.radius * 0.5) {
    const classes = mark.color ? `${kind} shot-${mark.color}` : kind;
    if (!hasLength(mark)) return this.ring(mark.end, this.radius + 6, classes);
    const via = this.#bend(mark);
    const tip = toward(mark.end, via, gap);
    const neck = toward(mark.end, via, gap + 13);
    const wing = [(tip[1] - neck[1]) * 0.55, (neck[0] - tip[0]) * 0.55];
    const corners = [1, -1].map((sign) => [neck[0] + sign * wing[0], neck[1] + sign * wing[1]]);
    const d = `M${mark.start}${mark.lob ? `Q${via} ` : "L"}${neck}`;
    return svg(
      "g",
      { class: `mark ${classes}` },
      svg("path", { class: "casing", d }),
      svg("path", { class: "stroke", d }),
      svg("path", { class: "head", d: `M${tip}L${corners[0]} ${corners[1]}z` }),
    );
  }

  /** @type {(mark: Mark, share: number) => Point} */
  pointAlong(mark, share) {
    const [start, end] = [mark.start ?? mark.end, mark.end];
    const via = this.#bend(mark);
    const rest = 1 - share;
    /** @param {0 | 1} axis */
    const along = (axis) =>
      rest * rest * start[axis] + 2 * rest * share * via[axis] + share * share * end[axis];
    return [along(0), along(1)];
  }

  /**
   * Writes words by a point, on whichever side they cover the least of what is `taken`.
   * @param {SVGElement} layer
   * @param {{ words: string, at: Point, gap: number, kind: string }} tag
   * @param {Box[]} taken
   */
  write(layer, { words, at: [x, y], gap, kind }, taken) {
    const text = svg("text", {}, words);
    const plate = svg("rect", { rx: 6 });
    layer.append(svg("g", { class: `tag ${kind}` }, plate, text));
    const size = text.getBBox();
    const [width, height] = [size.width + 14, size.height + 6];
    const { bounds } = this;
    /** @type {(value: number, least: number, room: number) => number} */
    const within = (value, least, room) => Math.max(least + 2, Math.min(value, least + room - 2));
    const boxes = SIDES_OF_A_POINT.map(([right, down]) => ({
      x: within(x + right * (gap + width / 2) - width / 2, bounds.x, bounds.width - width),
      y: within(y + down * (gap + height / 2) - height / 2, bounds.y, bounds.height - height),
      width,
      height,
    }));
    /** @param {Box} box */
    const covered = (box) => taken.reduce((sum, other) => sum + overlap(box, other), 0);
    const box = boxes.reduce((best, each) => (covered(each) < covered(best) ? each : best));
    withAttributes(plate, box);
    withAttributes(text, { x: box.x + width / 2, y: box.y + height / 2 });
    taken.push(box);
  }

  /**
   * Gives the middle of a path. A lob's is pulled toward the court's centre, to suggest height.
   * @type {(mark: Mark) => Point}
   */
  #bend({ start, end, lob }) {
    if (!start) return end;
    const [x, y] = [(start[0] + end[0]) / 2, (start[1] + end[1]) / 2];
    if (!lob) return [x, y];
    const across = [(end[1] - start[1]) / 5, (start[0] - end[0]) / 5];
    const sign = across[0] * (this.bounds.x + this.bounds.width / 2 - x) < 0 ? -1 : 1;
    return [x + sign * across[0], y + sign * across[1]];
  }
}
