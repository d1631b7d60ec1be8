// "Retry my mistakes": the board stands before each costly decision in turn, with the answer hidden.

import { server } from "../server.js";
import { given } from "../match/frames.js";
import { announce, toast, toastError } from "../parts/messages.js";
import { retryWords, showSidePicker } from "./retry-view.js";
import { standingOf } from "./weighing.js";

/** @import { Comparison } from "../connection/messages.js" */
/** @import { Board } from "./screen.js" */
/** @import { TreeNode } from "./tree.js" */

/**
 * - "waiting": the page was reloaded in a retry, and the review has yet to come.
 * - "judged": `tap` is the new one. Without it, the answer was asked for.
 * @typedef {{ name: "off" | "waiting" | "asking" | "over" }
 *   | { name: "judging", tap?: string }
 *   | { name: "judged", tap?: string, comparison: Comparison }} RetryState
 */

/** @typedef {{ steps: number[], place: number, solved: number[] }} Round */

const MOST_RETRIED = 8;

export class Retrying {
  /** @type {RetryState} */
  state = { name: history.state?.retry ? "waiting" : "off" };
  /** @type {Round} */
  round = history.state?.retry ?? { steps: [], place: 0, solved: [] };
  /** @type {Set<number>} The steps whose answers have been shown. */
  #seen = new Set();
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
    this.#seen.clear();
    this.#board.address.markJump();
    this.ask();
  }

  /** Goes on after a reload, once the review has ended. */
  resume() {
    const { name } = this.#board.reviewing.state;
    if (this.state.name !== "waiting" || name === "working") return;
    if (name === "done" && this.mistake) this.ask();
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

  /** @param {string} [tap] Without one, the answer is shown. */
  answer(tap) {
    const board = this.#board;
    this.#enter({ name: "judging", tap });
    const place = board.positions.placeOf(given(this.mistake.parent));
    this.#stop = server.stream(
      "WhatIf",
      { place, asked: tap ? [tap] : [] },
      ({ comparison }) => comparison?.finished && this.#judge(comparison, tap),
      (refusal) => {
        if (!refusal) return;
        toastError(refusal);
        this.ask();
      },
    );
  }

  reveal() {
    if (this.state.name !== "judged") return this.answer();
    this.#judge(this.state.comparison);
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

  /** @type {(comparison: Comparison, tap?: string) => void} */
  #judge(comparison, tap) {
    const { solved } = this.round;
    const step = this.mistake.number;
    const isGood = tap && standingOf(comparison, tap)?.rank !== "worse";
    if (isGood && !this.#seen.has(step) && !solved.includes(step)) solved.push(step);
    if (!tap) this.#seen.add(step);
    this.#enter({ name: "judged", tap, comparison });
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
