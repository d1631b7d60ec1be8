// The court with its pawns, ball and shots. It is handed a scene, and knows nothing of matches.

import { fill, svg, withAttributes } from "./dom.js";
import { boxAround, hasLength, isSamePoint, Pen } from "./marks.js";

/** @import { Court, Mark, Point, Scene } from "./scenes.js" */

/**
 * @typedef {object} CourtState
 * @property {Scene} scene
 * @property {string | null} [next] the seat to tap
 * @property {Mark[]} [shots] of this rally so far, the last one last
 * @property {Mark} [better] the tap that a review or a hint prefers
 * @property {boolean} [glides] whether the pieces travel from where they were
 */

const EARLIER_SHOTS = 3;

export class CourtView {
  #ball;
  #marks = svg("g");
  #pieces = svg("g");
  #tags = svg("g");
  /** @type {Map<string, SVGElement>} The pieces last from step to step, so that they can glide. */
  #pawns = new Map();

  /**
   * @param {SVGSVGElement} element
   * @param {Court} court
   * @param {string} bottom the side that is drawn nearest to the viewer
   */
  constructor(element, court, bottom = "S") {
    const { frame, pawn_radius: radius } = court;
    this.element = element;
    this.court = court;
    this.isTurned = bottom !== "S";
    this.pen = new Pen(frame, radius);
    /** For whoever offers choices on the court: one layer under the pieces, and one above. */
    this.under = svg("g");
    this.over = svg("g");
    this.#ball = svg(
      "g",
      { id: "ball", class: "piece ball away" },
      svg("circle", { r: radius * 0.5 }),
    );
    withAttributes(element, {
      class: `court ${court.layout}`,
      viewBox: `${frame.x} ${frame.y} ${frame.width} ${frame.height}`,
    });
    const layers = [this.under, this.#marks, this.#pieces, this.#ball, this.#tags, this.over];
    fill(element, this.#ground(), layers);
  }

  /**
   * Gives the place where a point of the court is drawn. Lanes keep their order from either end.
   * @type {(point: Point) => Point}
   */
  drawnAt([x, y]) {
    if (!this.isTurned) return [x, y];
    const { frame, layout } = this.court;
    const turnedX = layout === "lanes" ? x : 2 * frame.x + frame.width - x;
    return [turnedX, 2 * frame.y + frame.height - y];
  }

  /** @type {(mark: Mark) => Mark} */
  drawnMark(mark) {
    return { ...mark, start: mark.start && this.drawnAt(mark.start), end: this.drawnAt(mark.end) };
  }

  /** @param {CourtState} state */
  show({ scene, next, shots = [], better, glides = false }) {
    this.element.classList.toggle("gliding", glides);
    this.element.setAttribute("aria-label", describeCourt(scene));
    const earlier = shots.map((shot) => this.drawnMark(shot));
    // While a shot is chosen, the last one steps back for the paths on offer.
    const shot = scene.aims.length ? undefined : earlier.pop();
    const aims = scene.aims.map((aim) => this.drawnMark(aim));
    const preferred = better && this.drawnMark(better);
    const { pen } = this;
    const { radius } = pen;
    fill(
      this.#marks,
      earlier.slice(-EARLIER_SHOTS).map((each) => pen.arrow(each, "earlier")),
      scene.tokens.map((token) => {
        const [cx, cy] = this.drawnAt(token);
        return svg("circle", { class: "token", cx, cy, r: radius * 0.85 });
      }),
      scene.run && pen.arrow(this.drawnMark(scene.run), "run", radius),
      scene.dinks.map((dink) => pen.ring(this.drawnAt(dink.end), 6, `dink shot-${dink.color}`)),
      aims.map((aim) => pen.arrow(aim, "aim", 0)),
      shot && pen.arrow(shot, "shot"),
      preferred && hasLength(preferred) && pen.arrow(preferred, "better", radius),
      preferred && pen.ring(preferred.end, radius + 5, "better"),
    );
    this.#placePieces(scene, next);
    this.#writeTags(scene, shot, aims, preferred);
  }

  #ground() {
    const { frame, areas, markings, names } = this.court;
    return [
      ...[frame, ...areas].map(({ kind, x, y, width, height }) => {
        const [a, b] = [this.drawnAt([x, y]), this.drawnAt([x + width, y + height])];
        const corner = { x: Math.min(a[0], b[0]), y: Math.min(a[1], b[1]) };
        const isOutermost = width === frame.width && height === frame.height;
        return svg("rect", { class: kind, ...corner, width, height, rx: isOutermost && 14 });
      }),
      ...markings.map(({ kind, start, end }) =>
        svg("path", { class: kind, d: `M${this.drawnAt(start)}L${this.drawnAt(end)}` }),
      ),
      ...names.map(([name, point]) => {
        const [x, y] = this.drawnAt(point);
        return svg("text", { class: "square-name", x, y }, name);
      }),
    ];
  }

  /** @type {(scene: Scene, next?: string | null) => void} */
  #placePieces({ seats, ball }, next) {
    for (const [seat, { pawn: point }] of Object.entries(seats)) {
      const pawn = this.#pawns.get(seat) ?? this.#addPawn(seat);
      pawn.classList.toggle("to-tap", next === seat);
      this.#place(pawn, point);
    }
    const isHeld = Object.values(seats).some((seat) => isSamePoint(seat.pawn, ball));
    this.#place(this.#ball, ball, isHeld ? this.pen.radius * 0.85 : 0);
  }

  /** @param {string} seat */
  #addPawn(seat) {
    const { radius } = this.pen;
    const pawn = svg(
      "g",
      { id: `pawn-${seat}`, class: `piece pawn side-${seat[0]} away` },
      svg("circle", { r: radius }),
      svg("text", { "font-size": radius * 0.95 }, seat),
    );
    this.#pieces.append(pawn);
    this.#pawns.set(seat, pawn);
    return pawn;
  }

  /** @type {(piece: SVGElement, point?: Point | null, offset?: number) => void} */
  #place(piece, point, offset = 0) {
    piece.classList.toggle("away", !point);
    if (!point) return;
    const [x, y] = this.drawnAt(point);
    piece.style.transform = `translate(${x + offset}px, ${y - offset}px)`;
  }

  /** @type {(scene: Scene, shot: Mark | undefined, aims: Mark[], better?: Mark) => void} */
  #writeTags({ seats, ball }, shot, aims, better) {
    const { pen } = this;
    const pieces = [ball, ...Object.values(seats).map((seat) => seat.pawn)];
    const points = pieces.flatMap((point) => (point ? [this.drawnAt(point)] : []));
    const paths = [shot, better, ...aims].flatMap((mark) => mark ?? []);
    if (better) points.push(better.end);
    const taken = [
      ...points.map((point) => boxAround(point, pen.radius + 4)),
      ...paths.flatMap((mark) =>
        Array.from({ length: 17 }, (_, n) => boxAround(pen.pointAlong(mark, n / 16), 5)),
      ),
    ];
    /** @type {(words: string | undefined, at: Point, gap: number, kind: string) => void} */
    const write = (words, at, gap, kind) => {
      if (words) pen.write(this.#tags, { words, at, gap, kind }, taken);
    };
    fill(this.#tags);
    if (better) write(better.word, better.end, pen.radius + 11, "better");
    if (shot) write(shot.word, pen.pointAlong(shot, 0.5), 14, `shot-${shot.color ?? "plain"}`);
    for (const aim of aims) write(aim.word, aim.end, 12, `shot-${aim.color}`);
  }
}

/** @param {Scene} scene */
export function describeCourt({ seats, ball_square: ballSquare }) {
  const standing = Object.entries(seats).filter(([, seat]) => seat.square);
  const parts = standing.map(([name, seat]) => `${name} on ${seat.square}`);
  if (ballSquare) parts.push(`the ball on ${ballSquare}`);
  return `The court: ${parts.join(", ") || "empty"}.`;
}
