// The list of rallies. Only the open rally's steps are in the document.

import { colorWord, fill, html, sideChip } from "../shared/dom.js";
import { LINE_NAMES } from "./caption.js";
import { byId } from "./data.js";
import { linkTo } from "./links.js";
import { isExplanation, isGraded, lastOf, onMainLine } from "./steps.js";

/** @import { Chapter, Line, Step } from "./steps.js" */

/** @type {Record<string, string>} */
const GLYPHS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

/** @param {Step} step */
const isTap = (step) => (step.by ?? "") in step.scene.seats;

/**
 * The review's lines are in the caption. Here they would bury the game.
 * @param {Step} [step]
 */
const listedAfter = (step) => step?.sideLines.filter((line) => !isExplanation(line)) ?? [];

/** @param {string} grade */
function glyph(grade) {
  const attributes = { class: `grade ${grade}`, title: grade, role: "img", "aria-label": grade };
  return html("b", attributes, GLYPHS[grade]);
}

/**
 * The arrow keys walk the steps, so they are not tab stops too.
 * @type {(step: Step, index: number, turn: Step[]) => HTMLElement}
 */
function move(step, index, turn) {
  const tapper = turn.slice(0, index).filter(isTap).at(-1)?.by;
  const kind = isTap(step) ? "move" : "move chance";
  return html(
    "a",
    { class: kind, href: linkTo(step), tabindex: -1, title: `Step ${step.number}` },
    isTap(step) && step.by !== tapper && sideChip(step.by ?? ""),
    ` ${step.tap} `,
    step.color && colorWord(step.color),
    isGraded(step) && glyph(step.remark?.kind ?? ""),
  );
}

/**
 * Gives a row for each side's turn. Below a step are its note, and the lines that take its place.
 * @type {(steps: Step[]) => HTMLElement[]}
 */
function turnsOf(steps) {
  /** @param {Step} step */
  const alternatives = (step) => (step.before?.after === step ? listedAfter(step.before) : []);
  /** @type {Step[][]} */
  const turns = [];
  steps.forEach((step, index) => {
    const last = steps[index - 1];
    if (!last || last.side !== step.side || last.note || alternatives(last).length) turns.push([]);
    turns[turns.length - 1].push(step);
  });
  return turns.flatMap((turn) => {
    const last = lastOf(turn);
    const number = html("span", {}, `${turn[0].number}`);
    return [
      html("div", { class: "turn" }, number, html("p", {}, turn.map(move))),
      ...(last.note ? [html("p", { class: "written", dir: "auto" }, last.note)] : []),
      ...[...alternatives(last), ...(last.after ? [] : listedAfter(last))].map(sideLine),
    ];
  });
}

/** @param {Line} line */
function sideLine({ kind, steps }) {
  const name = LINE_NAMES[kind];
  const attributes = { class: `side-line ${kind}`, role: "group", "aria-label": name };
  return html("div", attributes, html("span", { class: "faint" }, name), turnsOf(steps));
}

/** @param {Step[]} steps */
function rallyRow(steps) {
  const last = lastOf(steps);
  const [winner, reason] = last.rally ?? [null, "not finished"];
  const grades = steps.map((step) => step.remark?.kind);
  const worst = Object.keys(GLYPHS).filter((grade) => grades.includes(grade)).at(-1);
  const forks = [...steps.map((step) => step.before), last.after ? undefined : last];
  const kinds = forks.flatMap(listedAfter).map((line) => line.kind);
  const extras = [
    steps.some((step) => step.note) && "note",
    kinds.includes("variation") && "variation",
    kinds.includes("undone") && "undo",
  ].filter(Boolean);
  const link = html(
    "a",
    { class: "rally", href: linkTo(steps[0]) },
    html("span", { class: "rally-name" }, `Rally ${last.rallyNumber}`),
    html("span", { class: "reason" }, reason),
    extras.length > 0 && html("span", { class: "extras" }, extras.join(" · ")),
    worst && glyph(worst),
    winner && html("span", { role: "img", "aria-label": `won by ${winner}` }, sideChip(winner)),
    html("span", { class: "rally-score" }, last.score.join("–")),
  );
  return html("li", {}, link);
}

/** @type {Step[][]} */
let rallies = [];
const openMoves = html("div", { class: "steps" });

/** @param {Chapter} chapter */
export function listRallies({ main }) {
  rallies = [];
  for (const step of main.slice(1)) {
    rallies[step.rallyNumber - 1] ??= [];
    rallies[step.rallyNumber - 1].push(step);
  }
  if (rallies.length) {
    fill(byId("rallies"), rallies.map(rallyRow));
  } else {
    fill(openMoves, listedAfter(main[0]).map(sideLine));
    const empty = html("p", { class: "faint" }, "No rallies yet.");
    fill(byId("rallies"), html("li", {}, empty, openMoves));
  }
}

/**
 * Scrolls the list alone: scrollIntoView would move the page too.
 * @param {Element} element
 */
function keepInView(element) {
  const list = byId("rallies");
  const [box, port] = [element.getBoundingClientRect(), list.getBoundingClientRect()];
  const margin = port.height / 4;
  if (box.top < port.top + margin) list.scrollTop += box.top - port.top - margin;
  else if (box.bottom > port.bottom - margin) list.scrollTop += box.bottom - port.bottom + margin;
}

/** @param {Step} shown */
export function showMoves(shown) {
  const step = isExplanation(shown.line) ? onMainLine(shown) : shown;
  const fork = onMainLine(step);
  // A side line that leaves between two rallies belongs to the second, if there is one.
  const index = (step === fork ? step : (fork.after ?? fork)).rallyNumber - 1;
  const row = rallies[index] && byId("rallies").children[index];
  if (row && openMoves.parentElement !== row) row.append(fill(openMoves, turnsOf(rallies[index])));
  openMoves.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = openMoves.querySelector(`[href="${linkTo(step)}"]`);
  current?.setAttribute("aria-current", "step");
  keepInView(current ?? openMoves);
}
