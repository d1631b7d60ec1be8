// A link for every step, as `place_link` in lines.py writes it, and the browser's history.

import { chapterAt } from "./steps.js";

/** @import { Step } from "./steps.js" */

const ADDRESS_MS = 150;

/** @param {Step} step */
export function linkTo({ number, line }) {
  const chapter = line.chapter.number && `chapter-${line.chapter.number}`;
  return `#${[chapter, `step-${number}`, line.name].filter(Boolean).join("-")}`;
}

/**
 * A link to a line or a step that the page does not have leads to the nearest on the main line.
 * @type {(link: string) => Step | undefined}
 */
export function stepAt(link) {
  const found = /^#(?:chapter-(\d+)-)?step-(\d+)(?:-([\w-]+))?$/.exec(link);
  if (!found) return undefined;
  const chapter = chapterAt(Number(found[1] ?? 1));
  const line = chapter?.lines.get(found[3]) ?? chapter?.lines.get("");
  return line?.steps[Math.max(0, Math.min(Number(found[2]) - line.first, line.steps.length - 1))];
}

let addressTimer = 0;

/**
 * This is put off, because browsers refuse a page that changes its address as fast as a key repeats.
 * @param {Step} step
 */
export function replaceAddress(step) {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", linkTo(step)), ADDRESS_MS);
}

/**
 * Makes an entry in the history, so that Back returns to where the reader jumped from.
 * @type {(from: Step, to: Step) => void}
 */
export function pushAddress(from, to) {
  clearTimeout(addressTimer);
  history.replaceState(null, "", linkTo(from));
  history.pushState(null, "", linkTo(to));
}
