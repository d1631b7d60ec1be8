// The options with their chances: as a list, and on the choices' own buttons.

import { given } from "../match/frames.js";
import { html, percent, sideChip, svg } from "../shared/dom.js";
import { button } from "../parts/controls.js";
import { toastError } from "../parts/messages.js";

/** @import { Comparison, Option } from "../connection/messages.js" */
/** @import { Child } from "../shared/dom.js" */
/** @import { Board } from "./screen.js" */

const MOST_LISTED = 8;

/** @param {Option} option */
const rallyText = ({ method, rally }) =>
  `${method === "evaluator" ? "~" : ""}${percent(given(rally).p)}`;

/**
 * Gives the best options, and the tap that was played.
 * @type {(comparison: Comparison, most: number) => Option[]}
 */
export const leading = ({ options }, most) =>
  options.filter(({ played }, place) => played || place < most);

/** @type {(board: Board) => Child[]} */
export function optionsPane(board) {
  const { weighing, position } = board;
  const { state, comparison } = weighing;
  const switched = { class: "switch", role: "switch", "aria-checked": String(weighing.isOn) };
  const status = state === "sharpening" && "Sharpening…";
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
    board.reviewing.showLine("Best line", board.node, steps);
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
    html("b", {}, rallyText(option), html("span", { class: "offstage" }, " of the rally, ")),
    html("span", { class: "faint" }, game, html("span", { class: "offstage" }, " of the game")),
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
