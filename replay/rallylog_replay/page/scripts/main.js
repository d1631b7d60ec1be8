// The step that is shown, playing, and the listeners that change them.

import { showCaption } from "./caption.js";
import { drawGraph, showChances } from "./chances.js";
import { showCommands } from "./commands.js";
import { JUMPS, listenToKeys, showControls, WALKS } from "./controls.js";
import { byId } from "./data.js";
import { linkTo, pushAddress, replaceAddress, stepAt } from "./links.js";
import { listRallies, showMoves } from "./moves.js";
import { copy, saveDownload } from "./saving.js";
import { chapterAt, isGraded, onMainLine } from "./steps.js";
import { setTable, showCards, showCourt } from "./table.js";

/** @import { Step } from "./steps.js" */

const STEP_MS = 550;
const PARTS = [showCards, showCaption, showMoves, showChances, showCommands, showControls];

const chapterChoice = /** @type {HTMLSelectElement | null} */ (document.getElementById("chapter"));
const speedChoice = /** @type {HTMLSelectElement} */ (byId("speed"));

/** @type {Step} */
let shown;
let playTimer = 0;
let isDragging = false;

/** @param {Step} step */
function show(step) {
  const { chapter } = step.line;
  const focused = document.activeElement;
  if (chapter !== shown?.line.chapter) {
    setTable(chapter);
    listRallies(chapter);
    if (chapterChoice) chapterChoice.selectedIndex = (chapter.number ?? 1) - 1;
  }
  // Pieces glide between neighboring steps, and jump to any other.
  showCourt(step, Boolean(shown) && (step.before === shown || shown.before === step));
  shown = step;
  for (const showPart of PARTS) showPart(step);
  if (!focused?.getClientRects().length) byId("caption").focus({ preventScroll: true });
}

/** @param {Step} [step] */
function walkTo(step) {
  setPlaying(false);
  if (!step) return;
  show(step);
  replaceAddress(step);
}

/** @param {Step} [step] */
function jumpTo(step) {
  setPlaying(false);
  if (!step || step === shown) return;
  pushAddress(shown, step);
  show(step);
}

/**
 * A whole drag along the graph or the slider is one jump.
 * @param {Step} step
 */
function dragTo(step) {
  if (step === shown) return;
  (isDragging ? walkTo : jumpTo)(step);
  isDragging = true;
}

function endDrag() {
  isDragging = false;
}

function bringCourtIntoView() {
  const { top, bottom } = byId("court").getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) byId("board").scrollIntoView();
}

/** @param {boolean} isPlaying */
function setPlaying(isPlaying) {
  clearTimeout(playTimer);
  const wait = (STEP_MS * beatsOf(shown)) / Number(speedChoice.value);
  playTimer = isPlaying ? setTimeout(playOn, wait) : 0;
  byId("play").classList.toggle("playing", isPlaying);
  byId("play").setAttribute("aria-label", isPlaying ? "Pause" : "Play");
  // A screen reader could not keep up.
  byId("caption").setAttribute("aria-live", isPlaying ? "off" : "polite");
}

/** @param {Step} step */
function beatsOf(step) {
  if (step.rally || step.note) return 3;
  return step.scene.shot || isGraded(step) ? 2 : 1;
}

function playOn() {
  const { line, after } = shown;
  walkTo(after ?? (line.kind === "main" ? line.steps[0] : onMainLine(shown)));
  setPlaying(Boolean(shown.after));
}

/** @param {string} action */
function act(action, isHeld = false) {
  if (action in WALKS) walkTo(WALKS[action](shown));
  else if (action in JUMPS) {
    const step = JUMPS[action](shown);
    (isHeld ? walkTo : jumpTo)(step);
    if (step) bringCourtIntoView();
  } else if (playTimer) setPlaying(false);
  else playOn();
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element && event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const href = link.getAttribute("href") ?? "";
  const step = stepAt(href);
  if (step) {
    jumpTo(step);
    bringCourtIntoView();
  } else {
    // A link to a part of the page keeps the step in the address.
    pushAddress(shown, shown);
    byId(href.slice(1)).scrollIntoView();
    byId(href.slice(1)).focus();
  }
}

/** @param {Step} start */
function begin(start) {
  drawGraph(start.line.chapter, dragTo, bringCourtIntoView);
  show(stepAt(location.hash) ?? start);
  for (const action of ["play", ...Object.keys({ ...WALKS, ...JUMPS })]) {
    document.getElementById(action)?.addEventListener("click", () => act(action));
  }
  listenToKeys(act);
  document.addEventListener("click", followLink);
  document.addEventListener("pointerdown", endDrag, { capture: true });
  window.addEventListener("popstate", () => walkTo(stepAt(location.hash)));
  const scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));
  scrubber.addEventListener("input", () => dragTo(shown.line.chapter.main[scrubber.valueAsNumber]));
  chapterChoice?.addEventListener("change", () =>
    jumpTo(chapterAt(chapterChoice.selectedIndex + 1)?.main[0]),
  );
  byId("copy-link").addEventListener("click", () =>
    copy(new URL(linkTo(shown), location.href).href, byId("copy-link")),
  );
  // The words on the court are measured, and are larger on a narrow screen.
  window.addEventListener("resize", () => showCourt(shown));
}

document.getElementById("download")?.addEventListener("click", saveDownload);
const firstChapter = chapterAt(1);
if (firstChapter) begin(firstChapter.main[0]);
