// A round's pairings as a list, and a knockout's as a bracket.

import { html } from "../shared/dom.js";
import { links } from "../routes.js";
import { gameTitle, nameLink, scoreText } from "./words.js";

/** @import { PairedGame, Pairing } from "../connection/messages.js" */
/** @import { Child } from "../shared/dom.js" */
/** @import { FollowedEvent } from "./following.js" */

const LAST_ROUNDS = ["Final", "Semi-finals", "Quarter-finals"];

/** @type {(event: FollowedEvent, game: PairedGame) => HTMLElement} */
function gameLink(event, game) {
  const { matchId, result } = game;
  const attributes = { class: `game-state ${result ? "" : "is-live"}`, href: links.match(matchId) };
  const label = `${gameTitle(event, game)}: ${scoreText(game)}`;
  return html("a", { ...attributes, "aria-label": label, "data-key": matchId }, scoreText(game));
}

/** @type {(event: FollowedEvent, number: number, winner?: number) => HTMLElement} */
const side = (event, number, winner) =>
  html(
    "span",
    { class: number === winner ? "paired is-winner" : "paired" },
    nameLink(event, number),
    number === winner && html("span", { role: "img", "aria-label": "won" }, "✓"),
  );

/**
 * Gives a line for each game of a pairing, with South on the left.
 * @type {(event: FollowedEvent, pairing: Pairing, tool?: (game: PairedGame) => Child) => HTMLElement}
 */
export function pairingRow(event, { entrants, games }, tool) {
  const lines = games.map((game) => {
    const note = [game.result?.reason, !game.counts && "This one does not count."].filter(Boolean);
    return html(
      "div",
      { class: game.counts ? "paired-game" : "paired-game is-replaced" },
      side(event, game.south, game.winner),
      gameLink(event, game),
      side(event, game.north, game.winner),
      tool?.(game),
      note.length > 0 && html("small", { class: "faint" }, note.join(" · ")),
    );
  });
  const [first, second] = entrants;
  const unplayed = html(
    "div",
    { class: "paired-game" },
    side(event, first),
    html("span", { class: "game-state faint" }, second ? "v" : "bye"),
    second ? side(event, second) : html("span"),
  );
  const isMine = entrants.includes(event.you.entrant);
  return html("li", { class: isMine && "is-you" }, lines.length ? lines : unplayed);
}

/**
 * The rounds that are still to be drawn have empty places.
 * @param {FollowedEvent} event
 */
export function bracket(event) {
  const { rounds, plannedRounds } = event.now;
  const columns = [];
  let places = 0;
  for (let index = 0; index < Math.max(plannedRounds, rounds.length); index++) {
    const drawn = rounds[index]?.pairings;
    places = drawn?.length ?? Math.ceil(places / 2);
    const boxes = Array.from({ length: places }, (_, place) => bracketBox(event, drawn?.[place]));
    const title = LAST_ROUNDS[Math.ceil(Math.log2(places))] ?? `Round ${index + 1}`;
    columns.push(html("div", {}, html("h3", {}, title), html("ol", {}, boxes)));
  }
  return columns;
}

/** @type {(event: FollowedEvent, pairing?: Pairing) => HTMLElement} */
function bracketBox(event, pairing) {
  const { entrants = [], wins = [], games = [] } = pairing ?? {};
  const last = games.at(-1);
  const isDecided = Boolean(last?.result) && wins[0] !== wins[1];
  const leader = isDecided ? entrants[wins[0] > wins[1] ? 0 : 1] : undefined;
  const lines = [0, 1].map((place) => {
    const number = entrants[place];
    if (!number) return html("div", { class: "faint" }, entrants.length ? "bye" : "–");
    const seed = html("small", { class: "faint", title: "Seed" }, String(event.entrant(number).seed));
    const won = games.length > 1 && wins.some(Boolean) && html("b", {}, String(wins[place]));
    return html("div", {}, seed, side(event, number, leader), won);
  });
  const box = { class: entrants.includes(event.you.entrant) ? "box is-you" : "box" };
  return html("li", {}, html("div", box, lines, last && gameLink(event, last)));
}
