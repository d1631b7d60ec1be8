// What the analysis draws on the court: the tap that was better than this step, or else the options.

import { given } from "../match/frames.js";
import { fill, percent, svg } from "../shared/dom.js";
import { boxAround, hasLength, isSamePoint } from "../shared/marks.js";
import { isAim } from "../table/state.js";
import { leading } from "./options-view.js";

/** @import { Comparison } from "../connection/messages.js" */
/** @import { Box, Mark, Point } from "../shared/scenes.js" */
/** @import { Board } from "./screen.js" */

const MOST_OPTIONS = 6;
const PLATE_RADIUS = 19;

export class Overlay {
  #arrows = svg("g", { class: "analysis" }); // They pass under the pieces.
  #words = svg("g", { class: "analysis" });
  #board;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  draw() {
    const { table, weighing } = this.#board;
    // The court is drawn afresh when the table is turned round.
    if (!this.#words.isConnected) {
      table.court.under.after(this.#arrows);
      table.court.over.before(this.#words);
    }
    fill(this.#arrows);
    fill(this.#words);
    const better = this.#betterMark();
    const { comparison } = weighing;
    if (better) this.#drawMark(better, "better");
    else if (comparison && comparison.options.length > 1) this.#drawOptions(comparison);
  }

  /** @returns {Mark | undefined} */
  #betterMark() {
    const { node, position, reviewing, retrying, walking } = this.#board;
    const { state } = retrying;
    if (state.name === "judged") {
      const { tap } = state.verdict;
      return { ...position.marks[tap], word: tap };
    }
    const { grade, best = "" } = reviewing.of(node)?.decision ?? {};
    const mark = position.before?.marks[best];
    if (!grade || !mark || retrying.isOn || walking.followed) return undefined;
    return { ...mark, word: `better: ${best}` };
  }

  /**
   * A tap that is a square or an aim has its chance there. Of the others, the best is spelt out.
   * @param {Comparison} comparison
   */
  #drawOptions(comparison) {
    const { table, position } = this.#board;
    const { court, squares } = table;
    /** @type {Point[]} Several taps may lead to one point, and then the best speaks for them. */
    const ends = [];
    /** @type {(() => void) | undefined} */
    let spellOut;
    for (const option of leading(comparison, MOST_OPTIONS)) {
      const mark = position.marks[option.tap];
      if (ends.some((end) => isSamePoint(end, mark.end))) continue;
      ends.push(mark.end);
      const kind = option === comparison.options[0] ? "best" : option.close ? "close" : "behind";
      const choice = table.choices.find(({ tap }) => tap === option.tap);
      const chance = percent(given(option.rally).p);
      const isAnAim = choice && isAim(choice);
      const point = isAnAim ? court.pen.pointAlong(mark, 0.6) : choice && squares.pointOf(choice);
      if (!point && !spellOut) {
        const word = `${option.tap} · ${chance}`;
        spellOut = () => this.#drawMark({ ...mark, word }, `option ${kind}`);
      } else if (point || !this.#pieces.some((piece) => isSamePoint(piece, mark.end))) {
        this.#drawPlate(point ?? mark.end, chance, option.played ? `${kind} was-played` : kind);
      }
    }
    spellOut?.(); // Its words then know where the plates are.
  }

  get #pieces() {
    const { seats, ball } = this.#board.position.frame.scene;
    return [ball, ...Object.values(seats).map(({ pawn }) => pawn)].filter(
      (point) => point !== null,
    );
  }

  /** @type {(point: Point, chance: string, kind: string) => void} */
  #drawPlate(point, chance, kind) {
    const [x, y] = this.#board.table.court.drawnAt(point);
    const figure = chance.replace("%", "");
    const text = svg("text", { x, y, class: figure.length > 2 && "long" }, figure);
    const disc = svg("circle", { cx: x, cy: y, r: PLATE_RADIUS });
    this.#words.append(svg("g", { class: `plate ${kind}` }, disc, text));
  }

  /** @type {(mark: Mark, kind: string) => void} */
  #drawMark(mark, kind) {
    const { court } = this.#board.table;
    const { pen } = court;
    const drawn = court.drawnMark(mark);
    if (hasLength(drawn)) this.#arrows.append(pen.arrow(drawn, `better ${kind}`, pen.radius));
    this.#arrows.append(pen.ring(drawn.end, pen.radius + 5, `better ${kind}`));
    /** @type {NodeListOf<SVGGraphicsElement>} */
    const written = court.element.querySelectorAll(".tag rect, .plate");
    const points = [...this.#pieces, mark.end].map((point) => court.drawnAt(point));
    /** @type {Box[]} */
    const taken = [
      ...points.map((point) => boxAround(point, pen.radius + 4)),
      ...[...written].map((each) => each.getBBox()),
    ];
    const tag = { words: mark.word ?? "", at: drawn.end, gap: pen.radius + 11, kind };
    pen.write(this.#words, tag, taken);
  }
}
