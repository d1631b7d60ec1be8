// What the review says of the whole game: turning points, costly decisions, and luck against skill.

import { given } from "../match/frames.js";
import { html, percent, sideChip, svg } from "../shared/dom.js";
import { gradeSign, signed } from "./remark.js";

/** @import { Account, Review, SeatReview } from "../connection/messages.js" */
/** @import { Child } from "../shared/dom.js" */
/** @import { Board } from "./screen.js" */
/** @import { TreeNode } from "./tree.js" */

const DECISIONS_SHOWN = 6;

/** @typedef {(node: TreeNode, ...children: Child[]) => HTMLElement} Row makes a button that goes to a node */

/** @type {(board: Board, review: Review, account: Account, row: Row) => Child[]} */
export const summary = (board, review, account, row) => [
  turningPoints(board, review, row),
  decisions(board, row),
  luckAndSkill(board, review, account),
];

/** @type {(board: Board, node: TreeNode, row: Row) => HTMLElement} */
function decisionRow({ reviewing }, node, row) {
  const { grade = "", best, loss } = given(reviewing.of(node)?.decision);
  return row(
    node,
    gradeSign(grade),
    html(
      "span",
      { class: "entry-words" },
      html("b", {}, node.step),
      html("span", { class: "faint" }, ` · better ${best} `),
    ),
    html("span", { class: "figure" }, signed(-given(loss).game)),
  );
}

/** @type {(title: string, ...children: (Child | Child[])[]) => HTMLElement} */
const section = (title, ...children) =>
  html("section", { "aria-label": title }, html("h2", {}, title), ...children);

/** @type {(board: Board, review: Review, row: Row) => Child} */
function turningPoints(board, { turningPoints: points }, row) {
  const { reviewing, bottom: side } = board;
  /** @param {number} south */
  const chance = (south) => percent(side === "S" ? south : 1 - south);
  const rows = points.flatMap(({ rally, before, after, step }) => {
    const node = reviewing.line[step];
    const look = after > before === (side === "S") ? "rise" : "fall";
    // A draw is usually the largest step, but a decision is what the loser can learn from.
    const losers = reviewing.gradedOf(after < before ? "S" : "N");
    const worst = losers.find((each) => reviewing.of(each)?.rally === rally);
    const turn = row(
      node,
      html(
        "span",
        { class: "entry-words whole" },
        html("b", {}, `Rally ${rally} `),
        html("small", { class: "faint" }, `Most of all: ${node.caption.told?.said}`),
      ),
      html(
        "span",
        { class: "figure" },
        sideChip(side),
        ` ${chance(before)} → `,
        html("b", { class: look }, chance(after)),
      ),
    );
    return [turn, worst && html("div", { class: "within" }, decisionRow(board, worst, row))];
  });
  return rows.length > 0 && section("Turning points", rows);
}

/** @type {(board: Board, row: Row) => Child} */
function decisions(board, row) {
  const { reviewing, keeper } = board;
  const sides = board.bottom === "N" ? ["N", "S"] : ["S", "N"];
  const lists = sides.map((side) => {
    const rows = reviewing.gradedOf(side).map((node) => decisionRow(board, node, row));
    const rest = rows.slice(DECISIONS_SHOWN);
    return [
      html("h3", {}, sideChip(side), " ", html("bdi", {}, keeper.names[side])),
      ...rows.slice(0, DECISIONS_SHOWN),
      !rows.length && html("p", { class: "faint" }, "No decision lost enough to be graded."),
      rest.length > 0 && html("details", {}, html("summary", {}, `${rest.length} more`), rest),
    ];
  });
  const about = "A grade goes by what a tap lost of the rally. The figure is of the game.";
  return section("Costliest decisions", ...lists, html("p", { class: "faint" }, about));
}

/** @type {(board: Board, review: Review, account: Account) => Child} */
function luckAndSkill({ keeper, bottom: side }, review, { start, luck, skill, remainder, result }) {
  const sign = side === "S" ? 1 : -1;
  /** @param {number} south */
  const chance = (south) => percent(side === "S" ? south : 1 - south);
  const shares = { Luck: sign * luck, Skill: sign * skill, Remainder: sign * remainder };
  const widest = Math.max(0.5, ...Object.values(shares).map(Math.abs));
  /** @type {(name: string, bar: Child, figure: string) => HTMLElement} */
  const line = (name, bar, figure) =>
    html("tr", {}, html("th", { scope: "row" }, name), html("td", {}, bar), html("td", {}, figure));
  const lines = Object.entries(shares).map(([name, share]) => {
    const length = (50 * Math.abs(share)) / widest;
    const place = { x: `${share < 0 ? 50 - length : 50}%`, width: `${length}%`, height: "100%" };
    const bar = svg("rect", { class: share < 0 ? "fall" : "rise", ...place });
    return line(name, svg("svg", { class: "balance", "aria-hidden": "true" }, bar), signed(share));
  });
  const about =
    "Luck adds up what the draws did to that chance, and skill what the two sides' decisions did. " +
    "The remainder is what the evaluator did not foresee.";
  return section(
    "Luck against skill",
    html(
      "h3",
      {},
      sideChip(side),
      " ",
      html("bdi", {}, keeper.names[side]),
      ": the chance of the game",
    ),
    html(
      "table",
      { class: "shares" },
      line("At the start", "", chance(start)),
      lines,
      line("At the end", "", chance(result)),
    ),
    html("p", { class: "faint" }, about),
    seatsTable(review),
  );
}

/** @param {Review} review */
function seatsTable({ seats }) {
  const names = Object.keys(seats).sort().reverse();
  /** @type {[string, (seat: SeatReview) => string | number][]} */
  const measures = [
    ["Decisions", (seat) => seat.decisions],
    ["Inaccuracies", (seat) => seat.grades.inaccuracy ?? 0],
    ["Mistakes", (seat) => seat.grades.mistake ?? 0],
    ["Blunders", (seat) => seat.grades.blunder ?? 0],
    ["Lost by decisions", (seat) => percent(given(seat.loss).game)],
    ["Luck", (seat) => signed(given(seat.luck).game)],
  ];
  const rows = measures.map(([title, measure]) => {
    const cells = names.map((name) => html("td", {}, String(measure(seats[name]))));
    return html("tr", {}, html("th", { scope: "row" }, title), cells);
  });
  const heads = names.map((name) => html("th", { scope: "col" }, sideChip(name)));
  return html("table", {}, html("tr", {}, html("td"), heads), rows);
}
