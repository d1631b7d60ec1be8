// What a retry says, and its buttons.

import { given } from "../match/frames.js";
import { html, percent, sideChip } from "../shared/dom.js";
import { button, mainButton } from "../parts/controls.js";
import { closeSheet } from "../parts/sheet.js";
import { seatOf, tapOf } from "./tree.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Verdict } from "./retrying.js" */
/** @import { Board } from "./screen.js" */

/** @param {Verdict} verdict */
export const isGood = ({ rank }) => rank === "best" || rank === "close";

/**
 * Gives a headline and a sentence.
 * @type {(board: Board) => [string, string]}
 */
export function retryWords({ retrying, keeper }) {
  const { state, mistake, round } = retrying;
  switch (state.name) {
    case "off":
    case "waiting":
      return ["One moment…", ""];
    case "asking": {
      const loss = percent(given(retrying.decision.loss).rally);
      const name = keeper.names[seatOf(mistake)[0]];
      return [
        "Find a better tap.",
        `${name} played ${tapOf(mistake)}, and lost ${loss} of the rally.`,
      ];
    }
    case "judging": {
      const { tap, soFar } = state;
      if (!soFar) return [`Judging ${tap}…`, ""];
      const standing = isGood(soFar) ? "looks good" : `is ${percent(soFar.behind)} behind the best`;
      return [`Judging ${tap}…`, `So far it ${standing}.`];
    }
    case "judged":
      return verdictWords(
        state.verdict,
        tapOf(mistake),
        percent(given(retrying.decision.loss).rally),
      );
    case "over":
      return ["That was the last.", `You found ${round.solved.length} of ${round.steps.length}.`];
  }
}

/** @type {(verdict: Verdict, played: string, loss: string) => [string, string]} */
function verdictWords({ rank, tap, best, behind }, played, loss) {
  switch (rank) {
    case "best":
      return ["That is the best tap.", `It saves the ${loss} that ${played} lost.`];
    case "close":
      return ["Good.", `${tap} can't be told apart from the best, ${best}.`];
    case "worse":
      return [
        "There is better.",
        `${tap} loses ${percent(behind)} of the rally. ${played} lost ${loss}.`,
      ];
    case "played":
      return ["That is what was played.", `It loses ${loss} of the rally.`];
    case "shown":
      return [`The best is ${best}.`, `It saves the ${loss} that ${played} lost.`];
  }
}

/** @param {Board} board */
export function retryAdvice(board) {
  const [headline, sentence] = retryWords(board);
  const { state } = board.retrying;
  const look = state.name === "judged" ? state.verdict.rank : state.name;
  return html("span", { class: `verdict is-${look}` }, html("b", {}, headline), " ", sentence);
}

/** @type {(board: Board) => Child[]} The buttons that take the place of the choices. */
export function retryButtons(board) {
  const { retrying } = board;
  const { state } = retrying;
  if (state.name === "over") return [mainButton("Back to the board", () => retrying.end())];
  if (state.name !== "judged") return [html("progress", { "aria-label": "Working" })];
  if (!isGood(state.verdict) && state.verdict.rank !== "shown") {
    return [
      button("Show the answer", () => retrying.reveal()),
      mainButton("Try again", () => retrying.ask()),
    ];
  }
  const why = () => {
    const { best, why: explanation } = retrying.decision;
    board.openSheet(`Why ${best}?`, html("p", {}, explanation?.sentence));
  };
  return [
    button("Why?", why),
    mainButton(retrying.isLast ? "Finish" : "Next", () => retrying.next()),
  ];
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
