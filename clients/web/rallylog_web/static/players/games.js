// A player's games, the newest first.

import { server } from "../server.js";
import { matchOf } from "../match/frames.js";
import { sidesOf } from "../match/names.js";
import { description } from "../menu/lists.js";
import { html } from "../shared/dom.js";
import { button } from "../parts/controls.js";
import { toastError } from "../parts/messages.js";
import { links } from "../routes.js";
import { learnNamesIn } from "./known.js";
import { signed } from "./words.js";

/** @import { Profile } from "../connection/messages.js" */
/** @import { Match } from "../match/frames.js" */

const PAGE_SIZE = 10;

/** @type {(profile: Profile, me: string) => Promise<HTMLElement>} */
export async function gamesPanel({ player, ratings }, me) {
  const history = ratings.flatMap((rating) => rating.history);
  const changes = new Map(history.map(({ matchId, change }) => [matchId, change]));
  const list = html("ul");
  const none = html("p", { class: "faint" }, "None yet.");
  let pageToken = "";

  async function addPage() {
    more.disabled = true;
    try {
      const request = { holder: player, pageSize: PAGE_SIZE, pageToken };
      const { matches, nextPageToken } = await server.call("ListMatches", request);
      const pruned = matches.filter((each) => each.pruned).map((each) => each.created?.matchId);
      const games = matches
        .map(matchOf)
        .filter((one) => !one.labels.lesson && !one.situation.title);
      await learnNamesIn(...games);
      for (const match of games) {
        const words = [description(match, me), outcome(match, player, changes.get(match.id))];
        const href = !pruned.includes(match.id) && links.match(match.id);
        list.append(html("li", {}, html(href ? "a" : "div", { class: "match", href }, words)));
      }
      pageToken = nextPageToken;
      more.hidden = !pageToken;
      none.hidden = list.childElementCount > 0 || Boolean(pageToken);
    } finally {
      more.disabled = false;
    }
  }

  const more = button("Older games", () => addPage().catch(toastError));
  await addPage();
  const attributes = { class: "panel lists player-games", "aria-label": "Games" };
  return html("section", attributes, html("h2", {}, "Games"), list, none, more);
}

/** @type {(match: Match, player: string, change?: number) => HTMLElement} */
function outcome({ seats, holders, result, score }, player, change) {
  const sides = sidesOf(seats.filter((seat) => holders[seat] === player));
  let word = result ? "Over" : "In play";
  if (result && !result.winner) word = "Void";
  else if (result && sides.length === 1) word = result.winner === sides[0] ? "Won" : "Lost";
  return html(
    "span",
    { class: "outcome" },
    html("span", { class: "match-score" }, `${score.S}–${score.N}`),
    html(
      "small",
      { class: { Won: "won", Lost: "problem" }[word] ?? "faint" },
      change === undefined ? word : `${word} ${signed(change)}`,
    ),
  );
}
