// How ratings and losses are written.

import { html } from "../shared/dom.js";
import { titleOf } from "../parts/controls.js";

/** @import { Rating } from "../connection/messages.js" */

/** @param {{ game: string, mode: string }} ladder */
export const ladderTitle = ({ game, mode }) => [titleOf(game), mode].filter(Boolean).join(", ");

/** @param {string} player */
export const shortId = (player) => `Player ${player.slice(0, 6)}`;

/** @param {Rating} rating */
export const ratingFigure = ({ rating, uncertainty, provisional }) =>
  html(
    "span",
    { class: "rating" },
    html("b", {}, `${Math.round(rating)}${provisional ? "?" : ""}`),
    provisional && html("span", { class: "offstage" }, ", provisional,"),
    html("small", { class: "faint" }, ` ±${Math.round(uncertainty)}`),
  );

/** @param {number} number */
export function signed(number) {
  const whole = Math.round(number);
  return `${whole < 0 ? "−" : "+"}${Math.abs(whole)}`;
}

/** @param {number} share */
export const finePercent = (share) => `${(100 * share).toFixed(1)}%`;

export const dayText = (time = "") =>
  new Date(time).toLocaleDateString(undefined, { day: "numeric", month: "short" });
