// Steps can come faster than an eye follows, so each stays on the table for a while.

import { preferences } from "../parts/remembered.js";

/** @import { Frame } from "./frames.js" */

/** @type {Record<string, number>} Milliseconds for an ordinary step. */
const BEATS = { slow: 1100, normal: 650, fast: 300, instant: 0 };
const LONGEST_QUEUE = 40; // After a long sleep, nobody wants to sit through all that was missed.

export const beat = () => BEATS[preferences().pace];

/** @param {Frame} frame */
function beatsFor({ rally, scene, told }) {
  if (rally) return 3;
  if (scene.shot) return 1.4;
  return told.isMinor ? 0.4 : 1;
}

export class Playback {
  /** @type {Frame[]} */
  #queue = [];
  #freeAt = 0;
  #timer = 0;
  #onShow;

  /**
   * @param {Frame} first
   * @param {(frame: Frame, before: Frame) => void} onShow
   */
  constructor(first, onShow) {
    this.shown = first;
    this.#onShow = onShow;
  }

  /** @param {Frame} frame */
  add(frame) {
    this.#queue.push(frame);
    // An undo, or a tap that the viewer has just chosen, need not wait.
    const isOwn = this.#queue.length === 1 && this.shown.seats.includes(this.shown.next);
    if (isOwn && frame.step !== this.shown.step) this.#freeAt = 0;
    if (frame.step < (this.#queue.at(-2) ?? this.shown).step) this.#skip();
    if (this.#queue.length > LONGEST_QUEUE) this.#skip();
    this.#advance();
  }

  stop() {
    clearTimeout(this.#timer);
  }

  #skip() {
    this.#queue = this.#queue.slice(-1);
    this.#freeAt = 0;
  }

  #advance() {
    this.stop();
    while (this.#queue.length) {
      const [before, frame] = [this.shown, this.#queue[0]];
      const isAStep = frame.step !== before.step;
      const wait = this.#freeAt - performance.now();
      if (isAStep && wait > 0) {
        this.#timer = setTimeout(() => this.#advance(), wait);
        return;
      }
      this.#queue.shift();
      this.shown = frame;
      if (isAStep) this.#freeAt = performance.now() + beat() * beatsFor(frame);
      this.#onShow(frame, before);
    }
  }
}
