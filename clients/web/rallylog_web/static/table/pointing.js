// Mouse and touch. A mouse shows a choice by hovering, and a finger by a first touch.

import { preferences } from "../parts/remembered.js";
import { isAim, isDie } from "./state.js";

/** @import { Point } from "../shared/scenes.js" */
/** @import { Choice } from "../connection/messages.js" */
/** @import { Table } from "./table.js" */

const NEAR_ENOUGH = 1.2; // squares from a finger to the choice that it must have meant

/** @param {Table} table */
export function listenToPointer(table) {
  const { element } = table;
  let isFinger = false;

  /** @type {(event: MouseEvent, slack: number) => Choice | undefined} */
  function choiceAt(event, slack) {
    if (!(event.target instanceof Element)) return undefined;
    if (event.target.closest(".court")) return nearestOnCourt(table, event, slack);
    return table.choiceNamed(event.target.closest("[data-choice]")?.getAttribute("data-choice"));
  }

  element.addEventListener("pointerdown", (event) => {
    isFinger = event.pointerType !== "mouse";
  });
  element.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse") table.moveCursor(choiceAt(event, 0.5));
  });
  element.addEventListener("click", (event) => {
    const isTouch = isFinger && event.detail > 0; // A key's click has no detail.
    const choice = choiceAt(event, isTouch ? NEAR_ENOUGH : 0.5);
    const isOnCourt = event.target instanceof Element && Boolean(event.target.closest(".court"));
    if (!choice) {
      if (isOnCourt) table.touchCourt(pointOnCourt(table, event));
    } else if (isTouch && !table.isArmedFor(choice) && wantsSecondTouch(choice, isOnCourt)) {
      table.moveCursor(choice, { arms: true });
    } else {
      table.choose(choice);
    }
  });
}

/**
 * A plain button, such as Draw, says on its face what it does.
 * @type {(choice: Choice, isOnCourt: boolean) => boolean}
 */
function wantsSecondTouch(choice, isOnCourt) {
  if (!choice.tap || preferences().touches !== "twice") return false;
  return isOnCourt || Boolean(choice.isCard || choice.isUnwise) || isAim(choice) || isDie(choice);
}

/** @type {(table: Table, event: MouseEvent) => Point} */
function pointOnCourt({ court }, { clientX, clientY }) {
  const toCourt = court.element.getScreenCTM()?.inverse();
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toCourt);
  return court.drawnAt([x, y]); // Turning the court round twice changes nothing.
}

/**
 * A lit square comes before an aim whose path crosses it.
 * @type {(table: Table, event: MouseEvent, slack: number) => Choice | undefined}
 */
function nearestOnCourt(table, event, slack) {
  const { squares } = table;
  const [x, y] = pointOnCourt(table, event);
  const targets = table.choices.flatMap((choice) => {
    const own = squares.pointOf(choice);
    const points = own ? [own] : isAim(choice) ? squares.pathOf(choice) : [];
    return points.map((point) => {
      const across = Math.abs(point[0] - x) / squares.width;
      const along = Math.abs(point[1] - y) / squares.height;
      return { choice, gap: Math.max(across, along), isOwn: Boolean(own) };
    });
  });
  targets.sort((a, b) => a.gap - b.gap || Number(b.isOwn) - Number(a.isOwn));
  const longest = Math.max(squares.width, squares.height);
  // Lanes are large enough for any finger.
  const reach = longest > squares.width ? 0.5 : slack;
  return targets.find(({ gap }) => gap <= reach)?.choice;
}
