// An event in large type, to be read across a room. Nobody scrolls it, so long lists turn their pages.

import { html } from "../shared/dom.js";
import { icon } from "../parts/controls.js";
import { linkCard } from "../parts/links.js";
import { patch } from "../parts/patching.js";
import { links } from "../routes.js";
import { LiveBoards } from "./boards.js";
import { FollowedEvent } from "./following.js";
import { bracket, pairingRow } from "./pairings.js";
import { standingsTable } from "./standings.js";
import { termsText } from "./words.js";

const PAGE_MS = 10_000;
const MOST_BOARDS = 4;
const ROWS_A_PAGE = 10;
const ROWS_UNDER_BOARDS = 4;
const NAMES_A_PAGE = 20;
const MOST_IN_A_BRACKET = 8;

/** @type {(id: string, signal: AbortSignal) => Promise<import("../main.js").Screen>} */
export async function openProjector(id, signal) {
  const event = await FollowedEvent.open(id);
  const boards = new LiveBoards(event, MOST_BOARDS, signal);
  const progress = html("p", { role: "status" });
  const left = html("div");
  const pairings = html("ul", { class: "pairings" });
  const code = linkCard(event.terms.byInvite ? "Scan to watch" : "Scan to sign up", links.event(id));
  let turns = 0;

  /** @type {<T>(all: T[], size: number) => T[]} */
  const pageOf = (all, size) => {
    const page = turns % Math.max(Math.ceil(all.length / size), 1);
    // The last page is filled up from the one before, so that nobody stands there alone.
    return all.slice(0, size * (page + 1)).slice(-size);
  };

  function ranking() {
    const { entrants, standings, rounds } = event.now;
    if (!rounds.length) {
      const names = pageOf(entrants, NAMES_A_PAGE).map(({ name, status }) => {
        const isHere = status === "ENTRANT_STATUS_PRESENT";
        return html("li", { class: !isHere && "faint" }, isHere ? "✓ " : "○ ", html("bdi", {}, name));
      });
      return html("ul", { class: "roll" }, names);
    }
    if (event.terms.format !== "knockout") return standingsTable(event, pageOf(standings, ROWS_A_PAGE));
    const tooTall = rounds.filter((round) => 2 * round.pairings.length > MOST_IN_A_BRACKET).length;
    if (tooTall === rounds.length) return standingsTable(event, pageOf(standings, ROWS_A_PAGE));
    return html("div", { class: "bracket" }, bracket(event).slice(tooTall));
  }

  function draw() {
    if (signal.aborted) return;
    boards.draw();
    const onBoards = boards.games;
    const others = (event.currentRound?.pairings ?? [])
      .filter(({ entrants, games }) => entrants.length && !games.some((game) => onBoards.includes(game)))
      .map((pairing) => ({ ...pairing, games: pairing.games.slice(-1) }));
    const shown = pageOf(others, onBoards.length ? ROWS_UNDER_BOARDS : ROWS_A_PAGE);
    document.title = `${event.now.name} · rallylog`;
    code.hidden = event.isStarted;
    patch(progress, event.isStarted ? event.now.words : termsText(event.terms));
    patch(left, ranking());
    patch(pairings, ...shown.map((pairing) => pairingRow(event, pairing)));
  }

  function start() {
    event.onChange(draw);
    draw();
    event.follow(signal);
    const timer = setInterval(() => {
      turns += 1;
      draw();
    }, PAGE_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  const back = { class: "button quiet", href: links.event(id), "aria-label": "Back to the tournament" };
  const title = html("h1", {}, html("bdi", {}, event.now.name));
  const element = html(
    "div",
    { class: "projector" },
    html("header", {}, html("a", back, icon("back")), title, progress),
    left,
    html("div", { class: "projected-games" }, code, boards.element, pairings),
  );
  return { element, start };
}
