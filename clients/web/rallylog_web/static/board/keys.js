// The board's own keys. Letters, digits and Enter are the table's, so these are all signs.

import { html } from "../shared/dom.js";
import { openSheet } from "../parts/sheet.js";
import { isForTheScreen } from "../table/keys.js";

/** @import { Board } from "./screen.js" */

const KEYS = {
  "← → or [ ]": "a step back and on",
  "{ }": "a rally back and on",
  "Home, End": "the start and the end of the line",
  "< >": "the graded decision before and after",
  "Shift ↑ ↓": "another variation of this step",
  Esc: "put the cursor away, or leave the variation or the retry",
  "↑ ↓, or a square's name":
    "a cursor on the lit squares. The arrows then move it, and Enter taps.",
  "A button's key": "that choice",
  "#": "write a note",
  Delete: "remove this variation",
  "%": "show or hide the options",
  "!": "retry my mistakes. Enter then goes on after each verdict.",
  "?": "these keys",
};

export function showKeys() {
  const terms = Object.entries(KEYS).flatMap(([keys, meaning]) => [
    html("dt", {}, keys),
    html("dd", {}, meaning),
  ]);
  openSheet("Keys", html("dl", { class: "terms keys" }, terms));
}

/**
 * It listens before the table does, which would take every arrow while a square is lit.
 * @param {Board} board
 */
export function listenToBoardKeys(board) {
  const { table, walking, reviewing, retrying, editing, weighing, signal } = board;
  let isMouseOnTheTable = false; // A cursor that only follows the mouse leaves the arrows alone.

  function leave() {
    if (table.cursor && !isMouseOnTheTable) table.moveCursor(undefined);
    else if (retrying.isOn) retrying.end();
    else walking.leaveVariation();
  }

  /** @type {(event: KeyboardEvent) => Record<string, (() => unknown) | false>} */
  function actionsFor({ shiftKey, target }) {
    const always = { Escape: leave, "?": showKeys };
    const isOnAControl = target instanceof Element && target.closest("button, a");
    const main = table.tray.querySelector("button.main");
    // In a retry, Enter presses the button that leads on.
    const Enter = main instanceof HTMLElement && !isOnAControl && (() => main.click());
    if (retrying.isOn) return { ...always, Enter };
    const isAiming =
      Boolean(table.cursor && table.squares.pointOf(table.cursor)) && !isMouseOnTheTable;
    const isOnTheGraph = target instanceof Element && target.matches(".graph");
    return {
      ...always,
      ArrowLeft: !isAiming && (() => walking.back()),
      ArrowRight: !isAiming && (() => walking.on()),
      ArrowUp: shiftKey ? () => walking.sideways(-1) : isOnTheGraph && (() => walking.rallyOn()),
      ArrowDown: shiftKey ? () => walking.sideways(1) : isOnTheGraph && (() => walking.rallyBack()),
      "[": () => walking.back(),
      "]": () => walking.on(),
      "{": () => walking.rallyBack(),
      "}": () => walking.rallyOn(),
      Home: () => walking.toStart(),
      End: () => walking.toEnd(),
      "<": () => reviewing.goToGraded(-1),
      ">": () => reviewing.goToGraded(1),
      "#": () => editing.writeNote(),
      Delete: () => editing.askToRemove(),
      "%": () => weighing.toggle(),
      "!": () => retrying.begin(),
    };
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!isForTheScreen(event)) return;
    const action = actionsFor(event)[event.key];
    if (action) {
      event.preventDefault();
      action();
    } else if (event.key !== "Shift") {
      isMouseOnTheTable = false;
    }
  }

  const onMove = () => {
    isMouseOnTheTable = true;
  };
  table.element.addEventListener("pointermove", onMove);
  document.addEventListener("keydown", onKey, { signal, capture: true });
}
