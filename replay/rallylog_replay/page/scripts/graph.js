// The win-chance graph and the gauge beside the court. A page with no review has neither.

import { fill, html, percent, sideChip } from "../shared/dom.js";
import { byId } from "./data.js";
import { isGraded, onMainLine } from "./steps.js";

/** @import { Step } from "./steps.js" */

const DOT_REACH = 6;

const graph = document.getElementById("graph");

/** @param {Step} step of the main line */
const shareOfLine = (step) => step.number / (step.line.steps.length - 1 || 1);

/** @param {number} southChance */
function leader(southChance) {
  const side = southChance >= 0.5 ? "S" : "N";
  const chance = percent(Math.max(southChance, 1 - southChance));
  return [sideChip(side), " ", html("strong", {}, chance)];
}

/** @param {Step} step */
export function showChances(step) {
  if (!graph) return;
  byId("cursor").style.left = `${100 * shareOfLine(onMainLine(step))}%`;
  byId("gauge").classList.toggle("unknown", !step.chances);
  if (!step.chances) {
    fill(byId("chances"), "This step was not reviewed.");
    return;
  }
  const [rally, game] = step.chances;
  byId("south-share").style.height = `${100 * game}%`;
  fill(byId("chances"), "game ", leader(game), " · rally ", leader(rally));
}

/**
 * A graded decision is hard to hit among a thousand steps, so its dot draws the pointer to it.
 * @type {(event: MouseEvent, steps: Step[]) => Step}
 */
function stepUnder({ clientX, clientY }, steps) {
  const { left, top, width, height } = byId("graph").getBoundingClientRect();
  /** @param {Step} step */
  const gapTo = (step) =>
    Math.hypot(
      left + width * shareOfLine(step) - clientX,
      top + height * (1 - (step.chances?.[1] ?? 0)) - clientY,
    );
  const dots = steps.filter(
    (step) => ["mistake", "blunder"].includes(step.remark?.kind ?? "") && gapTo(step) < DOT_REACH,
  );
  const share = Math.max(0, Math.min((clientX - left) / width, 1));
  return dots.sort((a, b) => gapTo(a) - gapTo(b))[0] ?? steps[Math.round(share * (steps.length - 1))];
}

/** @param {Step} step */
function preview(step) {
  const hover = byId("hover");
  const grade = isGraded(step) && ` · ${step.remark?.kind}`;
  const where = `Step ${step.number} · ${step.score.join("–")}`;
  fill(hover, where, step.chances && [" · ", ...leader(step.chances[1])], grade);
  hover.hidden = false;
  // It slides from the graph's left edge to its right one, and so never passes either.
  hover.style.left = `${100 * shareOfLine(step)}%`;
  hover.style.translate = `${-100 * shareOfLine(step)}%`;
}

/**
 * @param {Step[]} steps of the main line
 * @param {(step: Step) => void} dragTo
 * @param {() => void} onChosen for when the pointer has let go
 */
export function listenToGraph(steps, dragTo, onChosen) {
  if (!graph) return;
  graph.addEventListener("pointerdown", (event) => graph.setPointerCapture(event.pointerId));
  graph.addEventListener("pointermove", (event) => {
    const step = stepUnder(event, steps);
    preview(step);
    // A finger may be about to scroll the page, so it chooses only as it lifts.
    if (event.buttons && event.pointerType === "mouse") dragTo(step);
  });
  graph.addEventListener("pointerup", (event) => {
    if (event.button) return;
    dragTo(stepUnder(event, steps));
    onChosen();
  });
  // The page may have scrolled by now, and the click of a tap would land on something else.
  graph.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
  graph.addEventListener("pointerleave", () => {
    byId("hover").hidden = true;
  });
}
