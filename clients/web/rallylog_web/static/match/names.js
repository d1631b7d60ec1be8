// What a match and its players are called.

import { capitalized, titleOf } from "../parts/controls.js";
import { nameOf } from "../players/known.js";

/** @import { Match } from "./frames.js" */

/** @type {Record<string, string>} */
export const SIDE_NAMES = { S: "South", N: "North" };

/** @param {string} side */
export const otherSide = (side) => (side === "S" ? "N" : "S");

/** @param {string} seat */
export const seatTitle = (seat) => SIDE_NAMES[seat] ?? seat;

/** @type {(seats: string[]) => string[]} */
export const sidesOf = (seats) => [...new Set(seats.map((seat) => seat[0]))];

/** @type {(match: Match, side: string) => string | undefined} */
export const labelOf = ({ labels }, side) => labels[SIDE_NAMES[side].toLowerCase()];

/** @type {(match: Match, seat: string, mine: string[]) => string} */
export function seatName(match, seat, mine) {
  if (match.bots[seat]) return `${capitalized(match.bots[seat])} bot`;
  if (match.freeSeats.includes(seat)) return labelOf(match, seat[0]) ?? "Free seat";
  if (mine.includes(seat) && sidesOf(mine).length === 1) return "You";
  const [label, taken] = [labelOf(match, seat[0]), takenName(match, seat)];
  // Whoever creates a match writes its labels, so a rated one goes by the players' own names.
  const trustsLabel = !match.rated || match.labels.tournament;
  return (trustsLabel ? (label ?? taken) : (taken ?? label)) ?? SIDE_NAMES[seat[0]];
}

/**
 * Someone who holds both sides may be sharing a device, so their name stands for neither.
 * @type {(match: Match, seat: string) => string | undefined}
 */
function takenName({ seats, holders }, seat) {
  const theirs = seats.filter((each) => holders[each] === holders[seat]);
  return sidesOf(theirs).length === 1 ? nameOf(holders[seat]) : undefined;
}

/** @type {(match: Match, side: string, mine: string[]) => string} */
export function sideName(match, side, mine) {
  const seats = match.seats.filter((seat) => seat[0] === side);
  const names = new Set(seats.map((seat) => seatName(match, seat, mine)));
  return [...names].join(" & ") || (labelOf(match, side) ?? SIDE_NAMES[side]);
}

/** @param {Pick<Match, "game" | "settings" | "situation" | "rated">} match */
export function gameText({ game, settings, situation, rated }) {
  if (situation.title) return situation.title;
  const kind = [settings.level, settings.format].filter(Boolean).join(" ");
  return `${titleOf(game)}${kind && `, ${kind}`} to ${settings.points}${rated ? ", rated" : ""}`;
}
