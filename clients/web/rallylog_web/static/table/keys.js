// The keyboard: a choice's own key, the arrows or a name for a square, and Enter.

import { announce } from "../parts/messages.js";

/** @import { Choice } from "../connection/messages.js" */
/** @import { Table } from "./table.js" */

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Says whether a key press is meant for the screen, and not for a field, a sheet or the browser.
 * @param {KeyboardEvent} event
 */
export function isForTheScreen({ target, ctrlKey, metaKey, altKey, defaultPrevented }) {
  const isTaken = target instanceof Element && target.closest("input, textarea, select, dialog");
  return !(isTaken || ctrlKey || metaKey || altKey || defaultPrevented);
}

/** @type {(table: Table, signal: AbortSignal) => void} */
export function listenToKeys(table, signal) {
  let typed = ""; // the beginning of a square's name

  /** @param {Choice} choice */
  function goTo(choice) {
    table.moveCursor(choice);
    table.element.focus({ preventScroll: true });
    announce(choice.about || choice.name);
  }

  /** @type {(event: KeyboardEvent) => boolean} */
  function handle({ key, target, repeat }) {
    const name = typed + key.toLowerCase();
    typed = "";
    if (key in ARROWS) {
      const next = nextSquare(table, ARROWS[key]);
      if (next) goTo(next);
      return Boolean(next);
    }
    if (repeat) return false; // A key that is held must not tap again and again.
    if (key === "Enter") {
      const isOnControl = target instanceof Element && target.closest("button, a, summary");
      if (isOnControl || !table.choices.length) return false;
      const start = table.choiceNamed(table.state?.prompt?.start);
      if (table.cursor) table.choose(table.cursor);
      else if (start) goTo(start);
      return true;
    }
    const named = table.litSquares.filter((choice) => choice.name.startsWith(name));
    const keyed = table.choices.find((choice) => choice.key === key.toLowerCase());
    if (named.length && (name.length > 1 || !keyed)) {
      typed = name;
      goTo(named.find((choice) => choice.name === name) ?? named[0]);
    } else if (keyed) {
      table.choose(keyed);
    }
    return Boolean(named.length || keyed);
  }

  /** @param {KeyboardEvent} event */
  const onKey = (event) => isForTheScreen(event) && handle(event) && event.preventDefault();
  document.addEventListener("keydown", onKey, { signal });
}

/**
 * Finds the nearest lit square in a direction on the screen. The first press finds the prompt's own.
 * @type {(table: Table, direction: [number, number]) => Choice | undefined}
 */
function nextSquare(table, [right, down]) {
  const { court, squares, litSquares, cursor } = table;
  const from = cursor && squares.pointOf(cursor);
  if (!from) {
    return litSquares.find(({ name }) => name === table.state?.prompt?.start) ?? litSquares[0];
  }
  const [x, y] = court.drawnAt(from);
  const ahead = litSquares.flatMap((choice) => {
    const [toX, toY] = court.drawnAt(squares.pointOf(choice) ?? from);
    const forward = (toX - x) * right + (toY - y) * down;
    const aside = Math.abs((toX - x) * down + (toY - y) * right);
    return forward > 0 ? [{ choice, cost: forward + 3 * aside }] : [];
  });
  return ahead.sort((a, b) => a.cost - b.cost)[0]?.choice ?? cursor;
}
