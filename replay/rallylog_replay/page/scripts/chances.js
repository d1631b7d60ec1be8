// The win-chance graph and the gauge beside the court. A page with no review has neither.

import { fill, html, percent, sideChip } from "../shared/dom.js";
import { Graph } from "../shared/graph.js";
import { byId } from "./data.js";
import { isGraded, onMainLine } from "./steps.js";

/** @import { Chapter, Step } from "./steps.js" */

/** @type {Graph | undefined} */
let graph;

/**
 * @param {Chapter} chapter
 * @param {(step: Step) => void} dragTo
 * @param {() => void} onChosen for when the pointer has let go
 */
export function drawGraph({ main, names }, dragTo, onChosen) {
  const reviewed = main.flatMap((step) => {
    const decision = isGraded(step) ? { grade: step.remark?.kind } : undefined;
    const south = step.chances && { game: step.chances[1] };
    return south ? { step: step.number, rally: step.rallyNumber, south, decision } : [];
  });
  if (!reviewed.length) return;
  graph = new Graph(reviewed, names, (number) => dragTo(main[number]));
  graph.element.addEventListener("pointerup", onChosen);
  // The page may have scrolled by now, and the click of a tap would land on something else.
  graph.element.addEventListener("touchend", (event) => event.cancelable && event.preventDefault());
  byId("graph").prepend(graph.element);
}

/** @param {number} southChance */
function leader(southChance) {
  const side = southChance >= 0.5 ? "S" : "N";
  const chance = percent(Math.max(southChance, 1 - southChance));
  return [sideChip(side), " ", html("strong", {}, chance)];
}

/** @param {Step} step */
export function showChances(step) {
  if (!graph) return;
  graph.showStep(onMainLine(step).number);
  byId("gauge").classList.toggle("unknown", !step.chances);
  if (!step.chances) {
    fill(byId("chances"), "This step was not reviewed.");
    return;
  }
  const [rally, game] = step.chances;
  byId("south-share").style.height = `${100 * game}%`;
  fill(byId("chances"), "game ", leader(game), " · rally ", leader(rally));
}
