// Where the board is in its tree, and the ways of going elsewhere.
//
// How this works. `wanted` changes at once, and `node` when its position has come. One position is
// fetched at a time, so a held key or a finger on the graph skips those that it has passed.

import { toastError } from "../parts/messages.js";
import { endOfLine, lineTo } from "./tree.js";

/** @import { Position } from "./positions.js" */
/** @import { Board } from "./screen.js" */
/** @import { Path, TreeNode } from "./tree.js" */

/** @typedef {{ name: string, nodes: TreeNode[] }} NamedLine */

export class Walking {
  /** @type {NamedLine | undefined} A line that stepping keeps to, wherever the tree forks. */
  followed;
  #wanted;
  #isFetching = false;
  #board;

  /**
   * @param {Board} board
   * @param {TreeNode} node
   * @param {Position} position
   */
  constructor(board, node, position) {
    this.#board = board;
    this.node = node;
    this.position = position;
    this.#wanted = node;
  }

  get wanted() {
    return this.#wanted;
  }

  get next() {
    const from = this.#wanted;
    if (!this.followed) return from.children.at(0);
    return this.followed.nodes.find(({ parent }) => parent === from);
  }

  /** @param {TreeNode | undefined} node */
  async goTo(node) {
    if (!node) return;
    const nodes = this.followed?.nodes ?? [];
    if (!nodes.includes(node) && node !== nodes[0]?.parent) this.followed = undefined;
    this.#wanted = node;
    if (this.#isFetching) return;
    this.#isFetching = true;
    try {
      do await this.#arriveAt(this.#wanted);
      while (this.node !== this.#wanted);
    } catch (error) {
      this.#wanted = this.node;
      toastError(error);
    }
    this.#isFetching = false;
  }

  /**
   * Goes somewhere that the browser's Back returns from.
   * @param {TreeNode | undefined} node
   */
  jumpTo(node) {
    if (node && node !== this.node) this.#board.address.markJump();
    return this.goTo(node);
  }

  /** @param {Path} path */
  async goToPath(path) {
    await this.goTo(await nodeAt(this.#board, path));
  }

  /** @param {NamedLine} line */
  follow(line) {
    this.followed = line;
    return this.jumpTo(line.nodes[0]);
  }

  back() {
    return this.goTo(this.#wanted.parent);
  }

  on() {
    return this.goTo(this.next);
  }

  toStart() {
    return this.jumpTo(this.#board.tree.start);
  }

  toEnd() {
    return this.jumpTo(this.followed?.nodes.at(-1) ?? endOfLine(this.#wanted));
  }

  rallyBack() {
    let node = this.#wanted.parent;
    while (node?.parent && !node.caption.ended) node = node.parent;
    return this.goTo(node);
  }

  rallyOn() {
    let node = this.#wanted.children.at(0);
    while (node?.children.length && !node.caption.ended) node = node.children[0];
    return this.goTo(node);
  }

  /**
   * Goes to the next of the steps that could be made in place of this one, or of its variation.
   * @param {1 | -1} direction
   */
  sideways(direction) {
    const isAFork = (/** @type {TreeNode} */ node) => (node.parent?.children.length ?? 0) > 1;
    const node = isAFork(this.#wanted) ? this.#wanted : this.#board.tree.variationOf(this.#wanted);
    const others = node?.parent?.children ?? [];
    if (node) this.goTo(others.at((others.indexOf(node) + direction) % others.length));
  }

  /** Goes to the step that was played in place of this variation, or of the line that is followed. */
  leaveVariation() {
    const { tree } = this.#board;
    const from = this.followed?.nodes[0].parent ?? tree.playedAt(this.#wanted);
    if (!this.followed && from === this.#wanted) return;
    this.followed = undefined;
    this.jumpTo(tree.played[tree.playedAt(from).number + 1] ?? tree.playedAt(from));
  }

  /** After a change of the tree, goes back to the last step that is still in it. */
  recover() {
    const { tree } = this.#board;
    if (this.followed?.nodes.some((node) => !tree.has(node))) this.followed = undefined;
    if (tree.has(this.#wanted)) return;
    const left = lineTo(this.#wanted).flatMap(({ id }) => tree.find(id) ?? []);
    this.goTo(left.at(-1));
  }

  /** @param {TreeNode} node */
  async #arriveAt(node) {
    const { positions } = this.#board;
    const position = await positions.at(node);
    const before = this.node;
    if (node !== before) Object.assign(this, { node, position });
    this.#board.arriveFrom(before);
    if (this.next) positions.prepare(this.next);
  }
}

/** @type {(board: Pick<Board, "tree" | "positions">, path: Path) => Promise<TreeNode>} */
export async function nodeAt({ tree, positions }, { step, tried }) {
  const from = tree.played.at(step);
  if (!from) {
    throw new Error(`The link is to step ${step}, and the game has ${tree.played.length - 1}.`);
  }
  return tried.length ? ((await positions.tryFrom(from, tried)).at(-1) ?? from) : from;
}
