// The review's pane: the graph, what it says of this step, and the whole game's account.

import { fill, html, percent } from "../shared/dom.js";
import { Graph } from "../shared/graph.js";
import { button, iconButton } from "../parts/controls.js";
import { patch } from "../parts/patching.js";
import { remark } from "./remark.js";
import { summary } from "./summary-view.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Board } from "./screen.js" */
/** @import { TreeNode } from "./tree.js" */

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
  #bottom = "";
  #board;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  draw() {
    const board = this.#board;
    const { reviewing, tree, node } = board;
    const isDrawn = reviewing.state === this.#drawn && board.bottom === this.#bottom;
    if (!isDrawn) this.#drawState(reviewing.state);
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
    this.#bottom = board.bottom;
    this.#graph = undefined;
    fill(this.#account);
    if (state.name === "refused") {
      fill(this.#top, html("p", { class: "faint" }, `There is no review. ${state.why}`));
    } else if (state.name === "working") {
      const words = `Reviewing the game… ${percent(state.progress)}`;
      const bar = html("progress", { value: state.progress, "aria-label": "The review" });
      fill(this.#top, html("p", { class: "progress" }, words, bar));
    } else {
      /** @type {(step: number, isFirst: boolean) => unknown} */
      const onPick = (step, isFirst) => {
        const node = board.tree.find(reviewing.line[step].id);
        return isFirst ? walking.jumpTo(node) : walking.goTo(node);
      };
      this.#graph = new Graph(state.review.steps, keeper.names, onPick, board.bottom);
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
      fill(this.#account, summary(board, state.review, state.account, row));
    }
  }
}
