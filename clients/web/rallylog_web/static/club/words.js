// What an event's terms, entrants and games are called.

import { gameText } from "../match/names.js";
import { html } from "../shared/dom.js";
import { counted } from "../parts/words.js";
import { links } from "../routes.js";

/** @import { PairedGame, TournamentTerms } from "../connection/messages.js" */
/** @import { FollowedEvent } from "./following.js" */

export const LONGEST_NAME = 80;

/** @type {Record<string, string>} */
export const FORMATS = { swiss: "Swiss", "round-robin": "Round robin", knockout: "Knockout" };

/** @type {Record<string, string>} */
const ENDINGS = {
  ENDING_RESIGNATION: "resignation",
  ENDING_TIMEOUT: "on time",
  ENDING_RULING: "ruled",
};

/** @param {{ settings: Record<string, string> }} terms */
export const isDoubles = ({ settings }) => settings.format === "doubles";

/** @param {TournamentTerms} terms */
export function termsText({ game, settings, format, games, bank, increment, clock, rated }) {
  const parts = [
    FORMATS[format],
    gameText({ game, settings, situation: {}, rated }),
    games > 1 && `${games} games a pairing`,
    bank ? `${Number((bank / 60).toFixed(2))}+${increment}` : `${clock} seconds a tap`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {{ plannedRounds: number, minutes: number }} planned */
export function lengthText({ plannedRounds, minutes }) {
  const rounded = minutes < 60 ? minutes : 5 * Math.round(minutes / 5);
  const [hours, rest] = [Math.floor(rounded / 60), rounded % 60];
  const parts = [hours && counted(hours, "hour"), (rest || !hours) && counted(rest, "minute")];
  return `${counted(plannedRounds, "round")}, about ${parts.filter(Boolean).join(" ")}`;
}

/**
 * A game has a score to show once it has a point, unless something else decided it.
 * @param {PairedGame} game
 */
export function scoreText({ score, result, paused }) {
  const points = score?.south || score?.north ? `${score.south}–${score.north}` : "";
  if (!result) return [paused ? "paused" : "playing", points].filter(Boolean).join(" ");
  if (!result.winner) return "void";
  return ENDINGS[result.by] ?? points;
}

/** @type {(event: FollowedEvent, game: PairedGame) => string} */
export const gameTitle = (event, { south, north }) =>
  `${event.entrant(south).name} v ${event.entrant(north).name}`;

/**
 * An entrant's name leads to the page of their first person or their level, if they have one yet.
 * @type {(event: FollowedEvent, number: number) => HTMLElement}
 */
export function nameLink(event, number) {
  const { name, players, bot } = event.entrant(number);
  const player = bot || players.find(Boolean);
  const attributes = { class: "entrant-name", title: name, dir: "auto" };
  if (!player) return html("span", attributes, name);
  return html("a", { ...attributes, href: links.player(player), "data-key": player }, name);
}
