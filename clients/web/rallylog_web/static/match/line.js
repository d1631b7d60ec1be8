// A match's line of steps, kept up to date by a watch. Earlier steps are fetched when wanted.

import { reopen } from "../routes.js";
import { server } from "../server.js";
import { toastError } from "../parts/messages.js";
import { courtOf, frameOf, given, matchOf } from "./frames.js";

/** @import { Update } from "../connection/following.js" */
/** @import { Event } from "../connection/messages.js" */
/** @import { Mark } from "../shared/scenes.js" */
/** @import { Frame, Match } from "./frames.js" */

const STEPS_A_PAGE = 40;
const MOST_STEPS_A_PAGE = 200;

/** @param {string} matchId */
async function fetchMatch(matchId) {
  return matchOf(given((await server.call("GetMatch", { matchId })).summary));
}

export class Line {
  /** @type {Map<number, Frame>} */
  frames = new Map();
  /** @type {(frame: Frame, event: Partial<Event>) => void} */
  onFrame = () => {};
  #undos = 0;

  /**
   * Follows a match until the signal ends that.
   * @type {(matchId: string, signal: AbortSignal) => Promise<Line>}
   */
  static async open(matchId, signal) {
    const match = await fetchMatch(matchId);
    signal.throwIfAborted();
    /** @type {Line} */
    const opened = await new Promise((resolve, reject) => {
      /** @type {Line | undefined} */
      let line;
      /** @param {Update} update */
      const onUpdate = (update) => {
        if (line) return line.#take(update);
        line = new Line(match, update);
        resolve(line);
      };
      const stop = server.follow(matchId, onUpdate, (why) =>
        line ? toastError(why) : reject(why),
      );
      signal.addEventListener("abort", stop);
    });
    // Someone may have sat down between the two answers.
    if (match.freeSeats.length) await opened.refreshSeats();
    // A Situation is decided by its first rally, so that must be at hand.
    await opened.load(opened.now.step, match.situation.title ? MOST_STEPS_A_PAGE : STEPS_A_PAGE);
    return opened;
  }

  /**
   * @param {Match} match
   * @param {Update} first
   */
  constructor(match, { view, court }) {
    this.match = match;
    this.court = courtOf(court);
    this.now = frameOf(view);
    this.frames.set(view.step, this.now);
  }

  /** @param {Update} update */
  #take({ kind, view, event }) {
    if (kind === "start") return reopen(); // The store has lost steps that are known here.
    const frame = frameOf(view);
    for (let step = this.now.step; step > frame.step; step--) this.frames.delete(step);
    this.frames.set(frame.step, frame);
    this.now = frame;
    if (event?.undone) this.#undos += 1;
    this.onFrame(frame, event ?? {});
  }

  async refreshSeats() {
    this.match = await fetchMatch(this.match.id);
  }

  /**
   * Fetches a page of steps that ends with this one, unless it and the one before are here.
   * @param {number} step
   */
  async load(step, pageSize = STEPS_A_PAGE) {
    if (this.frames.has(step) && this.frames.has(Math.max(step - 1, 0))) return;
    const first = Math.max(step - pageSize + 1, 0);
    const undos = this.#undos;
    const { views } = await server.call("ReadLine", {
      matchId: this.match.id,
      step: first,
      seq: this.now.view.seq,
      pageSize,
      detail: "DETAIL_PRESENTATION",
    });
    if (undos !== this.#undos) return; // These steps may no longer stand.
    for (const frame of views.map(frameOf)) {
      if (!this.frames.has(frame.step)) this.frames.set(frame.step, frame);
    }
  }

  /**
   * Gives the steps at hand that lead to a frame, itself included, the latest first.
   * @param {Frame} frame
   */
  *backFrom(frame) {
    /** @type {Frame | undefined} */
    let each = frame;
    for (; each; each = this.frames.get(each.step - 1)) yield each;
  }

  /** @type {(frame: Frame) => Mark[]} */
  shotsUpTo(frame) {
    const shots = [];
    for (const each of this.backFrom(frame)) {
      if (each.rally && each !== frame) break;
      if (each.scene.shot) shots.unshift(each.scene.shot);
    }
    return shots;
  }
}
