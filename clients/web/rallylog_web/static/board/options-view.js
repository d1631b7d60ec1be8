// The options with their chances: as a list, on the court, and on the choices' own buttons.

import { given } from "../match/frames.js";
import { fill, html, percent, sideChip, svg } from "../shared/dom.js";
import { boxAround, hasLength } from "../shared/marks.js";
import { button } from "../parts/controls.js";
import { toastError } from "../parts/messages.js";
import { isAim } from "../table/state.js";

/** @import { Comparison, Option } from "../connection/messages.js" */
/** @import { Child } from "../shared/dom.js" */
/** @import { Mark } from "../shared/scenes.js" */
/** @import { Table } from "../table/table.js" */
/** @import { Board } from "./screen.js" */

const MOST_LISTED = 8;
const MOST_ON_THE_COURT = 6;

/** @param {Option} option */
const rallyText = ({ method, rally }) =>
  `${method === "evaluator" ? "~" : ""}${percent(given(rally).p)}`;

/** @type {(comparison: Comparison, most: number) => Option[]} The tap that was played is always among them. */
const leading = ({ options }, most) =>
  options.filter(({ played }, place) => played || place < most);

/** @type {(board: Board) => Child[]} */
export function optionsPane(board) {
  const { weighing, position } = board;
  const { state, comparison } = weighing;
  const switched = { class: "switch", role: "switch", "aria-checked": String(weighing.isOn) };
  const status = { sharpening: "Sharpening…", finished: "", off: "", refused: "", "no choice": "" }[
    state
  ];
  const heading = html(
    "div",
    { class: "pane-top" },
    html("h2", {}, "Options ", comparison && sideChip(comparison.seat)),
    html("span", { class: "faint", "data-state": state }, status),
    button("Show", () => weighing.toggle(), { ...switched, "aria-label": "Show options" }),
  );
  const instead = {
    off: "The options are hidden.",
    refused: weighing.refusal,
    "no choice": position.frame.resultText || position.frame.wanted,
    sharpening: "",
    finished: "",
  }[state];
  if (!comparison) return [heading, html("p", { class: "faint" }, instead)];
  const showLine = () => {
    const steps = weighing.comparison?.why?.line ?? [];
    board.reviewing.showLine("The best line", board.node, steps);
  };
  return [
    heading,
    html(
      "p",
      { class: "weighed heads", "aria-hidden": "true" },
      ["tap", "", "rally", "game"].map((word) => html("span", {}, word)),
    ),
    ...leading(comparison, MOST_LISTED).map((option) =>
      optionRow(board, option, option === comparison.options[0]),
    ),
    html("p", { class: "faint" }, comparison.verdict.replaceAll("`", "")),
    comparison.why && html("p", {}, comparison.why.sentence),
    comparison.why && button("Step through the best line", showLine),
  ];
}

/** @type {(board: Board, option: Option, isBest: boolean) => HTMLElement} */
function optionRow(board, option, isBest) {
  const { tap, played, close, method, rollouts } = option;
  const { p, low, high } = given(option.rally);
  const game = percent(given(option.game).p);
  const range = `from ${percent(low)} to ${percent(high)}`;
  const basis = { exact: "counted exactly", rollouts: `${range}, by ${rollouts} rollouts` }[method];
  const remarks = [isBest ? "best" : close && "as good", played && "played"]
    .filter(Boolean)
    .join(", ");
  return html(
    "button",
    {
      type: "button",
      class: `entry weighed ${isBest || close ? "good" : ""}`,
      title: basis ?? "the evaluator's estimate",
      "aria-label": `${tap}: ${rallyText(option)} of the rally, ${game} of the game. ${remarks}`,
      "data-key": tap,
      onclick: () => board.trying.make(tap).catch(toastError),
    },
    html(
      "span",
      { class: "entry-words" },
      html("b", {}, tap),
      " ",
      html("small", { class: "faint" }, remarks),
    ),
    svg(
      "svg",
      { class: "interval", viewBox: "0 0 1 1", preserveAspectRatio: "none" },
      svg("rect", { width: p, height: 1 }),
      svg("rect", { class: "range", x: low, y: 0.38, width: high - low, height: 0.24 }),
    ),
    html("b", {}, rallyText(option)),
    html("span", { class: "faint" }, game),
  );
}

/**
 * Gives the chance of each choice that is a whole tap, by the choice's name.
 * @type {(board: Board) => Record<string, string>}
 */
export function chancesOfChoices({ weighing, trying }) {
  const options = weighing.comparison?.options ?? [];
  const entries = (trying.prompt?.choices ?? []).flatMap(({ name, tap }) => {
    const option = options.find((each) => each.tap === tap);
    return option ? [[name, percent(given(option.rally).p)]] : [];
  });
  return Object.fromEntries(entries);
}

/**
 * Draws on the court the tap that was better than this step, or else the options that come next.
 * @type {(layer: SVGElement, board: Board) => void}
 */
export function drawOnCourt(layer, board) {
  const { table, position, weighing, retrying } = board;
  fill(layer);
  const better = betterMark(board);
  if (better) return drawMark(layer, table, better, "better", piecesOn(table));
  const { comparison } = weighing;
  if (!comparison || comparison.options.length < 2 || retrying.isOn) return;
  const taken = piecesOn(table);
  const ends = new Set();
  for (const option of leading(comparison, MOST_ON_THE_COURT)) {
    const mark = position.marks[option.tap];
    // Several taps may lead to one point, as the cards of a hand do. The best speaks for them.
    if (!mark || ends.has(String(mark.end))) continue;
    ends.add(String(mark.end));
    const kind = option === comparison.options[0] ? "best" : option.close ? "close" : "behind";
    const choice = table.choices.find(({ tap }) => tap === option.tap);
    const square = choice && table.squares.pointOf(choice);
    const chance = percent(given(option.rally).p);
    if (square) {
      const [x, y] = table.court.drawnAt(square);
      layer.append(
        plate(x, y, chance.replace("%", ""), `${kind} ${option.played ? "played" : ""}`),
      );
    } else if (choice && isAim(choice)) {
      const at = table.court.pen.pointAlong(table.court.drawnMark(mark), 0.55);
      layer.append(plate(...at, chance.replace("%", ""), kind));
    } else if (ends.size <= 3) {
      drawMark(
        layer,
        table,
        { ...mark, word: `${option.tap} · ${chance}` },
        `option ${kind}`,
        taken,
      );
    }
  }
}

/** @type {(board: Board) => Mark | undefined} */
function betterMark({ node, position, reviewing, retrying: { state }, walking }) {
  if (state.name === "judged") {
    const tap = state.tap ?? state.comparison.options[0].tap;
    const mark = position.marks[tap];
    return mark && { ...mark, word: tap };
  }
  const { grade, best = "" } = reviewing.of(node)?.decision ?? {};
  const mark = grade && state.name === "off" && !walking.followed && position.before?.marks[best];
  return mark ? { ...mark, word: `better: ${best}` } : undefined;
}

/** @param {Table} table */
function piecesOn({ state, court }) {
  const { seats, ball } = given(state).scene;
  const points = [ball, ...Object.values(seats).map(({ pawn }) => pawn)];
  const pieces = points.flatMap((point) =>
    point ? boxAround(court.drawnAt(point), court.pen.radius + 4) : [],
  );
  const tags = [...court.element.querySelectorAll(".tag rect")];
  return [...pieces, ...tags.map((tag) => /** @type {SVGRectElement} */ (tag).getBBox())];
}

/** @type {(layer: SVGElement, table: Table, mark: Mark, kind: string, taken: ReturnType<typeof piecesOn>) => void} */
function drawMark(layer, { court }, mark, kind, taken) {
  const { pen } = court;
  const drawn = court.drawnMark(mark);
  if (hasLength(drawn)) layer.append(pen.arrow(drawn, `better ${kind}`, pen.radius));
  layer.append(pen.ring(drawn.end, pen.radius + 5, `better ${kind}`));
  taken.push(boxAround(drawn.end, pen.radius + 5));
  pen.write(layer, { words: mark.word ?? "", at: drawn.end, gap: pen.radius + 11, kind }, taken);
}

/** @type {(x: number, y: number, words: string, kind: string) => SVGElement} */
function plate(x, y, words, kind) {
  return svg(
    "g",
    { class: `plate ${kind}`, transform: `translate(${x} ${y})` },
    svg("circle", { r: 19 }),
    svg("text", { class: words.length > 2 && "long" }, words),
  );
}
