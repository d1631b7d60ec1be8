// A game of an event at its table: the way back to the event, and its organiser's controls.

import { FollowedEvent } from "../club/following.js";
import { button, mainButton } from "../parts/controls.js";
import { toast } from "../parts/messages.js";
import { go, links } from "../routes.js";

/** @import { MatchScreen } from "./screen.js" */

const BACK_AFTER_MS = 8000;

export class EventGame {
  /** Whether a player is about to be taken back to the event. */
  isLeaving = false;
  /** @type {FollowedEvent | undefined} The event, if this viewer organises it. */
  #organised;
  #screen;

  /** @param {MatchScreen} screen */
  constructor(screen) {
    this.#screen = screen;
    /** @type {string | undefined} */
    this.eventId = screen.line.match.labels["tournament.id"];
    this.address = this.eventId && links.event(this.eventId);
  }

  async start() {
    const screen = this.#screen;
    if (!this.eventId) return;
    // Any match can have the label, so there may be no such event.
    const event = await FollowedEvent.open(this.eventId).catch(() => undefined);
    if (!event?.you.organiser) return;
    this.#organised = event;
    event.onChange(() => screen.draw());
    event.follow(screen.signal);
    screen.draw();
  }

  /** A player goes back once they have seen the result, unless they touch anything. */
  leaveSoon() {
    const { address } = this;
    const screen = this.#screen;
    if (!address || !screen.line.now.seats.length) return;
    const waiting = new AbortController();
    const timer = setTimeout(() => go(address), BACK_AFTER_MS);
    const stay = () => {
      clearTimeout(timer);
      waiting.abort();
      this.isLeaving = false;
      screen.draw();
    };
    const options = { signal: waiting.signal };
    for (const name of ["click", "keyup"]) document.addEventListener(name, stay, options);
    screen.signal.addEventListener("abort", stay, options);
    this.isLeaving = true;
  }

  backButton() {
    const { address } = this;
    return address && mainButton("Back to the tournament", () => go(address));
  }

  /** Shows the start of the last rally, from where the organiser can step to any other place. */
  choosePlace() {
    toast("Step to where it should go on.");
    this.#screen.stepping.moveARally(-1);
  }

  /** While an earlier step is on show, it offers to go on from there. */
  organiserButton() {
    const event = this.#organised;
    const screen = this.#screen;
    const matchId = screen.line.match.id;
    if (!event?.game(matchId)?.counts) return undefined;
    const rulings = () => import("../club/rulings.js");
    if (screen.stepping.frame) {
      const goOn = async () => (await rulings()).showGoingOn(event, matchId, screen.shown);
      return mainButton("Go on from here", goOn);
    }
    const show = async () => (await rulings()).showRulings(event, matchId, () => this.choosePlace());
    return button("Organiser", show);
  }
}
