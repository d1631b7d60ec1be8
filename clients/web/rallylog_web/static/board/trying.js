// Another tap or another draw, which becomes a variation.

import { given } from "../match/frames.js";
import { toastError } from "../parts/messages.js";
import { drawPrompt, showOutcomes } from "./draws.js";

/** @import { Choice, Prompt } from "../connection/messages.js" */
/** @import { Board } from "./screen.js" */

export class Trying {
  /** @type {Prompt | undefined} In place of the step's first prompt, while a tap is half made. */
  #halfMade;
  #choices = Promise.resolve();
  #board;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  get prompt() {
    const { keeper, position } = this.#board;
    if (keeper.hasSecrets) return undefined;
    return position.draw ? drawPrompt(position.draw) : (this.#halfMade ?? position.frame.prompt);
  }

  reset() {
    this.#halfMade = undefined;
  }

  /**
   * Dice can be picked faster than prompts arrive, so choices take turns.
   * @param {Choice} choice
   */
  choose({ name }) {
    const { node } = this.#board;
    const inTurn = async () => {
      const choice = this.prompt?.choices.find((each) => each.name === name);
      if (choice && node === this.#board.node) await this.#take(choice);
    };
    this.#choices = this.#choices.then(inTurn).catch(toastError);
  }

  /**
   * Makes a step from the board's place. With none, it makes the draw at random.
   * @param {string} [step]
   */
  async make(step) {
    const board = this.#board;
    const { node, positions, retrying, walking, editing } = board;
    if (step && retrying.isOn) return retrying.answer(step);
    const [made] = await (step
      ? positions.tryFrom(node, [step])
      : positions.tryFrom(node, [], "DRAWS_RANDOM"));
    if (!made) return;
    editing.keep(made);
    if (board.node !== node) return board.draw();
    board.panes.show("court");
    await walking.goTo(made);
  }

  /** @param {Choice} choice */
  async #take(choice) {
    const board = this.#board;
    const { node, position } = board;
    if (choice.tap) return this.make(choice.tap);
    if (position.draw && choice.name === "random") return this.make();
    if (position.draw) {
      return showOutcomes(position.draw, (outcome) => this.make(outcome).catch(toastError));
    }
    const { view } = await board.positions.ask(node, { selection: choice.selection ?? {} });
    if (board.node !== node) return;
    this.#halfMade = given(view?.presentation).prompt;
    board.panes.show("court");
  }
}
