// A Situation as a puzzle: its advice is hidden until asked for, and one rally decides it.

import { html } from "../shared/dom.js";
import { button, mainButton } from "../parts/controls.js";
import { toastError } from "../parts/messages.js";
import { recall, remember } from "../parts/remembered.js";
import { openSheet } from "../parts/sheet.js";
import { notice } from "./notice.js";
import { startMatch } from "./starting.js";

/** @import { Guide } from "../connection/messages.js" */
/** @import { MatchScreen } from "./screen.js" */

const [SOLVER, OPPONENT] = ["S", "N"];

/** @type {() => string[]} */
export const wonSituations = () => recall("situations-won", []);

/** @type {(guide: Guide, situation: string) => Promise<void>} */
export function startSituation({ game }, situation) {
  const seating = { seats: [SOLVER], bots: { [OPPONENT]: "strong" } };
  return startMatch({ game, situation, seating });
}

export class Situation {
  #isPlayedOn = false;
  #screen;

  /** @param {MatchScreen} screen */
  constructor(screen) {
    this.#screen = screen;
  }

  get #card() {
    return this.#screen.line.match.situation;
  }

  /** The step that ended the card's rally, if it has ended among those at hand. */
  get #ending() {
    const { line, playback } = this.#screen;
    const steps = [...line.backFrom(playback.shown)];
    const endings = steps.filter(({ rally }) => rally);
    return endings.length === 1 && steps.at(-1)?.step === 0 ? endings[0] : undefined;
  }

  /** Whether the table waits for the player to say what comes after the card's rally. */
  get isDecided() {
    if (!this.#card.title || !this.#screen.mySides.length) return false;
    const ending = this.#ending;
    if (!ending) this.#isPlayedOn = false;
    if (!ending || this.#isPlayedOn) return false;
    const { line } = this.#screen;
    const since = [...line.backFrom(line.now)].filter(({ step }) => step > ending.step);
    return !since.some(({ by }) => line.now.seats.includes(by));
  }

  adviceButton() {
    const { title, advice } = this.#card;
    if (!advice) return undefined;
    return button("Advice", () => openSheet(title, html("p", {}, advice)), { class: "quiet" });
  }

  notice() {
    const screen = this.#screen;
    const ending = this.#ending;
    if (!ending || !this.isDecided || screen.stepping.frame) return undefined;
    const names = screen.guide.situations.map(({ name }) => name);
    const place = names.indexOf(this.#card.name);
    const isWon = screen.mySides.includes(ending.rally?.winner ?? "");
    if (isWon && !wonSituations().includes(this.#card.name)) {
      remember("situations-won", [...wonSituations(), this.#card.name]);
    }
    /** @param {number} at */
    const start = (at) => startSituation(screen.guide, names[at % names.length]).catch(toastError);
    const playOn = () => {
      this.#isPlayedOn = true;
      screen.draw();
    };
    return notice("card", {
      title: isWon ? "You won the rally" : "You lost the rally",
      text: [ending.told.ending, ending.told.why].filter(Boolean).join(" "),
      buttons: [
        place >= 0 && (isWon ? button : mainButton)("Replay", () => start(place)),
        place >= 0 && (isWon ? mainButton : button)("Next card", () => start(place + 1)),
        button("Play on", playOn),
      ],
    });
  }
}
