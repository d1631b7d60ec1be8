// The list of steps. Only the rally that the board is in is open, so a long game draws as quickly
// as a short one.

import { html, sideChip } from "../shared/dom.js";
import { iconButton } from "../parts/controls.js";
import { patch } from "../parts/patching.js";
import { gradeSign } from "./remark.js";
import { showSideBySide } from "./side-by-side.js";
import { endOfLine, lineTo } from "./tree.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Board } from "./screen.js" */
/** @import { TreeNode } from "./tree.js" */

export class StepsView {
  #tools = html("div", { class: "pane-top" });
  #list = html("div", { class: "steps", onclick: (event) => this.#onClick(event) });
  element = html("div", { class: "steps-pane" }, this.#tools, this.#list);
  /** @type {TreeNode | undefined} */
  #scrolledTo;
  #board;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  draw() {
    const { tree, node } = this.#board;
    const main = lineTo(endOfLine(tree.start));
    // A variation is listed under the step that it is made in place of.
    const listedAt = lineTo(node).find((each) => main[each.number] !== each) ?? node;
    const open = Math.max(main[listedAt.number].caption.rally, 1);
    /** @type {Map<number, TreeNode[]>} */
    const rallies = new Map();
    for (const each of main) {
      const rally = Math.max(each.caption.rally, 1);
      if (!rallies.get(rally)?.push(each)) rallies.set(rally, [each]);
    }
    const rows = [...rallies].flatMap(([rally, nodes]) => [
      this.#heading(rally, nodes, rally === open),
      ...(rally === open ? nodes.flatMap((each) => this.#rows(each)) : []),
    ]);
    const hadFocus = this.#list.contains(document.activeElement);
    patch(this.#tools, this.#toolButtons());
    patch(this.#list, rows);
    const current = this.#list.querySelector('[aria-current="step"]');
    if (hadFocus && current instanceof HTMLElement) current.focus({ preventScroll: true });
    if (!current || this.#scrolledTo === node || !this.#list.clientHeight) return;
    this.#scrolledTo = node;
    const [row, list] = [current.getBoundingClientRect(), this.#list.getBoundingClientRect()];
    const margin = list.height / 5;
    if (row.top < list.top + margin || row.bottom > list.bottom - margin) {
      this.#list.scrollTop += row.top - list.top - (list.height - row.height) / 2;
    }
  }

  #toolButtons() {
    const board = this.#board;
    const { editing, keeper, tree, node } = board;
    const { variation } = editing;
    const last = tree.played.length - 1;
    const rally = `rally ${Math.max(node.caption.rally, 1)}`;
    const where = tree.isPlayed(node) ? `${node.number} of ${last} · ${rally}` : rally;
    const mayPromote = keeper.mayEdit && variation && variation.parent?.children[0] !== variation;
    const mayRemove = variation && !tree.isPlayed(variation);
    return [
      html("h2", {}, "Steps"),
      html("span", { class: "faint" }, where),
      mayPromote && iconButton("promote", "Promote this variation", () => editing.promote()),
      mayRemove && iconButton("remove", "Remove this variation", () => editing.askToRemove()),
      tree.variationOf(node) &&
        iconButton("both", "Two lines side by side", () => showSideBySide(board)),
      keeper.mayEdit && iconButton("note", "Note", () => editing.writeNote(), { isWorded: true }),
    ];
  }

  /** @type {(rally: number, nodes: TreeNode[], isOpen: boolean) => HTMLElement} */
  #heading(rally, nodes, isOpen) {
    const { ended, score } = nodes[nodes.length - 1].caption;
    const grades = nodes.flatMap((node) => this.#board.reviewing.gradeOf(node) ?? []);
    const hasMore = nodes.some(({ note, parent }) => note || (parent?.children.length ?? 0) > 1);
    return html(
      "button",
      {
        type: "button",
        class: "entry rally",
        tabindex: -1,
        "data-node": nodes[0].id,
        "aria-expanded": String(isOpen),
      },
      html("b", {}, `Rally ${rally} `),
      html(
        "span",
        { class: "entry-words" },
        grades.map((grade) => html("span", { class: `spot ${grade}`, title: grade })),
        hasMore && html("small", { class: "faint" }, " annotated "),
      ),
      ended?.winner && sideChip(ended.winner),
      ended && html("span", { class: "figure" }, ` ${score?.south ?? 0}–${score?.north ?? 0}`),
    );
  }

  /** @type {(node: TreeNode) => Child[]} */
  #rows(node) {
    const { said, ending } = node.caption.told ?? { said: "The game begins.", ending: "" };
    const others = node.parent?.children.slice(1) ?? [];
    return [
      html(
        "button",
        { class: "entry step", ...this.#attributes(node) },
        html("span", { class: "step-number" }, `${node.number} `),
        html("span", {}, said, " ", this.#sign(node), ending && html("b", {}, ` ${ending}`)),
      ),
      node.note && html("p", { class: "note" }, node.note),
      ...others.map((first) => this.#variation(first)),
    ];
  }

  /** @type {(first: TreeNode) => HTMLElement} */
  #variation(first) {
    const parts = lineTo(endOfLine(first))
      .slice(first.number)
      .flatMap((node) => [
        html(
          "button",
          {
            class: node.isKept ? "tried" : "tried unkept",
            title: node.caption.told?.said,
            ...this.#attributes(node),
          },
          node.step,
          this.#sign(node),
        ),
        node.caption.ended && html("small", { class: "faint" }, node.caption.told?.ending),
        node.note && html("p", { class: "note" }, node.note),
        ...(node === first
          ? []
          : (node.parent?.children.slice(1) ?? []).map((each) => this.#variation(each))),
      ]);
    return html("div", { class: "variation", role: "group", "aria-label": "A variation" }, parts);
  }

  /** @param {TreeNode} node */
  #sign(node) {
    const grade = this.#board.reviewing.gradeOf(node);
    return grade && gradeSign(grade);
  }

  /**
   * Only the current step is a stop for Tab. The board's own keys reach the others.
   * @param {TreeNode} node
   */
  #attributes(node) {
    const isHere = node === this.#board.node;
    return {
      type: "button",
      "data-node": node.id,
      tabindex: isHere ? 0 : -1,
      "aria-current": isHere && "step",
    };
  }

  /** @param {MouseEvent} event */
  #onClick({ target }) {
    const id =
      target instanceof Element && target.closest("[data-node]")?.getAttribute("data-node");
    if (typeof id === "string") this.#board.walking.jumpTo(this.#board.tree.find(id));
  }
}
