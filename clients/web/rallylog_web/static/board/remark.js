// What there is to say of the step on the board: its grade and why, its luck, and its note.

import { given } from "../match/frames.js";
import { html, percent } from "../shared/dom.js";
import { button, capitalized } from "../parts/controls.js";
import { toastError } from "../parts/messages.js";
import { showSideBySide } from "./side-by-side.js";
import { tapOf } from "./tree.js";
import { standingOf } from "./weighing.js";

/** @import { Decision, Explanation } from "../connection/messages.js" */
/** @import { Child } from "../shared/dom.js" */
/** @import { Board } from "./screen.js" */
/** @import { TreeNode } from "./tree.js" */

/** @typedef {{ kind: string, headline: string, text: string }} Remark */

const [BETTER, PUNISHING] = ["Better line", "Punishment"];

/** @type {Record<string, string>} */
const GRADE_SIGNS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @param {string} grade */
export const gradeSign = (grade) =>
  html("b", { class: `grade ${grade}`, role: "img", "aria-label": grade }, GRADE_SIGNS[grade]);

/** @param {number} share */
export function signed(share) {
  const size = percent(Math.abs(share));
  return size === "0%" ? size : `${share < 0 ? "−" : "+"}${size}`;
}

/** @type {(board: Board) => Remark | undefined} */
export function remarkOn({ node, reviewing, weighing, tree }) {
  const { decision, luck } = reviewing.of(node) ?? {};
  if (decision) return onDecision(decision, tapOf(node));
  if (luck?.gain && signed(luck.gain.rally) !== "0%") {
    const { rally, game } = luck.gain;
    const headline = `${rally > 0 ? "Lucky" : "Unlucky"} for ${luck.seat}.`;
    return {
      kind: "luck",
      headline,
      text: `${signed(rally)} of the rally, ${signed(game)} of the game.`,
    };
  }
  const options = node.parent && !tree.isPlayed(node) && weighing.at(node.parent);
  const standing = options && options.options.length > 1 && standingOf(options, tapOf(node));
  if (!standing) return undefined;
  const { rank, best, behind } = standing;
  if (rank === "best") return { kind: "sound", headline: "Best.", text: "" };
  if (rank === "close") return toldApart(best);
  return {
    kind: "luck",
    headline: "",
    text: `${best} is better, by ${percent(behind)} of the rally.`,
  };
}

/** @type {(best: string) => Remark} */
const toldApart = (best) => ({
  kind: "sound",
  headline: "Good.",
  text: `It can't be told apart from the best, ${best}.`,
});

/** @type {(decision: Decision, tap: string) => Remark} */
function onDecision({ best, close, grade, choices, loss, why }, tap) {
  const rally = `${percent(given(loss).rally)} of the rally`;
  if (best === tap) return { kind: "sound", headline: `The best of ${choices} taps.`, text: "" };
  if (close) return toldApart(best);
  if (!grade)
    return { kind: "sound", headline: "Good.", text: `The best was ${best}, by ${rally}.` };
  return {
    kind: grade,
    headline: `${capitalized(grade)}: ${tap} lost ${rally}.`,
    text: why?.sentence ?? `Better was ${best}.`,
  };
}

/** @type {(board: Board) => Child} */
export function remark(board) {
  const { node, reviewing, position } = board;
  const { kind = "", headline = "", text = "" } = remarkOn(board) ?? {};
  const { said, ending, why: whyEnded } = position.frame.told;
  const why = reviewing.of(node)?.decision?.why;
  const step = [said || "The game begins.", ending, whyEnded].filter(Boolean).join(" ");
  return html(
    "div",
    { class: `remark ${kind}`, "data-node": node.id },
    !why && html("p", {}, step),
    headline && html("p", { class: "grade" }, html("b", {}, headline)),
    why && html("div", { class: "remark-actions" }, lessonButtons(board, node, why)),
    text && html("p", {}, text),
    node.note && html("p", { class: "note" }, node.note),
  );
}

/** @type {(board: Board, node: TreeNode, why: Explanation) => Child[]} */
function lessonButtons(board, node, { line, reply }) {
  const { reviewing, retrying } = board;
  const from = given(node.parent);
  async function compare() {
    const [played, better] = await Promise.all(
      [reply, line].map((steps) => reviewing.nodesOfLine(from, steps)),
    );
    board.draw();
    await showSideBySide(board, [
      { name: PUNISHING, nodes: played },
      { name: BETTER, nodes: better },
    ]);
  }
  return [
    button(BETTER, () => reviewing.showLine(BETTER, from, line)),
    button(PUNISHING, () => reviewing.showLine(PUNISHING, from, reply)),
    button("Both", () => compare().catch(toastError), { title: "Both lines, side by side" }),
    button("Retry", () => retrying.beginWith([node])),
  ];
}
