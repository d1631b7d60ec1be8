// One match on the table, for a player or a spectator.
//
// How this works: the `Line` holds what the server has said. `Playback` lets its steps onto the
// table one at a time, unless `Stepping` shows an earlier one. Each feature is a small controller
// that reads this screen, and calls `draw` when it has changed. `draw` makes the table's state anew.

import { reopen } from "../routes.js";
import { server } from "../server.js";
import { games, guideOf } from "../games.js";
import { html } from "../shared/dom.js";
import { announce, toast, toastError } from "../parts/messages.js";
import { patch } from "../parts/patching.js";
import { learnNamesIn } from "../players/known.js";
import { isForTheScreen } from "../table/keys.js";
import { Table } from "../table/table.js";
import { bar } from "./bar.js";
import { Choosing } from "./choosing.js";
import { Clocks } from "./clock.js";
import { EventGame } from "./event.js";
import { Handover } from "./handover.js";
import { Hint } from "./hint.js";
import { showInvites, waitingNotice } from "./invites.js";
import { Lesson } from "./lesson.js";
import { Line } from "./line.js";
import { gameText, otherSide, seatName, seatTitle, sidesOf } from "./names.js";
import { Playback } from "./playback.js";
import { Rematch } from "./rematch.js";
import { showCards } from "./sheets.js";
import { Situation } from "./situation.js";
import { Stepping } from "./stepping.js";
import { offerNotice, undo } from "./undoing.js";

/** @import { CommandName } from "../connection/index.js" */
/** @import { Event, Guide } from "../connection/messages.js" */
/** @import { Frame } from "./frames.js" */

/** @type {(matchId: string, signal: AbortSignal) => Promise<MatchScreen>} */
export async function openMatch(matchId, signal) {
  const [line, me] = await Promise.all([Line.open(matchId, signal), server.player(), games()]);
  await learnNamesIn(line.match);
  return new MatchScreen(line, await guideOf(line.match.game), me, signal);
}

export class MatchScreen {
  #isTurnedRound = false;
  #glides = false;
  /** @type {HTMLDialogElement | undefined} */
  #invites;
  #story = html("ol", { class: "story", tabindex: 0, "aria-label": "The last steps" });
  #steppingAside = html("div");

  /**
   * @param {Line} line
   * @param {Guide} guide
   * @param {string} me the viewer's player id
   * @param {AbortSignal} signal ends it
   */
  constructor(line, guide, me, signal) {
    this.line = line;
    this.guide = guide;
    this.me = me;
    this.signal = signal;
    this.playback = new Playback(line.now, (frame, before) => this.#onShow(frame, before));
    this.choosing = new Choosing(this);
    this.stepping = new Stepping(this);
    this.hint = new Hint(this);
    this.handover = new Handover(this);
    this.situation = new Situation(this);
    this.lesson = new Lesson(this);
    this.rematch = new Rematch(this);
    this.eventGame = new EventGame(this);
    this.table = new Table(line.court, {
      onChoose: (choice) => this.choosing.choose(choice),
      onInspect: () => showCards(this.table, guide),
      signal,
    });
    this.clocks = new Clocks(this);
    this.table.aside.append(this.#story, this.#steppingAside);
    this.element = this.table.element;
  }

  /** Begins once the table is on the page, since the court measures its words. */
  start() {
    const { line, signal } = this;
    line.onFrame = (frame, event) => this.#onFrame(frame, event);
    document.addEventListener("keydown", (event) => this.#onKey(event), { signal });
    signal.addEventListener("abort", () => {
      this.clocks.stop();
      this.playback.stop();
      this.choosing.reset();
    });
    this.arriveFrom(line.now);
    this.#carryOn();
    this.rematch.awaitOffer();
    this.eventGame.start();
    const isHost = line.match.creator === this.me && !line.match.labels["rematch-of"];
    if (isHost && !line.now.result) this.invite();
  }

  get shown() {
    return this.stepping.frame ?? this.playback.shown;
  }

  /** Whether the table shows the match as it stands. */
  get isLive() {
    return this.shown === this.line.now;
  }

  get mySides() {
    return sidesOf(this.line.now.seats);
  }

  /** The arbiter is the match's creator, if they hold no seat. */
  get arbiter() {
    const { creator, holders } = this.line.match;
    return Object.values(holders).includes(creator) ? undefined : creator;
  }

  get bottom() {
    const { handover, mySides } = this;
    const own = handover.isOn ? handover.bottom : mySides.length === 1 ? mySides[0] : "S";
    return this.#isTurnedRound ? otherSide(own) : own;
  }

  get prompt() {
    const isHeld = this.handover.awaited || this.lesson.holdsBack || this.situation.isDecided;
    return this.isLive && !isHeld ? this.choosing.prompt : undefined;
  }

  turnRound() {
    this.#isTurnedRound = !this.#isTurnedRound;
    this.draw();
  }

  invite() {
    this.#invites = showInvites(this.line.match);
  }

  /**
   * Sends a command for the position on the table, and says whether it was taken.
   * @type {(method: CommandName, request?: object) => Promise<boolean>}
   */
  async command(method, request = {}) {
    try {
      await server.command(method, this.line.now.view, request);
      return true;
    } catch (/** @type {any} */ error) {
      // Another tab or the other side got there first, and the watch is about to show it.
      if (error.reason !== "REASON_STALE") toastError(error);
      return false;
    }
  }

  /**
   * Draws the step that has just come onto the table, and tells a screen reader.
   * @param {Frame} before
   */
  arriveFrom(before) {
    const { step, told, wanted, resultText } = this.shown;
    this.#glides = Math.abs(step - before.step) === 1;
    this.draw();
    const news = step === before.step ? [] : [told.said, told.ending, told.why];
    const asked = this.prompt && [this.prompt.wanted || wanted, this.prompt.detail];
    const words = [...news, resultText, ...(asked || [])].filter(Boolean);
    if (words.length) announce(words.join(" "));
  }

  draw() {
    if (this.signal.aborted) return;
    const { line, shown, prompt, table, stepping } = this;
    const advice = prompt && (this.lesson.advice ?? this.hint.advice);
    const seats = Object.keys(shown.scene.seats);
    table.show({
      scene: this.handover.covered(shown.scene),
      shots: line.shotsUpTo(shown),
      glides: this.#glides,
      bottom: this.bottom,
      next: shown.next,
      names: Object.fromEntries(
        seats.map((seat) => [seat, seatName(line.match, seat, shown.seats)]),
      ),
      score: shown.score,
      said: [shown.told.said, shown.told.ending].filter(Boolean).join(" "),
      wanted: shown.wanted || shown.resultText,
      prompt,
      advice: advice?.text,
      pointedAt: advice?.tap && prompt?.choices.find(({ tap }) => tap === advice.tap)?.name,
    });
    this.clocks.draw();
    const isLookingOn = stepping.frame || line.now.result || !line.now.seats.length;
    patch(table.bar, bar(this));
    patch(table.notices, this.#notices());
    patch(table.tray, Boolean(isLookingOn) && stepping.controls());
    patch(this.#story, stepping.story());
    patch(this.#steppingAside, stepping.controls());
    this.element.dataset.step = String(shown.step);
    document.title = `${prompt ? "Your turn · " : ""}${gameText(line.match)} · rallylog`;
  }

  #notices() {
    const { shown, stepping } = this;
    const card =
      this.lesson.notice() ??
      this.situation.notice() ??
      this.rematch.notice() ??
      this.handover.notice();
    const { ending, why } = shown.told;
    const banner =
      !card &&
      ending &&
      html("p", { class: "banner", "data-step": shown.step }, html("b", {}, ending), " ", why);
    const past = stepping.frame && `Step ${shown.step} of ${this.line.now.step}`;
    // Each keeps its place, so that one which comes or goes does not disturb the others.
    return [offerNotice(this) ?? this.clocks.notice() ?? waitingNotice(this), banner, card]
      .concat(past && html("p", { class: "past" }, past))
      .map((each) => each || html("span", { hidden: true }));
  }

  /** @type {(frame: Frame, event: Partial<Event>) => void} */
  #onFrame(frame, event) {
    if (event.tapped || event.drawn || event.undone || frame.result) {
      this.choosing.reset();
      this.hint.reset();
    }
    if (event.undone) announce("Taken back.");
    if (event.undone && this.stepping.frame) this.stepping.goLive();
    if (event.undoOffered) announce("An undo is asked for.");
    if (event.undoDeclined) toast("The undo was declined.");
    if (event.seated) this.#onSeated(event.seated.seat).catch(toastError);
    if (event.seatMoved) reopen(); // What this viewer may see and do has changed.
    this.clocks.tell(event);
    this.playback.add(frame);
    this.rematch.awaitOffer();
    if (this.shown !== frame) this.draw();
  }

  /** @param {string} seat */
  async #onSeated(seat) {
    await this.line.refreshSeats();
    await learnNamesIn(this.line.match);
    if (this.signal.aborted) return;
    announce(`${seatTitle(seat)} has joined.`);
    if (this.#invites?.open) {
      this.#invites.close();
      this.invite();
    }
    this.draw();
  }

  /** @type {(frame: Frame, before: Frame) => void} */
  #onShow(frame, before) {
    if (frame.result && !before.result) this.eventGame.leaveSoon();
    if (this.stepping.frame) this.draw();
    else this.arriveFrom(before);
    // After an undo, a forced tap would only come straight back.
    if (frame === this.line.now && frame.step >= before.step) this.#carryOn();
  }

  #carryOn() {
    if (this.lesson.isOn) this.lesson.carryOn();
    else if (this.prompt) this.choosing.makeForcedTap();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { stepping } = this;
    const hasSquares = this.table.litSquares.length > 0;
    /** @type {Record<string, (() => unknown) | false>} */
    const actions = {
      u: () => undo(this),
      "?": () => this.hint.ask(),
      "[": () => stepping.move(-1),
      "]": () => stepping.move(1),
      "{": () => stepping.moveARally(-1),
      "}": () => stepping.moveARally(1),
      ArrowLeft: !hasSquares && (() => stepping.move(-1)),
      ArrowRight: !hasSquares && (() => stepping.move(1)),
      Escape: () => stepping.goLive(),
    };
    const action = isForTheScreen(event) && actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
