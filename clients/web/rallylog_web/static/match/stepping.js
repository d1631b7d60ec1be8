// Looking back at earlier steps, while the match goes on.

import { html } from "../shared/dom.js";
import { button, iconButton } from "../parts/controls.js";
import { toastError } from "../parts/messages.js";

/** @import { Frame } from "./frames.js" */
/** @import { MatchScreen } from "./screen.js" */

const STEPS_IN_THE_STORY = 60;

export class Stepping {
  /** @type {Frame | undefined} The earlier step on show. With none, the table is live. */
  frame;
  /** @type {number | undefined} */
  #wanted;
  #screen;

  /** @param {MatchScreen} screen */
  constructor(screen) {
    this.#screen = screen;
  }

  get #step() {
    return this.#wanted ?? this.#screen.shown.step;
  }

  /** @param {number} step */
  async goTo(step) {
    const { line } = this.#screen;
    const wanted = step < line.now.step ? Math.max(step, 0) : undefined;
    this.#wanted = wanted;
    if (wanted !== undefined) await line.load(wanted).catch(toastError);
    if (wanted !== this.#wanted) return;
    const before = this.#screen.shown;
    this.frame = wanted === undefined ? undefined : line.frames.get(wanted);
    this.#screen.arriveFrom(before);
  }

  /** @param {number} steps */
  move(steps) {
    return this.goTo(this.#step + steps);
  }

  goLive() {
    return this.goTo(Infinity);
  }

  /** @param {1 | -1} direction */
  async moveARally(direction) {
    const { line } = this.#screen;
    let step = this.#step + direction;
    for (; step > 0 && step < line.now.step; step += direction) {
      if (!line.frames.has(step)) await line.load(step);
      if (line.frames.get(step)?.rally) break;
    }
    await this.goTo(step);
  }

  controls() {
    const [atStart, isLive] = [this.#screen.shown.step === 0, !this.frame];
    return html(
      "div",
      { class: "stepping", role: "group", "aria-label": "Steps" },
      iconButton("rally-back", "Previous rally", () => this.moveARally(-1), { disabled: atStart }),
      iconButton("back", "Previous step", () => this.move(-1), { disabled: atStart }),
      iconButton("on", "Next step", () => this.move(1), { disabled: isLive }),
      iconButton("rally-on", "Next rally", () => this.moveARally(1), { disabled: isLive }),
      button(this.#screen.line.now.result ? "End" : "Now", () => this.goLive(), {
        class: !isLive && "main",
        disabled: isLive,
      }),
    );
  }

  /** The last steps in words, the latest first. A touch on one shows it. */
  story() {
    const { line, playback, shown } = this.#screen;
    const isInView = playback.shown.step - shown.step < STEPS_IN_THE_STORY;
    const steps = [...line.backFrom(isInView ? playback.shown : shown)];
    const told = steps
      .slice(0, STEPS_IN_THE_STORY)
      .filter(({ told, step }) => !told.isMinor || step === shown.step);
    return told.map(({ step, told: { said, ending } }) =>
      html(
        "li",
        { "aria-current": step === shown.step && "step", onclick: () => this.goTo(step) },
        html("span", { class: "step-number" }, String(step)),
        html("span", {}, said || "The match begins.", " ", ending && html("strong", {}, ending)),
      ),
    );
  }
}
