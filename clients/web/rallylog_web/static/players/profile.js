// A player's page.

import { games } from "../games.js";
import { server } from "../server.js";
import { given } from "../match/frames.js";
import { page } from "../pages/frame.js";
import { html } from "../shared/dom.js";
import { button, mainButton } from "../parts/controls.js";
import { links } from "../routes.js";
import { counted } from "../parts/words.js";
import { chart } from "./chart.js";
import { gamesPanel } from "./games.js";
import { insightsPanel } from "./insights.js";
import { noteName } from "./known.js";
import { showNaming } from "./naming.js";
import { dayText, ladderTitle, ratingFigure, shortId, signed } from "./words.js";

/** @import { Rating } from "../connection/messages.js" */

/**
 * @param {string} who a player's id or name. Empty: this browser's player.
 * @param {AbortSignal} signal
 */
export async function openProfile(who, signal) {
  const [answer, me, { guides }] = await Promise.all([
    server.call("GetPlayer", { player: who }),
    server.player(),
    games(),
  ]);
  const profile = given(answer.profile);
  const { player, name, ratings } = profile;
  const [isMe, isBot] = [player === me, player.startsWith("bot:")];
  const title = name || (isMe ? "You" : ratings[0]?.label || shortId(player));
  noteName(player, name);
  // After a change, an address with the old name would lead nowhere.
  if (isMe) history.replaceState(null, "", links.player(player));
  const rename = () => showNaming(name);
  const header = html(
    "section",
    { class: "panel own-card" },
    html("h1", {}, html("bdi", {}, title)),
    isMe && (name ? button("Change name", rename) : mainButton("Take a name", rename)),
    !isMe && !name && html("span", { class: "badge" }, "Guest"),
  );
  const unrated = html(
    "section",
    { class: "panel stack" },
    html("h2", {}, "Rating"),
    html("p", { class: "faint" }, "No rated game yet. A rated tournament or game gives one."),
  );
  const element = page(
    html(
      "div",
      { class: `players ${isBot ? "narrow" : "profile"}` },
      html("div", { class: "stack" }, header, ratings.length ? ratings.map(ratingPanel) : unrated),
      !isBot && insightsPanel(player, guides, signal),
      !isBot && (await gamesPanel(profile, me)),
    ),
  );
  const start = () => {
    document.title = `${title} · rallylog`;
  };
  return { element, start };
}

/** @param {Rating} rating */
function ratingPanel(rating) {
  const { game, mode, rank, games, wins, provisional, history } = rating;
  const title = ladderTitle(rating);
  const before = history[0].rating - history[0].change;
  const points = history.map(({ rating, uncertainty, ended, won, change }) => ({
    value: rating,
    spread: uncertainty,
    words: `${dayText(ended)}: ${won ? "won" : "lost"}, ${signed(change)} to ${Math.round(rating)}`,
  }));
  points.unshift({ value: before, spread: points[0].spread, words: `From ${Math.round(before)}` });
  const facts = [`${wins} won of ${counted(games, "game")}`, provisional && "provisional"];
  return html(
    "section",
    { class: "panel stack", "aria-label": title },
    html("div", { class: "spread" }, html("h2", {}, title), ratingFigure(rating)),
    html(
      "p",
      { class: "faint" },
      html("a", { href: links.ladder(game, mode) }, `Rank ${rank}`),
      facts.filter(Boolean).map((fact) => ` · ${fact}`),
    ),
    chart(`Rating in ${title}, game by game`, points, { step: 100, text: String }),
  );
}
