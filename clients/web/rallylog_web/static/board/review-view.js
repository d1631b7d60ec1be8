// The review's pane: the graph, what it says of this step, and the whole game's account.

import { given } from "../match/frames.js";
import { fill, html, percent, sideChip, svg } from "../shared/dom.js";
import { button, iconButton } from "../parts/controls.js";
import { patch } from "../parts/patching.js";
import { Graph } from "./graph.js";
import { remark, signed } from "./remark.js";
import { GRADE_SIGNS } from "./reviewing.js";
import { seatOf, tapOf } from "./tree.js";

/** @import { Account, Review, SeatReview } from "../connection/messages.js" */
/** @import { Child } from "../shared/dom.js" */
/** @import { Board } from "./screen.js" */
/** @import { TreeNode } from "./tree.js" */

const DECISIONS_SHOWN = 6;

export class ReviewView {
  #top = html("div", { class: "graph-row" });
  #remark = html("div", { class: "remark-slot" });
  #stale = html("div");
  #account = html("div", { class: "account" });
  element = html("div", { class: "review" }, this.#top, this.#remark, this.#stale, this.#account);
  /** @type {Graph | undefined} */
  #graph;
  /** @type {Board["reviewing"]["state"] | undefined} */
  #drawn;
  #board;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  draw() {
    const board = this.#board;
    const { reviewing, tree, node } = board;
    if (reviewing.state !== this.#drawn) this.#drawState(reviewing.state);
    this.#graph?.showStep(tree.playedAt(node).number);
    patch(this.#remark, remark(board));
    const again = button("Review the main line as it is now", () => reviewing.start());
    patch(this.#stale, reviewing.isStale && again);
    for (const row of this.#account.querySelectorAll("[data-step]")) {
      const isHere = reviewing.line[Number(row.getAttribute("data-step"))] === node;
      row.setAttribute("aria-current", String(isHere));
    }
  }

  /** @param {Board["reviewing"]["state"]} state */
  #drawState(state) {
    const board = this.#board;
    const { reviewing, walking, keeper } = board;
    this.#drawn = state;
    this.#graph = undefined;
    fill(this.#account);
    if (state.name === "refused") {
      fill(this.#top, html("p", { class: "faint" }, `There is no review. ${state.why}`));
    } else if (state.name === "working") {
      const words = `Reviewing the game… ${percent(state.progress)}`;
      const bar = html("progress", { value: state.progress, "aria-label": "The review" });
      fill(this.#top, html("p", { class: "progress" }, words, bar));
    } else {
      this.#graph = new Graph(state.review.steps, keeper.names, (step, isFirst) => {
        const node = board.tree.find(reviewing.line[step].id);
        return isFirst ? walking.jumpTo(node) : walking.goTo(node);
      });
      fill(
        this.#top,
        iconButton("back", "Previous graded decision", () => reviewing.goToGraded(-1)),
        this.#graph.element,
        iconButton("on", "Next graded decision", () => reviewing.goToGraded(1)),
      );
      /** @type {(node: TreeNode, ...children: Child[]) => HTMLElement} */
      const row = (node, ...children) => {
        const onclick = () => {
          walking.jumpTo(board.tree.find(node.id));
          this.element.closest(".pane")?.scrollTo(0, 0);
        };
        const attributes = { type: "button", class: "entry", "data-step": node.number, onclick };
        return html("button", attributes, children);
      };
      fill(
        this.#account,
        turningPoints(board, state.review, row),
        decisions(board, row),
        luckAndSkill(board, state.review, state.account),
      );
    }
  }
}

/** @typedef {(node: TreeNode, ...children: Child[]) => HTMLElement} Row */

/** @type {(title: string, ...children: (Child | Child[])[]) => HTMLElement} */
const section = (title, ...children) =>
  html("section", { "aria-label": title }, html("h2", {}, title), ...children);

/** @type {(board: Board, review: Review, row: Row) => Child} */
function turningPoints({ reviewing, keeper }, { turningPoints: points }, row) {
  const side = keeper.mySide ?? "S";
  /** @param {number} south */
  const chance = (south) => percent(side === "S" ? south : 1 - south);
  const rows = points.map(({ rally, before, after, step }) => {
    const node = reviewing.line[step];
    const look = after > before === (side === "S") ? "rise" : "fall";
    return row(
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
  });
  return rows.length > 0 && section("Turning points", rows);
}

/** @type {(board: Board, row: Row) => Child} */
function decisions({ reviewing, keeper }, row) {
  const sides = keeper.mySide === "N" ? ["N", "S"] : ["S", "N"];
  const lists = sides.map((side) => {
    const rows = reviewing.gradedOf(side).map((node) => {
      const { grade = "", best, loss } = given(reviewing.of(node)?.decision);
      return row(
        node,
        html(
          "b",
          { class: `grade ${grade}`, role: "img", "aria-label": grade },
          GRADE_SIGNS[grade],
        ),
        html(
          "span",
          { class: "entry-words" },
          html("b", {}, seatOf(node).length > 1 ? node.step : tapOf(node)),
          html("span", { class: "faint" }, ` · better ${best} `),
        ),
        html("span", { class: "figure" }, signed(-given(loss).game)),
      );
    });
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
function luckAndSkill({ keeper }, review, { start, luck, skill, remainder, result }) {
  const side = keeper.mySide ?? "S";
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
