// The matches on the menu: mine, those with an open seat, and those being played.

import { server } from "../server.js";
import { matchOf } from "../match/frames.js";
import { gameText, seatTitle, sideName } from "../match/names.js";
import { joinMatch } from "../match/starting.js";
import { html } from "../shared/dom.js";
import { mainButton } from "../parts/controls.js";
import { toastError } from "../parts/messages.js";
import { patch } from "../parts/patching.js";
import { go, links } from "../routes.js";

/** @import { Match } from "../match/frames.js" */

const ASKED_FOR = 30;
const MOST_SHOWN = 6;
const REFRESH_MS = 4000; // Taps are not in the feed, so a score is only had by asking.

/** @type {(filter: object) => Promise<Match[]>} */
async function find(filter) {
  const { matches } = await server.call("ListMatches", { ...filter, pageSize: ASKED_FOR });
  const readable = matches.filter((summary) => !summary.pruned);
  return readable.map(matchOf).filter((match) => !match.labels.lesson);
}

/** @param {AbortSignal} signal */
export function matchLists(signal) {
  const element = html("div", { class: "lists" });

  async function refresh() {
    const me = await server.player();
    const [mine, open, live] = await Promise.all([
      find({ holder: me }),
      find({ open: true }),
      find({ status: "STATUS_PLAYING" }),
    ]);
    /** @param {Match} match */
    const isOthers = (match) => !Object.values(match.holders).includes(me) && !match.situation.title;
    const games = mine.filter((match) => !match.situation.title);
    const joinable = open.filter((match) => isOthers(match) && !match.labels["rematch-of"]);
    const [going, over] = [games.filter((each) => !each.result), games.filter((each) => each.result)];
    patch(
      element,
      going.length > 0 && list("My games", going.map((match) => row(match, me, "Resume")), ""),
      list("Open seats", joinable.map(openRow), "Nobody is waiting. Give a seat to Anyone, and it is listed here."),
      list("Live games", live.filter(isOthers).map((match) => row(match, me, "Watch")), "Nobody else is playing now."),
      over.length > 0 && list("Finished", over.map((match) => row(match, me, "Replay")), ""),
    );
  }

  async function keepFresh() {
    if (signal.aborted) return;
    if (!document.hidden) await refresh().catch(toastError);
    setTimeout(keepFresh, REFRESH_MS);
  }

  keepFresh();
  return element;
}

/** @type {(title: string, rows: HTMLElement[], ifNone: string) => HTMLElement} */
function list(title, rows, ifNone) {
  const rest = rows.slice(MOST_SHOWN);
  return html(
    "section",
    { class: "panel", "aria-label": title },
    html("h2", {}, title),
    rows.length ? html("ul", {}, rows.slice(0, MOST_SHOWN)) : html("p", { class: "faint" }, ifNone),
    rest.length > 0 && html("details", {}, html("summary", {}, `${rest.length} more`), html("ul", {}, rest)),
  );
}

/** @type {(match: Match, me: string) => HTMLElement} */
function description(match, me) {
  const mine = match.seats.filter((seat) => match.holders[seat] === me && !match.bots[seat]);
  const [south, north] = ["S", "N"].map((side) => html("bdi", {}, sideName(match, side, mine)));
  return html(
    "span",
    { class: "match-words" },
    html("b", {}, south, html("span", { class: "faint" }, " v "), north),
    html("small", { class: "faint" }, gameText(match)),
  );
}

/** @type {(match: Match, me: string, action: string) => HTMLElement} */
function row(match, me, action) {
  const link = html(
    "a",
    { class: "match", href: links.match(match.id), "data-key": match.id },
    description(match, me),
    html("span", { class: "match-score" }, `${match.score.S}–${match.score.N}`),
    html("span", { class: "match-action" }, action),
  );
  return html("li", {}, link);
}

/** @param {Match} match */
function openRow(match) {
  const [seat] = match.openSeats;
  const join = () => joinMatch(match.id, "", seat).then(() => go(links.match(match.id)), toastError);
  const attributes = { class: "match", "data-match": match.id };
  return html("li", attributes, description(match, ""), mainButton(`Play as ${seatTitle(seat)}`, join));
}
