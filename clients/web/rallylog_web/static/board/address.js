// Keeps the browser's address at the board's place. A step replaces it, and a jump adds to history.

/** @import { Board } from "./screen.js" */

// Browsers refuse more than a few changes of address a second.
const LEAST_PAUSE_MS = 350;

export class Address {
  #isJump = false;
  #timer = 0;
  #writtenAt = -Infinity;
  #known = location.hash;
  #board;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  get link() {
    const { keeper, tree, node } = this.#board;
    return keeper.linkTo(tree.pathTo(node));
  }

  /** Has the next place get an entry of its own in the browser's history. */
  markJump() {
    if (this.#timer) this.#write();
    this.#isJump = true;
  }

  update() {
    const wait = this.#isJump ? 0 : this.#writtenAt + LEAST_PAUSE_MS - performance.now();
    if (wait <= 0) this.#write();
    else this.#timer ||= setTimeout(() => this.#write(), wait);
  }

  /** Drops a change that is still to be written, since the address has moved by itself. */
  forget() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#isJump = false;
    this.#known = location.hash;
  }

  #write() {
    const { keeper, retrying, signal } = this.#board;
    // Back or a link has moved the address, and the board is about to hear of it.
    if (location.hash !== this.#known) return;
    const isJump = this.#isJump && this.link !== location.hash;
    this.forget();
    if (signal.aborted || !keeper.pathOfAddress()) return;
    this.#writtenAt = performance.now();
    // The state is for a reload, which must not give a retry's answer away.
    history[isJump ? "pushState" : "replaceState"](retrying.saved, "", this.link);
    this.#known = location.hash;
  }
}
