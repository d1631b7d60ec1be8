// The review of the played line: asking for it, and what it says of each node.

import { server } from "../server.js";
import { given } from "../match/frames.js";
import { announce, toast, toastError } from "../parts/messages.js";
import { seatOf } from "./tree.js";

/** @import { Account, Review, ReviewedStep } from "../connection/messages.js" */
/** @import { Board } from "./screen.js" */
/** @import { TreeNode } from "./tree.js" */

/**
 * @typedef {{ name: "working", progress: number }
 *   | { name: "refused", why: string }
 *   | { name: "done", review: Review, account: Account }} ReviewState
 */

export class Reviewing {
  /** @type {ReviewState} */
  state = { name: "working", progress: 0 };
  /** @type {TreeNode[]} The line that the review is of. */
  line = [];
  /** @type {TreeNode[]} The decisions that have a grade, the costliest first. */
  graded = [];
  #stop = () => {};
  #board;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
    board.signal.addEventListener("abort", () => this.#stop());
  }

  /** Whether the keeper's main line has changed since. */
  get isStale() {
    return this.line.at(-1) !== this.#board.tree.played.at(-1);
  }

  start() {
    const board = this.#board;
    this.#stop();
    this.line = board.tree.played;
    this.graded = [];
    this.#enter({ name: "working", progress: 0 });
    this.#stop = server.stream(
      "ReviewLine",
      { place: board.positions.placeOf(given(this.line.at(-1))) },
      ({ progress, review, account }) => {
        if (review) this.#finish(review, given(account));
        else this.#enter({ name: "working", progress });
      },
      (refusal) => refusal && this.#enter({ name: "refused", why: refusal.message }),
    );
  }

  /** @type {(node: TreeNode) => ReviewedStep | undefined} */
  of(node) {
    if (this.state.name !== "done" || this.line[node.number] !== node) return undefined;
    return this.state.review.steps[node.number];
  }

  /** @param {TreeNode} node */
  gradeOf(node) {
    return this.of(node)?.decision?.grade;
  }

  /** @param {string} side */
  gradedOf(side) {
    return this.graded.filter((node) => seatOf(node)[0] === side);
  }

  /** @param {1 | -1} direction */
  goToGraded(direction) {
    const { tree, node, walking } = this.#board;
    const here = tree.playedAt(node).number;
    const ahead = this.graded.filter(({ number }) => (number - here) * direction > 0);
    walking.jumpTo(ahead.sort((a, b) => (a.number - b.number) * direction)[0]);
  }

  /**
   * Puts a line from a decision's place on the board, to be stepped through.
   * @type {(name: string, from: TreeNode, steps: string[]) => Promise<void>}
   */
  async showLine(name, from, steps) {
    const nodes = await this.nodesOfLine(from, steps).catch(toastError);
    if (nodes?.length) await this.#board.walking.follow({ name, nodes });
  }

  /**
   * An explanation knows only what the seat knew, so it may have the other side use dice that it did
   * not hold. Such a line is played as far as it can be.
   * @type {(from: TreeNode, steps: string[]) => Promise<TreeNode[]>}
   */
  async nodesOfLine(from, steps) {
    const { positions, guide } = this.#board;
    for (let count = steps.length; ; count--) {
      try {
        const nodes = await positions.tryFrom(from, steps.slice(0, count));
        if (count < steps.length) {
          toast(
            `This line stops early. The rest assumes ${guide.secrets} that the other side did not have.`,
          );
        }
        return nodes;
      } catch (/** @type {any} */ error) {
        if (error.reason !== "REASON_ILLEGAL_TAP" || !guide.secrets || count < 2) throw error;
      }
    }
  }

  /** @type {(review: Review, account: Account) => void} */
  #finish(review, account) {
    /** @param {ReviewedStep} step */
    const loss = (step) => step.decision?.loss?.game ?? 0;
    const graded = review.steps.filter((step) => step.decision?.grade);
    this.graded = graded.sort((a, b) => loss(b) - loss(a)).map(({ step }) => this.line[step]);
    this.#enter({ name: "done", review, account });
    announce("The review is ready.");
  }

  /** @param {ReviewState} state */
  #enter(state) {
    this.state = state;
    this.#board.retrying.resume();
    this.#board.draw();
  }
}
