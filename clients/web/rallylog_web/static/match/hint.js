// The evaluator's best tap, in words and pointed out on the table.

import { server } from "../server.js";
import { announce, toastError } from "../parts/messages.js";
import { given } from "./frames.js";

/** @import { MatchScreen } from "./screen.js" */

export class Hint {
  /** @type {{ tap?: string, text: string } | undefined} */
  advice;
  #screen;

  /** @param {MatchScreen} screen */
  constructor(screen) {
    this.#screen = screen;
  }

  get isOffered() {
    const { line, lesson } = this.#screen;
    return line.now.mayAnalyse && line.now.seats.length > 0 && !line.now.result && !lesson.isOn;
  }

  reset() {
    this.advice = undefined;
  }

  async ask() {
    const screen = this.#screen;
    if (!this.isOffered || !screen.prompt) return;
    const thinking = { text: "Thinking…" };
    this.advice = thinking;
    screen.draw();
    try {
      const { matchId, step, seq } = screen.line.now.view;
      const { comparison } = await server.call("GetOptions", { place: { matchId, step, seq } });
      if (this.advice !== thinking) return;
      const { options, why } = given(comparison);
      const { tap } = options[0];
      this.advice = { tap, text: `Hint: ${given(why).sentence}` };
      announce(this.advice.text);
      await screen.choosing.show({ offering: tap });
    } catch (error) {
      this.reset();
      screen.draw();
      toastError(error);
    }
  }
}
