// The matches on the menu: mine, those with an open seat, and those being played.

import { server } from "../server.js";
import { matchOf } from "../match/frames.js";
import { gameText, seatTitle, sideName } from "../match/names.js";
import { joinMatch } from "../match/starting.js";
import { html } from "../shared/dom.js";
import { icon, mainButton } from "../parts/controls.js";
import { toastError } from "../parts/messages.js";
import { patch } from "../parts/patching.js";
import { learnNamesIn } from "../players/known.js";
import { go, links } from "../routes.js";

/** @import { Calls } from "../connection/messages.js" */
/** @import { Match } from "../match/frames.js" */

const PAGE_SIZE = 20;
const MOST_PAGES = 5;
const MOST_SHOWN = 6;
const SCORES_EVERY_MS = 20_000; // Taps are not in the feed, so a score is only had by asking.
const LEAST_PAUSE_MS = 1000;

/**
 * Guided rallies and Situations are matches too, but nobody looks for them here.
 * @param {Calls["ListMatches"]["request"]} filter
 */
async function find(filter) {
  /** @type {Match[]} */
  const found = [];
  let pageToken = "";
  for (let page = 0; page < MOST_PAGES && found.length < MOST_SHOWN; page++) {
    const listed = await server.call("ListMatches", { ...filter, pageSize: PAGE_SIZE, pageToken });
    const readable = listed.matches.filter(({ pruned }) => !pruned).map(matchOf);
    found.push(...readable.filter(({ labels, situation }) => !labels.lesson && !situation.title));
    pageToken = listed.nextPageToken;
    if (!pageToken) break;
  }
  return found;
}

async function lists() {
  const me = await server.player();
  const [waiting, playing, over, open, live] = await Promise.all([
    find({ holder: me, status: "STATUS_WAITING" }),
    find({ holder: me, status: "STATUS_PLAYING" }),
    find({ holder: me, status: "STATUS_OVER" }),
    find({ open: true }),
    find({ status: "STATUS_PLAYING" }),
  ]);
  await learnNamesIn(...waiting, ...playing, ...over, ...open, ...live);
  /** @param {Match} match */
  const isOthers = (match) => !Object.values(match.holders).includes(me);
  /** @type {(matches: Match[], action: string) => HTMLElement[]} */
  const rows = (matches, action) => matches.map((match) => row(match, me, action));
  const mine = [...playing, ...waiting];
  const joinable = open.filter((match) => isOthers(match) && !match.labels["rematch-of"]);
  return [
    mine.length > 0 && list("My games", rows(mine, "Resume"), ""),
    list("Open seats", joinable.map(openRow), "None now. A seat for Anyone is listed here."),
    list("Live games", rows(live.filter(isOthers), "Watch"), "Nobody else is playing now."),
    over.length > 0 && list("Finished", rows(over, "Replay"), ""),
  ];
}

/** @param {AbortSignal} signal */
export function matchLists(signal) {
  const element = html("div", { class: "lists" });
  let isStale = false;
  let isRefreshing = false;

  // On a busy server changes come all the time, so several share one refresh.
  async function refresh() {
    isStale = true;
    if (isRefreshing) return;
    isRefreshing = true;
    while (isStale && !signal.aborted && !document.hidden) {
      isStale = false;
      await lists().then((panels) => patch(element, panels), toastError);
      await new Promise((resolve) => setTimeout(resolve, LEAST_PAUSE_MS));
    }
    isRefreshing = false;
  }

  async function follow() {
    const { cursor } = await server.call("ListMatches", { pageSize: 1 });
    if (signal.aborted) return;
    const stop = server.stream("Feed", { after: cursor, follow: true }, refresh);
    const timer = setInterval(refresh, SCORES_EVERY_MS);
    document.addEventListener("visibilitychange", refresh, { signal });
    signal.addEventListener("abort", () => {
      stop();
      clearInterval(timer);
    });
  }

  follow().catch(toastError);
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
    rest.length > 0 &&
      html("details", {}, html("summary", {}, `${rest.length} more`), html("ul", {}, rest)),
  );
}

/** @type {(match: Match, me: string) => HTMLElement} */
export function description(match, me) {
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
  const attributes = { class: "button quiet", title: "Analyse", "aria-label": "Analyse" };
  const analysis = html("a", { href: links.analysis(match.id), ...attributes }, icon("chart"));
  return html("li", { class: "listed" }, link, match.result && analysis);
}

/** @param {Match} match */
function openRow(match) {
  const [seat] = match.openSeats;
  const join = () =>
    joinMatch(match.id, "", seat).then(() => go(links.match(match.id)), toastError);
  const attributes = { class: "match", "data-match": match.id };
  return html(
    "li",
    attributes,
    description(match, ""),
    mainButton(`Play as ${seatTitle(seat)}`, join),
  );
}
