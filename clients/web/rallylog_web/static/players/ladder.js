// The page of the ladders.

import { server } from "../server.js";
import { given } from "../match/frames.js";
import { page } from "../pages/frame.js";
import { html } from "../shared/dom.js";
import { button, mainButton } from "../parts/controls.js";
import { toastError } from "../parts/messages.js";
import { links } from "../routes.js";
import { counted } from "../parts/words.js";
import { showNaming } from "./naming.js";
import { ladderTitle, ratingFigure, shortId } from "./words.js";

/** @import { GetLadderResponse, Ladder, Profile, Rating } from "../connection/messages.js" */

const ABOUT_FIGURES =
  "A rating with ? is provisional: it has fewer than 10 games, and comes after the others. " +
  "The ± is one standard deviation. A guest has taken no name.";
const HOW_TO_GET_ON =
  "To get on the ladder, play in a rated event, or invite a friend and choose Rated on the menu.";

/** @type {(game: string, mode: string) => Promise<{ element: HTMLElement }>} */
export async function openLadder(game, mode) {
  const asked = server.call("GetLadder", { game, mode });
  const [shown, { ladders }, { profile }] = await Promise.all([
    asked,
    game ? server.call("GetLadder", {}) : asked,
    server.call("GetPlayer", {}),
  ]);
  const me = given(profile);
  const panel = html(
    "section",
    { class: "panel stack" },
    html("h1", {}, "Ladder"),
    ladders.length > 0 && picker(ladders, shown.ladder),
    shown.ladder ? ranking(shown, me.player) : html("p", {}, "No rated game has ended here yet."),
    html("p", { class: "faint" }, shown.ladder ? ABOUT_FIGURES : HOW_TO_GET_ON),
  );
  return { element: page(html("div", { class: "players narrow" }, ownCard(me), panel)) };
}

/** @param {Profile} me */
function ownCard({ player, name }) {
  const words = name
    ? html("p", {}, "You are ", html("b", {}, html("bdi", {}, name)), ".")
    : html("p", {}, "You have no name yet.");
  return html(
    "section",
    { class: "panel own-card", "aria-label": "You" },
    words,
    !name && mainButton("Take a name", () => showNaming("")),
    html("a", { class: "button", href: links.player(player) }, "My page"),
  );
}

/** @type {(ladders: Ladder[], shown?: Ladder) => HTMLElement} */
function picker(ladders, shown) {
  const choices = ladders.map((ladder) => {
    const isShown = ladder.game === shown?.game && ladder.mode === shown.mode;
    const href = links.ladder(ladder.game, ladder.mode);
    return html("a", { href, "aria-current": isShown && "true" }, ladderTitle(ladder));
  });
  return html("nav", { class: "pills", "aria-label": "Ladders" }, choices);
}

/** @type {(first: GetLadderResponse, me: string) => HTMLElement[]} */
function ranking(first, me) {
  const { game, mode, players, games } = given(first.ladder);
  const rows = html("tbody");
  /** @param {Rating[]} ratings */
  const add = (ratings) => {
    rows.append(...ratings.map((rating) => row(rating, me)));
    more.hidden = !ratings.length || rows.childElementCount >= players;
  };
  const more = button("Show more", async () => {
    more.disabled = true;
    await server
      .call("GetLadder", { game, mode, after: rows.childElementCount })
      .then(({ ratings }) => add(ratings), toastError);
    more.disabled = false;
  });
  add(first.ratings);
  const headings = [html("span", { class: "offstage" }, "Rank"), "Player", "Rating", "Won"];
  const table = html(
    "table",
    { class: "ranking" },
    html("caption", { class: "faint" }, `${counted(players, "player")}, ${counted(games, "game")}`),
    html(
      "thead",
      {},
      html(
        "tr",
        {},
        headings.map((text) => html("th", { scope: "col" }, text)),
      ),
    ),
    rows,
  );
  return [table, more];
}

/** @type {(rating: Rating, me: string) => HTMLElement} */
function row(rating, me) {
  const { player, name, label, rank, wins, games } = rating;
  const link = html(
    "a",
    { href: links.player(player) },
    html("bdi", {}, name || label || shortId(player)),
    !name && html("small", { class: "faint" }, " guest"),
  );
  return html(
    "tr",
    { class: player === me && "mine" },
    html("td", { class: "faint" }, String(rank)),
    html("th", { scope: "row" }, link),
    html("td", {}, ratingFigure(rating)),
    html("td", {}, String(wins), html("small", { class: "faint" }, `/${games}`)),
  );
}
