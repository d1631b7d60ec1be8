// Where each button and key leads from a step. Undefined means nowhere.

import { withAttributes } from "../shared/dom.js";
import { byId } from "./data.js";
import { chapterAt, explanationOf, isExplanation, isGraded, lastOf, onMainLine } from "./steps.js";

/** @import { Step } from "./steps.js" */
/** @typedef {Record<string, (step: Step) => Step | undefined>} Ways By the id of their buttons. */

/** @type {(from: Step, direction: "before" | "after", isWanted: (step: Step) => boolean) => Step | undefined} */
function nearest(from, direction, isWanted) {
  let step = from[direction];
  while (step && !isWanted(step)) step = step[direction];
  return step;
}

/** @param {Step} step */
const beginsRally = (step) => step.number === 1 || Boolean(step.before?.rally);

/**
 * Goes through the lines in the order in which they begin, and round again after the last.
 * @param {Step} step
 */
function nextSideLine(step) {
  const [, ...lines] = [...step.line.chapter.lines.values()].filter((line) => !isExplanation(line));
  const index = lines.indexOf(step.line);
  const next = index < 0 ? lines.find((line) => line.first >= step.number) : lines[index + 1];
  return (next ?? lines[0])?.steps[0];
}

/** @type {(step: Step, offset: number) => Step | undefined} */
const otherChapter = (step, offset) => chapterAt((step.line.chapter.number ?? 1) + offset)?.main[0];

/** @type {Ways} These walk along a line, and leave the browser's history as it is. */
export const WALKS = {
  "previous-rally": (step) => nearest(step, "before", beginsRally) ?? step.line.chapter.main[0],
  previous: (step) => step.before,
  next: (step) => step.after,
  "next-rally": (step) =>
    nearest(step, "after", (each) => !each.after || (each.number > 1 && beginsRally(each))),
};

/** @type {Ways} Back returns from these. */
export const JUMPS = {
  first: (step) => step.line.chapter.main[0],
  last: (step) => lastOf(step.line.chapter.main),
  "previous-graded": (step) => nearest(step, "before", isGraded),
  "next-graded": (step) => nearest(onMainLine(step), "after", isGraded),
  better: (step) => explanationOf(step, "better")?.steps[0],
  punishing: (step) => explanationOf(step, "punishing")?.steps[0],
  "next-side-line": nextSideLine,
  leave: onMainLine,
  "previous-chapter": (step) => otherChapter(step, -1),
  "next-chapter": (step) => otherChapter(step, 1),
};

/** @type {Record<string, string>} */
const KEYS = {
  home: "first",
  end: "last",
  arrowleft: "previous",
  arrowright: "next",
  "shift+arrowleft": "previous-rally",
  "shift+arrowright": "next-rally",
  "[": "previous-graded",
  "]": "next-graded",
  b: "better",
  r: "punishing",
  u: "next-side-line",
  v: "next-side-line",
  escape: "leave",
  c: "next-chapter",
  "shift+c": "previous-chapter",
  " ": "play",
  p: "play",
};

const CONTROLS = "button, summary, select";

/** @type {Element | null} A click leaves the focus on a control, but does not hand it the keys. */
let clicked = null;

/** @param {(action: string, isHeld: boolean) => void} act */
export function listenToKeys(act) {
  document.addEventListener("pointerdown", ({ target }) => {
    clicked = target instanceof Element ? target.closest(CONTROLS) : null;
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Tab") clicked = null;
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    // Some browsers press a focused button as Space is let go, whatever became of its keydown.
    if (clicked instanceof HTMLElement) clicked.blur();
    act(action, event.repeat);
  });
}

/**
 * Keys that the browser or the focused control has a use for are left to it.
 * @param {KeyboardEvent} event
 */
function actionOf({ key, target, metaKey, ctrlKey, altKey, shiftKey }) {
  if (metaKey || ((ctrlKey || altKey) && !"[]".includes(key))) return undefined;
  const control = target instanceof Element && target !== clicked && target.closest(CONTROLS);
  if (control && (key === " " || control.matches("select"))) return undefined;
  const name = key.toLowerCase();
  return (shiftKey && KEYS[`shift+${name}`]) || KEYS[name];
}

/** @param {Step} step */
export function showControls(step) {
  for (const [id, lead] of Object.entries({ ...WALKS, ...JUMPS })) {
    // Not `disabled`, which would take the focus from a button as it reaches the end.
    document.getElementById(id)?.setAttribute("aria-disabled", `${(lead(step) ?? step) === step}`);
  }
  const { number, rallyNumber, line } = onMainLine(step);
  const scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));
  const spoken = `Step ${number}, rally ${rallyNumber}`;
  withAttributes(scrubber, { max: line.steps.length - 1, "aria-valuetext": spoken });
  scrubber.valueAsNumber = number;
}
