// The step in words: what happened, its note, what the review makes of it, and what comes next.

import { colorWord, fill, html } from "../shared/dom.js";
import { byId } from "./data.js";
import { linkTo } from "./links.js";
import { explanationOf, isExplanation, isGraded, onMainLine } from "./steps.js";

/** @import { LineKind, Step } from "./steps.js" */

/** @type {Record<LineKind, string>} */
export const LINE_NAMES = {
  main: "Main line",
  undone: "Undone",
  variation: "Variation",
  better: "Better line",
  punishing: "Punishing line",
};

/** @param {Step} step */
function whereText({ number, rallyNumber, scene, line }) {
  if (line.kind !== "main") return `${LINE_NAMES[line.kind]} · step ${number}`;
  return [`Step ${number}`, `rally ${rallyNumber}`, scene.call].filter(Boolean).join(" · ");
}

/** @type {(name: string, steps: Step[], shown: Step) => HTMLElement} */
function explainedLine(name, steps, shown) {
  const links = steps.map((step, index) => {
    const current = step === shown && "step";
    // One tab stop is enough, since the arrow keys walk on from it.
    const attributes = { href: linkTo(step), "aria-current": current, tabindex: index > 0 && -1 };
    const seat = step.by === steps[index - 1]?.by || step.by === "*" ? "" : `${step.by} `;
    const kind = step.by === "*" ? "move chance" : "move";
    return html("a", { class: kind, ...attributes }, `${seat}${step.tap}`);
  });
  return html("p", { class: "line", role: "group", "aria-label": name }, html("b", {}, name), links);
}

/**
 * Inside one of a graded tap's lines, the reason stays in view.
 * @param {Step} shown
 */
function remarkOn(shown) {
  const step = isExplanation(shown.line) ? onMainLine(shown) : shown;
  const { remark } = step;
  if (!remark) return undefined;
  const grade = isGraded(step) && [html("strong", { class: "grade" }, remark.kind), ". "];
  const [better, punishing] = [explanationOf(step, "better"), explanationOf(step, "punishing")];
  return html(
    "div",
    { class: `remark ${remark.kind}` },
    html("p", {}, grade, remark.text),
    remark.why && html("p", { class: "why" }, remark.why),
    better && explainedLine("Played", [step, ...(punishing?.steps ?? [])], shown),
    better && explainedLine("Better", better.steps, shown),
    shown.line.isGuess &&
      html("p", { class: "faint" }, "The other side plays a likely hand here, not its real one."),
  );
}

/**
 * The taps on offer are listed by color, so that every color on the court has its word.
 * @param {[string, string]} offer
 */
const offerOf = ([color, taps]) => html("span", {}, colorWord(color), ` ${taps} `);

/** @param {Step} step */
function forksAfter(step) {
  return step.sideLines
    .filter((line) => !isExplanation(line))
    .map(({ kind, steps: [first] }) =>
      html("a", { class: "fork", href: linkTo(first) }, `${LINE_NAMES[kind]}: ${first.tap}`),
    );
}

/** @param {Step} step */
export function showCaption(step) {
  const isAside = step.line.kind !== "main";
  fill(byId("where"), whereText(step));
  byId("leave").hidden = !isAside;
  document.body.classList.toggle("in-side-line", isAside);
  fill(
    byId("caption"),
    html("p", { class: "said" }, step.said, " ", step.color && colorWord(step.color)),
    step.outcome && html("p", { class: "outcome" }, step.outcome),
    step.note && html("p", { class: "written", dir: "auto" }, step.note),
    remarkOn(step),
    html("p", { class: "faint" }, step.wanted, " ", step.offers.map(offerOf), forksAfter(step)),
  );
}
