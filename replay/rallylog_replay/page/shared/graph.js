// The bottom side's chance of the game, step by step. A touch or a drag on it goes to that step.

import { fill, html, percent, svg } from "./dom.js";

/**
 * @typedef {object} ReviewedStep As much of a review's step as the graph needs.
 * @property {number} step
 * @property {number} rally
 * @property {{ game: number }} [south]
 * @property {{ grade?: string }} [decision]
 */

const HEIGHT = 1000;
const NEAR_A_DOT = 12; // pixels
const SIDEWAYS = 8; // pixels

/** @param {ReviewedStep} step */
const southOf = (step) => step.south?.game ?? 0.5;

export class Graph {
  #cursor = html("span", { class: "graph-cursor" });
  #tip = html("span", { class: "graph-tip", hidden: true });
  #steps;
  #names;
  #width;
  #bottom;

  /**
   * @param {ReviewedStep[]} steps
   * @param {Record<string, string>} names of the sides
   * @param {(step: number, isFirst: boolean) => void} onPick is told whether a drag begins here
   * @param {string} bottom the side whose chance rises from the bottom
   */
  constructor(steps, names, onPick, bottom = "S") {
    this.#bottom = bottom;
    this.#steps = steps;
    this.#names = names;
    this.#width = Math.max(steps.length - 1, 1);
    let [startX, hasPicked] = [0, false];
    /** @type {(event: PointerEvent, slack: number) => void} */
    const pick = (event, slack) => {
      onPick(this.#stepUnder(event, slack).step, !hasPicked);
      hasPicked = true;
    };
    // A finger may be about to scroll the page, so it picks once it moves sideways or lifts.
    /** @param {PointerEvent} event */
    const onpointerdown = (event) => {
      this.element.setPointerCapture(event.pointerId);
      [startX, hasPicked] = [event.clientX, false];
      if (event.pointerType !== "touch") pick(event, NEAR_A_DOT);
    };
    /** @param {PointerEvent} event */
    const onpointermove = (event) => {
      this.#showTip(this.#stepUnder(event, event.buttons ? 0 : NEAR_A_DOT));
      if (event.buttons && (hasPicked || Math.abs(event.clientX - startX) > SIDEWAYS)) pick(event, 0);
    };
    /** @param {PointerEvent} event */
    const onpointerup = (event) => {
      if (!hasPicked && this.element.hasPointerCapture(event.pointerId)) pick(event, NEAR_A_DOT);
    };
    const onpointerleave = () => this.#tip.toggleAttribute("hidden", true);
    const range = { "aria-valuemin": 0, "aria-valuemax": steps.length - 1 };
    const slider = {
      role: "slider",
      tabindex: 0,
      "aria-label": "The chance of the game",
      ...range,
    };
    this.element = html(
      "div",
      { class: "graph", ...slider, onpointerdown, onpointermove, onpointerup, onpointerleave },
      this.#picture(),
      this.#cursor,
      this.#tip,
    );
  }

  /** @param {number} number */
  showStep(number) {
    const step = this.#steps[Math.min(number, this.#steps.length - 1)];
    this.#cursor.style.left = this.#along(step);
    this.element.setAttribute("aria-valuenow", String(step.step));
    this.element.setAttribute("aria-valuetext", this.#words(step));
  }

  /**
   * Gives how far down the graph a step is, from 0 to 1.
   * @param {ReviewedStep} step
   */
  #depthOf(step) {
    return this.#bottom === "S" ? 1 - southOf(step) : southOf(step);
  }

  #picture() {
    /** @param {ReviewedStep} step */
    const pointOf = (step) => `${step.step},${Math.round(HEIGHT * this.#depthOf(step))}`;
    const [lower, upper] = this.#bottom === "S" ? ["side-S", "side-N"] : ["side-N", "side-S"];
    const [steps, width] = [this.#steps, this.#width];
    const points = steps.map(pointOf).join(" ");
    const rallyEnds = steps.filter(({ rally }, place) => steps[place + 1]?.rally > rally);
    const dots = ["inaccuracy", "mistake", "blunder"].flatMap((grade) => {
      const graded = steps.filter((step) => step.decision?.grade === grade);
      const d = graded.map((step) => `M${pointOf(step)}h0`).join("");
      return ["rim", "dot"].map((layer) => svg("path", { class: `${layer} ${grade}`, d }));
    });
    return svg(
      "svg",
      { viewBox: `0 0 ${width} ${HEIGHT}`, preserveAspectRatio: "none", "aria-hidden": "true" },
      svg("polygon", { class: `upper ${upper}`, points: `0,0 ${points} ${width},0` }),
      svg("polygon", { class: lower, points: `0,${HEIGHT} ${points} ${width},${HEIGHT}` }),
      svg("path", {
        class: "rules",
        d: rallyEnds.map(({ step }) => `M${step},0V${HEIGHT}`).join(""),
      }),
      svg("path", { class: "rules even", d: `M0,${HEIGHT / 2}H${width}` }),
      svg("polyline", { points }),
      dots,
    );
  }

  /**
   * A graded decision is hard to hit among a thousand steps, so its dot draws the pointer to it.
   * @type {(event: PointerEvent, slack: number) => ReviewedStep}
   */
  #stepUnder({ clientX, clientY }, slack) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    /** @param {ReviewedStep} step */
    const gapTo = (step) =>
      Math.hypot(
        left + (width * step.step) / this.#width - clientX,
        top + height * this.#depthOf(step) - clientY,
      );
    const dots = this.#steps.filter((step) => step.decision?.grade && gapTo(step) < slack);
    const share = Math.max(0, Math.min((clientX - left) / width, 1));
    const [nearest] = dots.sort((a, b) => gapTo(a) - gapTo(b));
    return nearest ?? this.#steps[Math.round(share * (this.#steps.length - 1))];
  }

  /** @param {ReviewedStep} step */
  #showTip(step) {
    fill(this.#tip, this.#words(step));
    this.#tip.classList.toggle("at-left", step.step > this.#width / 2);
    this.#tip.hidden = false;
  }

  /** @param {ReviewedStep} step */
  #along(step) {
    return `${(100 * step.step) / this.#width}%`;
  }

  /** @param {ReviewedStep} step */
  #words(step) {
    const south = southOf(step);
    const leader = `${this.#names[south >= 0.5 ? "S" : "N"]} ${percent(Math.max(south, 1 - south))}`;
    return [`Step ${step.step}`, leader, step.decision?.grade].filter(Boolean).join(" · ");
  }
}
