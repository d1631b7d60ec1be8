// "Retry my mistakes": the board stands before each costly decision in turn, with the answer hidden.

import { server } from "../server.js";
import { given } from "../match/frames.js";
import { announce, toast, toastError } from "../parts/messages.js";
import { isGood, retryWords, showSidePicker } from "./retry-view.js";
import { tapOf } from "./tree.js";
import { standingOf } from "./weighing.js";

/** @import { Board } from "./screen.js" */
/** @import { TreeNode } from "./tree.js" */

/**
 * The review judges the tap that was played and the one that it prefers. Rollouts judge any other.
 * With the rank "shown", the answer was asked for, and `tap` is the best.
 * @typedef {object} Verdict
 * @property {"best" | "close" | "worse" | "played" | "shown"} rank
 * @property {string} tap
 * @property {string} best
 * @property {number} behind the best, as a share of the rally
 */

/**
 * It is "waiting" for the position, or after a reload for the review.
 * @typedef {{ name: "off" | "waiting" | "asking" | "over" }
 *   | { name: "judging", tap: string, soFar?: Verdict }
 *   | { name: "judged", verdict: Verdict }} RetryState
 */

/** @typedef {{ steps: number[], place: number, solved: number[] }} Round */

const MOST_RETRIED = 8;

/**
 * A board that opens with this as its history's state goes straight to the retry of one step.
 * @param {number} step
 */
export const savedRetryOf = (step) => ({ retry: { steps: [step], place: 0, solved: [] } });

export class Retrying {
  /** @type {RetryState} */
  state = { name: history.state?.retry ? "waiting" : "off" };
  /** @type {Round} */
  round = history.state?.retry ?? { steps: [], place: 0, solved: [] };
  #stop = () => {};
  #board;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
    board.signal.addEventListener("abort", () => this.#stop());
  }

  get isOn() {
    return this.state.name !== "off";
  }

  get saved() {
    return this.isOn ? { retry: this.round } : null;
  }

  /** The step that was a mistake. */
  get mistake() {
    return this.#board.reviewing.line[this.round.steps[this.round.place]];
  }

  get decision() {
    return given(this.#board.reviewing.of(this.mistake)?.decision);
  }

  get isLast() {
    return this.round.place + 1 >= this.round.steps.length;
  }

  begin() {
    const board = this.#board;
    const { mySide } = board.keeper;
    if (board.reviewing.state.name !== "done") toast("That needs the review, which is not ready.");
    else if (mySide) this.beginFor(mySide);
    else showSidePicker(board);
  }

  /** @param {string} side */
  beginFor(side) {
    const mistakes = this.#board.reviewing.gradedOf(side).slice(0, MOST_RETRIED);
    if (mistakes.length) this.beginWith(mistakes);
    else toast("No decision of that side lost enough to be graded. There is nothing to retry.");
  }

  /** @param {TreeNode[]} mistakes */
  beginWith(mistakes) {
    this.round = { steps: mistakes.map(({ number }) => number), place: 0, solved: [] };
    this.#board.address.markJump();
    this.ask();
  }

  /** Goes on after a reload, once the review has ended. */
  resume() {
    const { name } = this.#board.reviewing.state;
    if (this.state.name !== "waiting" || name === "working") return;
    if (name === "done" && this.mistake && this.#board.reviewing.of(this.mistake)?.decision)
      this.ask();
    else this.end();
  }

  async ask() {
    const { walking, panes, trying } = this.#board;
    this.#stop();
    this.state = { name: "waiting" };
    walking.followed = undefined;
    trying.reset();
    panes.show("court");
    await walking.goTo(this.mistake.parent);
    if (this.state.name === "waiting") this.#enter({ name: "asking" });
  }

  /** @param {string} tap */
  answer(tap) {
    const { best, loss } = this.decision;
    if (tap === best) return this.#judge({ rank: "best", tap, best, behind: 0 });
    if (tap === tapOf(this.mistake)) {
      return this.#judge({ rank: "played", tap, best, behind: given(loss).rally });
    }
    this.#enter({ name: "judging", tap });
    this.#stop = server.stream(
      "WhatIf",
      { place: this.#board.positions.placeOf(given(this.mistake.parent)), asked: [tap] },
      ({ comparison }) => {
        const verdict = { tap, ...given(standingOf(given(comparison), tap)) };
        if (comparison?.finished) return this.#judge(verdict);
        this.state = { name: "judging", tap, soFar: verdict };
        this.#board.draw();
      },
      (refusal) => {
        if (!refusal) return;
        toastError(refusal);
        this.ask();
      },
    );
  }

  reveal() {
    const { best } = this.decision;
    this.#judge({ rank: "shown", tap: best, best, behind: 0 });
  }

  next() {
    this.#stop();
    if (this.isLast) return this.#enter({ name: "over" });
    this.round.place += 1;
    return this.ask();
  }

  /** Ends it without drawing, for a board that is about to go elsewhere. */
  stop() {
    this.#stop();
    this.state = { name: "off" };
  }

  end() {
    this.stop();
    this.#board.trying.reset();
    this.#enter({ name: "off" });
  }

  /** @param {Verdict} verdict */
  #judge(verdict) {
    const { solved } = this.round;
    const step = this.mistake.number;
    this.#stop();
    if (isGood(verdict) && !solved.includes(step)) solved.push(step);
    this.#enter({ name: "judged", verdict });
  }

  /** @param {RetryState} state */
  #enter(state) {
    const board = this.#board;
    this.state = state;
    board.weighing.restart();
    board.address.update();
    board.draw();
    if (this.isOn) announce(retryWords(board).join(" "));
  }
}
