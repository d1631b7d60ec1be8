// The choices on the court: lit squares, and what the one under the cursor would do.

import { fill, svg } from "../shared/dom.js";
import { isAim } from "./state.js";

/** @import { CourtView } from "../shared/court.js" */
/** @import { Point } from "../shared/scenes.js" */
/** @import { Choice } from "../connection/messages.js" */
/** @import { Squares, TableState } from "./state.js" */

/**
 * @param {CourtView} court
 * @param {Squares} squares
 * @param {TableState} state
 * @param {Choice} [cursor]
 */
export function drawLights(court, squares, state, cursor) {
  const choices = state.prompt?.choices ?? [];

  /** @type {(point: Point, kind: string, name?: string) => SVGElement} */
  function square(point, kind, name) {
    const [x, y] = court.drawnAt(point);
    const [width, height] = [squares.width - 5, squares.height - 5];
    const place = { x: x - width / 2, y: y - height / 2, width, height, rx: 6 };
    return svg("rect", { class: kind, "data-square": name, ...place });
  }

  const reach = Object.values(state.scene.seats).flatMap((seat) => seat.reach);
  const lit = choices.flatMap((choice) => {
    const point = squares.pointOf(choice);
    if (!point) return [];
    const look = choice.color ? `shot-${choice.color}` : choice.isUnwise ? "unwise" : "";
    return square(point, `lit ${look}`, choice.name);
  });
  const path = cursor ? squares.pathOf(cursor) : [];
  fill(
    court.under,
    reach.flatMap((name) => {
      const cell = squares.byName.get(name);
      return cell ? square(cell.point, "reach") : [];
    }),
    lit,
    path.map((point) => square(point, `crossed shot-${cursor?.color || "plain"}`)),
  );

  const advised = choices.find((choice) => choice.name === state.pointedAt);
  const advisedAt = advised && (squares.pointOf(advised) ?? squares.pathOf(advised).at(-1));
  const cursorAt = cursor && (squares.pointOf(cursor) ?? path.at(-1));
  const from = state.scene.seats[state.next]?.pawn;
  const isPlacedShot = cursor?.color && !isAim(cursor);
  fill(
    court.over,
    advisedAt && square(advisedAt, "advised"),
    isPlacedShot &&
      from &&
      cursorAt &&
      court.pen.arrow(court.drawnMark({ start: from, end: cursorAt, color: cursor.color }), "shot"),
    cursorAt && square(cursorAt, "cursor"),
  );
}
