// The page of all events.

import { server } from "../server.js";
import { given } from "../match/frames.js";
import { page } from "../pages/frame.js";
import { html } from "../shared/dom.js";
import { button, mainButton } from "../parts/controls.js";
import { toastError } from "../parts/messages.js";
import { patch } from "../parts/patching.js";
import { timeText } from "../parts/words.js";
import { go, links } from "../routes.js";
import { termsText } from "./words.js";

/** @import { Tournament } from "../connection/messages.js" */

const REFRESH_MS = 10_000;
const ABOUT = "The server pairs each round, takes everyone to their game and keeps the standings.";
const GROUPS = {
  TOURNAMENT_STATUS_SIGNING_UP: "About to start",
  TOURNAMENT_STATUS_RUNNING: "Being played",
  TOURNAMENT_STATUS_OVER: "Over",
};

/** @param {number} pages */
async function newest(pages) {
  /** @type {Tournament[]} */
  const events = [];
  let pageToken = "";
  for (let read = 0; read < pages && (pageToken || !read); read++) {
    const listed = await server.call("ListTournaments", { pageToken });
    events.push(...listed.tournaments);
    pageToken = listed.nextPageToken;
  }
  return { events, hasMore: Boolean(pageToken) };
}

/** @param {AbortSignal} signal */
export async function openEvents(signal) {
  const player = await server.player();
  const groups = html("div", { class: "lists" });
  let pages = 1;

  async function refresh() {
    const [{ events, hasMore }, own] = await Promise.all([
      newest(pages),
      server.call("ListTournaments", { player }),
    ]);
    const mine = new Set(own.tournaments.map(({ tournamentId }) => tournamentId));
    const panels = Object.entries(GROUPS).map(([status, title]) => {
      const rows = events.filter((each) => each.status === status).map((each) => row(each, mine));
      const parts = [html("h2", {}, title), html("ul", {}, rows)];
      return rows.length > 0 && html("section", { class: "panel", "aria-label": title }, parts);
    });
    const showOlder = () => {
      pages += 1;
      refresh().catch(toastError);
    };
    const none = !events.length && html("p", { class: "panel" }, "This server has had no tournament yet.");
    patch(groups, panels, none, hasMore && button("Older tournaments", showOlder));
  }

  await refresh();
  const top = html(
    "section",
    { class: "panel events-top" },
    html("h1", {}, "Tournaments"),
    mainButton("New tournament", () => go(links.newEvent())),
    html("p", { class: "faint" }, ABOUT),
  );
  function start() {
    document.title = "Tournaments · rallylog";
    const isWorthAsking = () => !document.hidden && server.status === "online";
    const timer = setInterval(() => isWorthAsking() && refresh().catch(toastError), REFRESH_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }
  return { element: page(top, groups), start };
}

/** @type {(event: Tournament, mine: Set<string>) => HTMLElement} */
function row({ tournamentId, name, terms, words, created }, mine) {
  const about = html(
    "span",
    { class: "match-words" },
    html("b", {}, html("bdi", {}, name)),
    html("small", { class: "faint" }, termsText(given(terms))),
    html("small", { class: "faint" }, `${timeText(created)} · ${words}`),
  );
  const badge = mine.has(tournamentId) && html("span", { class: "badge" }, "Yours");
  const link = { class: "match", href: links.event(tournamentId), "data-key": tournamentId };
  return html("li", { class: "listed-event" }, html("a", link, about, badge));
}
