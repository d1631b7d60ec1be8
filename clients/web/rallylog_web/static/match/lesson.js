// A guided rally: a match with a fixed seed, in which the app makes the other side's taps.

import { button, mainButton } from "../parts/controls.js";
import { announce, toast, toastError } from "../parts/messages.js";
import { remember } from "../parts/remembered.js";
import { go, links } from "../routes.js";
import { notice } from "./notice.js";
import { startMatch } from "./starting.js";

/** @import { Guide } from "../connection/messages.js" */
/** @import { MatchScreen } from "./screen.js" */

/** @param {Guide} guide */
export function startLesson({ game, lesson }) {
  const labels = { lesson: game, south: "You", north: "Coach" };
  return startMatch({ game, seed: lesson?.seed, labels });
}

export class Lesson {
  side = "S";
  #screen;

  /** @param {MatchScreen} screen */
  constructor(screen) {
    this.#screen = screen;
  }

  get isOn() {
    const { match, now } = this.#screen.line;
    return Boolean(match.labels.lesson) && now.seats.length === match.seats.length;
  }

  /** The tap that the lesson wants now. There is none after its last. */
  get #turn() {
    const { guide, line } = this.#screen;
    return guide.lesson?.taps.find(({ step }) => step === line.now.step);
  }

  /** Whether the learner must not tap now. */
  get holdsBack() {
    return this.isOn && (!this.#turn || this.#screen.line.now.next[0] !== this.side);
  }

  get advice() {
    if (!this.isOn || !this.#screen.isLive || this.holdsBack) return undefined;
    return this.#turn;
  }

  /** @param {string} tap */
  allows(tap) {
    if (!this.isOn || tap === this.#turn?.tap) return true;
    toast("That is allowed in a game. For this lesson, follow the words under the court.");
    return false;
  }

  /** Says what to do, or makes the other side's tap. */
  carryOn() {
    const turn = this.#turn;
    if (turn && this.holdsBack) this.#screen.choosing.sendSoon(turn.tap);
    else if (turn?.text) announce(turn.text);
  }

  notice() {
    const { guide, line, isLive } = this.#screen;
    const lastStep = guide.lesson?.taps.at(-1)?.step ?? 0;
    if (!this.isOn || !isLive || line.now.step <= lastStep) return undefined;
    remember("has-learnt", true);
    const seating = { seats: ["S"], bots: { N: "casual" } };
    return notice("card", {
      title: "Your first point!",
      text: guide.lesson?.ending,
      buttons: [
        button("Menu", () => go(links.menu())),
        mainButton("Play a bot", () => startMatch({ game: guide.game, seating }).catch(toastError)),
      ],
    });
  }
}
