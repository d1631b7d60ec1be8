// What a retry says, and its buttons.

import { given } from "../match/frames.js";
import { html, percent, sideChip } from "../shared/dom.js";
import { button, mainButton } from "../parts/controls.js";
import { closeSheet } from "../parts/sheet.js";
import { seatOf, tapOf } from "./tree.js";
import { standingOf } from "./weighing.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Board } from "./screen.js" */

/**
 * Gives the standing of the new tap, once it is judged.
 * @param {Board} board
 */
function verdictOf({ retrying: { state } }) {
  return state.name === "judged" && state.tap ? standingOf(state.comparison, state.tap) : undefined;
}

/**
 * Gives a headline and a sentence.
 * @type {(board: Board) => [string, string]}
 */
export function retryWords(board) {
  const { state, mistake, round } = board.retrying;
  switch (state.name) {
    case "off":
    case "waiting":
      return ["One moment…", ""];
    case "asking": {
      const loss = percent(board.reviewing.of(mistake)?.decision?.loss?.rally ?? 0);
      const name = board.keeper.names[seatOf(mistake)[0]];
      return [
        "Find a better tap.",
        `${name} played ${tapOf(mistake)}, and lost ${loss} of the rally.`,
      ];
    }
    case "judging":
      return [
        state.tap ? `Judging ${state.tap}…` : "Working it out…",
        "Rollouts are being played.",
      ];
    case "over":
      return ["That was the last.", `You found ${round.solved.length} of ${round.steps.length}.`];
    case "judged": {
      const { options, why } = state.comparison;
      const verdict = verdictOf(board);
      if (!verdict) return [`The best is ${options[0].tap}.`, why?.sentence ?? ""];
      const { rank, option, best, behind } = verdict;
      const wins = `${option.tap} wins ${percent(given(option.rally).p)} of rallies`;
      if (rank === "best") return ["That is the best tap.", `${wins}.`];
      if (rank === "close")
        return ["Good.", `${wins}. It can't be told apart from the best, ${best.tap}.`];
      const headline = option.played ? "That is what was played." : "There is better.";
      return [headline, `${wins}, which is ${percent(behind)} behind the best.`];
    }
  }
}

/** @param {Board} board */
export function retryAdvice(board) {
  const [headline, sentence] = retryWords(board);
  const { name } = board.retrying.state;
  const look = verdictOf(board)?.rank ?? name.replace("judged", "shown");
  return html("span", { class: `verdict is-${look}` }, html("b", {}, headline), " ", sentence);
}

/** @type {(board: Board) => Child[]} The buttons that take the place of the choices. */
export function retryButtons(board) {
  const { retrying, reviewing } = board;
  const { state } = retrying;
  if (state.name === "over") return [mainButton("Back to the board", () => retrying.end())];
  if (state.name !== "judged") return [html("progress", { "aria-label": "Working" })];
  const next = () => retrying.next();
  const label = retrying.isLast ? "Finish" : "Next";
  if (verdictOf(board)?.rank === "worse") {
    return [
      button("Show the answer", () => retrying.reveal()),
      mainButton("Try again", () => retrying.ask()),
    ];
  }
  const showLine = () => {
    const { state: now, mistake } = retrying;
    if (now.name !== "judged") return;
    retrying.end();
    reviewing.showLine("Better line", given(mistake.parent), now.comparison.why?.line ?? []);
  };
  return [button("Better line", showLine), mainButton(label, next)];
}

/** @type {(board: Board) => Child[]} These take the place of the tabs and the arrows. */
export function retryControls({ retrying }) {
  const { state, round } = retrying;
  const count = `Mistake ${round.place + 1} of ${round.steps.length}`;
  const isOpen = ["asking", "judging", "judged"].includes(state.name);
  return [
    html("p", { class: "retry-count" }, count),
    button("Answer", () => retrying.reveal(), {
      class: "quiet",
      disabled: state.name !== "asking",
    }),
    button("Skip", () => retrying.next(), { class: "quiet", disabled: !isOpen }),
    button("Stop", () => retrying.end(), { class: "quiet" }),
  ];
}

/** @param {Board} board */
export function showSidePicker(board) {
  const buttons = ["S", "N"].map((side) => {
    const onclick = () => {
      closeSheet();
      board.retrying.beginFor(side);
    };
    const count = html(
      "span",
      { class: "faint" },
      ` ${board.reviewing.gradedOf(side).length} graded`,
    );
    const name = html("bdi", {}, board.keeper.names[side]);
    return html("button", { type: "button", onclick }, sideChip(side), " ", name, count);
  });
  board.openSheet("Whose mistakes?", html("div", { class: "menu-items" }, buttons));
}
