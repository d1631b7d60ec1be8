// From choices to taps: the prompt of the moment, half-made taps, and the only legal one.

import { server } from "../server.js";
import { toastError } from "../parts/messages.js";
import { preferences } from "../parts/remembered.js";
import { beat } from "./playback.js";

/** @import { Choice, Prompt, Selection } from "../connection/messages.js" */
/** @import { MatchScreen } from "./screen.js" */

export class Choosing {
  /** @type {Prompt | undefined} In place of the step's first prompt, while a tap is half made. */
  #halfMade;
  #isSent = false;
  #round = 0; // counts the positions, so that a late answer or a double click is dropped
  #choices = Promise.resolve();
  #forcedTimer = 0;
  #screen;

  /** @param {MatchScreen} screen */
  constructor(screen) {
    this.#screen = screen;
  }

  get prompt() {
    return this.#isSent ? undefined : (this.#halfMade ?? this.#screen.line.now.prompt);
  }

  /** Forgets what was chosen, because the position has changed. */
  reset() {
    clearTimeout(this.#forcedTimer);
    this.#halfMade = undefined;
    this.#isSent = false;
    this.#round += 1;
  }

  /**
   * Dice can be picked faster than prompts arrive. So choices take turns, and one that leads to a
   * prompt is looked up anew when its turn comes.
   * @param {Choice} choice
   */
  choose({ name, tap }) {
    const round = this.#round;
    const inTurn = async () => {
      const { choices = [] } = this.prompt ?? {};
      const choice = choices.find((each) => each.name === name);
      if (round !== this.#round || !choice || Boolean(choice.tap) !== Boolean(tap)) return;
      if (!choice.tap) await this.show({ selection: choice.selection ?? {} });
      else if (this.#screen.lesson.allows(choice.tap)) this.send(choice.tap);
    };
    this.#choices = this.#choices.then(inTurn).catch(toastError);
  }

  /** @param {{ selection: Partial<Selection> } | { offering: string }} showing */
  async show(showing) {
    const round = this.#round;
    const prompt = await server.prompt(this.#screen.line.now.view, showing);
    if (round !== this.#round) return;
    this.#halfMade = prompt;
    this.#screen.draw();
  }

  /** @param {string} tap */
  async send(tap) {
    if (this.#isSent) return;
    const round = this.#round;
    this.#isSent = true;
    this.#screen.draw();
    const isTaken = await this.#screen.command("Tap", { tap });
    if (isTaken || round !== this.#round) return; // The watch brings the next position.
    this.#isSent = false;
    this.#screen.draw();
  }

  /** Makes the only legal tap after a moment in which to see why, if the player wants that. */
  makeForcedTap() {
    const { legal, prompt, offer } = this.#screen.line.now;
    if (!prompt || offer || legal.length !== 1 || preferences().forcedTaps !== "automatic") return;
    this.sendSoon(legal[0]);
  }

  /** @param {string} tap */
  sendSoon(tap) {
    clearTimeout(this.#forcedTimer);
    this.#forcedTimer = setTimeout(() => this.send(tap), beat() * 1.4);
  }
}
