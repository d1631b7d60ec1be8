// The table: one component that is handed a state and reports choices. It knows of no server.
//
// Whoever owns it fills the slots: `bar` at the top, `clocks` under it, `notices` over the court,
// `aside` beside it on a wide screen, and `tray`, which takes the place of the buttons when there
// is no prompt.

import { CourtView } from "../shared/court.js";
import { html, svg } from "../shared/dom.js";
import { patch } from "../parts/patching.js";
import { choiceButtons, confirmButtons, played, squarePicker, words } from "./dock.js";
import { listenToKeys } from "./keys.js";
import { drawLights } from "./lights.js";
import { listenToPointer } from "./pointing.js";
import { sideStrip } from "./sides.js";
import { Squares, turnedPrompt } from "./state.js";

/** @import { Court, Point } from "../shared/scenes.js" */
/** @import { Choice } from "../connection/messages.js" */
/** @import { TableState } from "./state.js" */

/**
 * @typedef {object} TableOptions
 * @property {(choice: Choice) => void} onChoose
 * @property {() => void} onInspect the viewer wants to see every card, or what a token means
 * @property {AbortSignal} signal ends the table's listeners
 */

export class Table {
  bar = html("header", { class: "bar" });
  clocks = html("div", { class: "clocks" });
  notices = html("div", { class: "notices" });
  aside = html("div", { class: "aside" });
  tray = html("div", { class: "tray" });
  /** @type {TableState | undefined} */
  state;
  /** @type {Choice | undefined} The choice whose effect is on show. */
  cursor;

  #isArmed = false; // A finger has touched the cursor's choice once.
  #options;
  #far = html("section", { class: "side far", "aria-label": "The far side" });
  #near = html("section", { class: "side near", "aria-label": "The near side" });
  #words = html("div", { class: "words" });
  #played = html("div", { class: "played" });
  #buttons = html("div", { class: "choices" });
  #confirm = html("div", { class: "confirming" });
  #picker = html("div", {
    onchange: ({ target }) => this.moveCursor(this.choiceNamed(target.value), { arms: true }),
  });

  /**
   * @param {Court} court
   * @param {TableOptions} options
   */
  constructor(court, options) {
    this.#options = options;
    this.squares = new Squares(court);
    this.court = new CourtView(svg("svg", { role: "img" }), court);
    const paddles = { "data-south": court.paddles.S, "data-north": court.paddles.N };
    this.element = html(
      "div",
      { class: `table ${court.layout}`, tabindex: -1, ...paddles },
      html("div", { class: "table-top" }, this.bar, this.clocks),
      this.#far,
      html("div", { class: "stage" }, this.court.element, this.notices),
      this.aside,
      this.#near,
      html(
        "section",
        { class: "dock", "aria-label": "Your choices" },
        html("div", { class: "telling" }, this.#words, this.#played),
        html("div", { class: "buttons" }, this.#picker, this.#confirm, this.#buttons, this.tray),
      ),
    );
    listenToPointer(this);
    listenToKeys(this, options.signal);
  }

  get choices() {
    return this.state?.prompt?.choices ?? [];
  }

  get litSquares() {
    return this.choices.filter((choice) => this.squares.pointOf(choice));
  }

  /** @param {string | null} [name] */
  choiceNamed(name) {
    return this.choices.find((choice) => choice.name === name);
  }

  /** @param {Choice} choice */
  isArmedFor(choice) {
    return this.#isArmed && this.cursor?.name === choice.name;
  }

  /** @param {TableState} given */
  show(given) {
    const isTurned = given.bottom !== "S";
    const hasTurned = isTurned !== this.court.isTurned;
    if (hasTurned) this.court = new CourtView(this.court.element, this.court.court, given.bottom);
    const old = this.state;
    const prompt = given.prompt && isTurned ? turnedPrompt(given.prompt) : given.prompt;
    const state = { ...given, prompt };
    this.state = state;
    const isNewScene = hasTurned || state.scene !== old?.scene;
    if (isNewScene) this.court.show({ ...state, glides: state.glides && !hasTurned });
    const { onInspect } = this.#options;
    patch(this.#far, sideStrip(state, isTurned ? "S" : "N", onInspect));
    patch(this.#near, sideStrip(state, state.bottom, onInspect));
    patch(this.#played, played(state));
    patch(this.#buttons, choiceButtons(state));
    patch(this.#picker, this.litSquares.length > 0 && squarePicker(this.litSquares));
    this.tray.hidden = Boolean(prompt);
    this.cursor = this.choiceNamed(this.cursor?.name);
    this.#isArmed &&= Boolean(this.cursor);
    this.#drawCursor(state);
  }

  /** @type {(choice: Choice | undefined, options?: { arms?: boolean }) => void} */
  moveCursor(choice, { arms = false } = {}) {
    if (!this.state || (choice === this.cursor && arms === this.#isArmed)) return;
    this.cursor = choice;
    this.#isArmed = arms && Boolean(choice);
    this.#drawCursor(this.state);
  }

  /** @param {Choice} choice */
  choose(choice) {
    this.moveCursor(undefined);
    this.#options.onChoose(choice);
  }

  /**
   * A touch that meant no choice puts the cursor away. On a token, it asks what that is.
   * @param {Point} point
   */
  touchCourt(point) {
    this.moveCursor(undefined);
    const name = this.squares.at(point)?.name ?? "";
    if (this.state?.scene.token_squares.includes(name)) this.#options.onInspect();
  }

  /** @param {TableState} state */
  #drawCursor(state) {
    const { cursor } = this;
    const isSquareArmed = cursor && this.#isArmed && this.squares.pointOf(cursor);
    const confirm = () => this.cursor && this.choose(this.cursor);
    const cancel = () => this.moveCursor(undefined);
    drawLights(this.court, this.squares, state, cursor);
    patch(this.#words, words(state, cursor, this.#isArmed));
    patch(this.#confirm, isSquareArmed && confirmButtons(cursor, confirm, cancel));
    this.element.classList.toggle("pointing", Boolean(cursor));
    for (const control of this.element.querySelectorAll("[data-choice]")) {
      control.classList.toggle("armed", control.getAttribute("data-choice") === cursor?.name);
    }
  }
}
