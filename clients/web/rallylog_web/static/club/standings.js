// The standings, with each entrant's games and tie-breaks.

import { html } from "../shared/dom.js";
import { links } from "../routes.js";
import { nameLink } from "./words.js";

/** @import { Pairing, Standing } from "../connection/messages.js" */
/** @import { FollowedEvent } from "./following.js" */

const MOST_MARKS = 12;
const BY_SEED = "level with a neighbour on every tie-break, so the seed decides";

/** @type {Record<string, string[]>} Each tie-break's short name and its title. */
const TIE_BREAKS = {
  buchholz: ["Bu", "Buchholz"],
  sonneborn_berger: ["SB", "Sonneborn-Berger"],
  head_to_head: ["HH", "Head to head"],
  difference: ["+/−", "Difference"],
  rounds_passed: ["Rd", "Rounds passed"],
};

/** @param {string} name */
const shortName = (name) => TIE_BREAKS[name]?.[0] ?? name;

/** @param {string} name */
const titleOfTieBreak = (name) => TIE_BREAKS[name]?.[1] ?? name;

/** @param {number} figure */
const figureText = (figure) => String(Number(figure.toFixed(2))).replace("-", "−");

/**
 * Before any result, all are level and that is not worth a word.
 * @type {(event: FollowedEvent, row: Standing) => boolean}
 */
const isBySeed = (event, row) => row.bySeed && event.now.standings.some(({ games }) => games > 0);

/** @type {(event: FollowedEvent, rows?: Standing[]) => HTMLElement} */
export function standingsTable(event, rows = event.now.standings) {
  const tieBreaks = event.now.tieBreaks.map(({ name }) =>
    html("th", { scope: "col" }, html("abbr", { title: titleOfTieBreak(name) }, shortName(name))),
  );
  const head = html(
    "tr",
    {},
    html("th", { scope: "col", class: "rank", "aria-label": "Rank" }, "#"),
    html("th", { scope: "col", class: "who" }, "Name"),
    html("th", { scope: "col" }, html("abbr", { title: "Points" }, "Pts")),
    tieBreaks,
  );
  const pairings = pairingsByEntrant(event);
  const body = rows.map((row) => standingRow(event, row, pairings.get(row.entrant) ?? []));
  return html("table", { class: "standings" }, html("thead", {}, head), html("tbody", {}, body));
}

/** @param {FollowedEvent} event */
export function standingsKey(event) {
  const meanings = event.now.tieBreaks.map(({ name, meaning }) => [
    shortName(name),
    `${titleOfTieBreak(name)}: ${meaning}`,
  ]);
  if (event.now.standings.some((row) => isBySeed(event, row))) meanings.push(["by seed", BY_SEED]);
  const terms = meanings.flatMap(([term, meaning]) => [html("dt", {}, term), html("dd", {}, meaning)]);
  return html("dl", { class: "terms standings-key faint" }, terms);
}

/** @param {FollowedEvent} event */
function pairingsByEntrant(event) {
  /** @type {Map<number, Pairing[]>} */
  const found = new Map(event.now.entrants.map(({ number }) => [number, []]));
  for (const pairing of event.now.rounds.flatMap(({ pairings }) => pairings)) {
    for (const number of pairing.entrants) found.get(number)?.push(pairing);
  }
  return found;
}

/** @type {(event: FollowedEvent, row: Standing, pairings: Pairing[]) => HTMLElement} */
function standingRow(event, row, pairings) {
  const marks = pairings.flatMap((pairing) => marksOf(event, row.entrant, pairing));
  const who = html(
    "div",
    {},
    nameLink(event, row.entrant),
    isBySeed(event, row) && html("span", { class: "badge", title: BY_SEED }, "by seed"),
    row.withdrawn && html("span", { class: "badge" }, "withdrawn"),
    html("span", { class: "game-marks" }, marks.slice(-MOST_MARKS)),
  );
  return html(
    "tr",
    { class: row.entrant === event.you.entrant && "is-you" },
    html("td", { class: "rank" }, String(row.rank)),
    html("th", { scope: "row", class: "who" }, who),
    html("td", { class: "earned" }, figureText(row.points)),
    row.tieBreaks.map((figure) => html("td", { class: "faint" }, figureText(figure))),
  );
}

/** @type {(event: FollowedEvent, number: number, pairing: Pairing) => HTMLElement[]} */
function marksOf(event, number, { entrants, games }) {
  const other = entrants.find((each) => each !== number);
  if (!other) return [html("span", { class: "game-mark" }, "bye")];
  return games
    .filter(({ counts }) => counts)
    .map(({ matchId, result, winner }) => {
      let [sign, kind, deed] = ["0", "lost", "Lost to"];
      if (!result) [sign, kind, deed] = ["●", "live", "Playing"];
      else if (!winner) [sign, kind, deed] = ["–", "void", "No result against"];
      else if (winner === number) [sign, kind, deed] = ["1", "won", "Beat"];
      const title = `${deed} ${event.entrant(other).name}`;
      const label = `${sign}: ${title}`;
      const link = { href: links.match(matchId), "data-key": `${number} ${matchId}` };
      return html("a", { class: `game-mark is-${kind}`, title, "aria-label": label, ...link }, sign);
    });
}
