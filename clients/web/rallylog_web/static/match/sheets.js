// The sheets of a table: every seat's cards, and the things that a match's menu offers.

import { colorWord, html, sideChip } from "../shared/dom.js";
import { pile } from "../shared/piles.js";
import { button, mainButton } from "../parts/controls.js";
import { linkCard } from "../parts/links.js";
import { closeSheet, openSheet } from "../parts/sheet.js";
import { showRules } from "../pages/rules.js";
import { showDeviceLink, showSettings } from "../pages/settings.js";
import { nameOf } from "../players/known.js";
import { go, links } from "../routes.js";
import { askForASeat, mayAskForASeat } from "./arbiter.js";
import { GIVEN_SECONDS } from "./clock.js";
import { gameText } from "./names.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Guide } from "../connection/messages.js" */
/** @import { Table } from "../table/table.js" */
/** @import { MatchScreen } from "./screen.js" */

/** @type {(table: Table, guide: Guide) => void} */
export function showCards(table, guide) {
  if (!table.state) return;
  const { court } = table.court;
  const { scene, names } = table.state;
  const seats = Object.entries(scene.seats).map(([name, { role, notes, piles }]) =>
    html(
      "section",
      { class: `all-cards paddle-${court.paddles[name[0]]}` },
      html("h3", {}, sideChip(name), " ", html("bdi", {}, names[name])),
      html("p", { class: "faint" }, [role, ...notes].filter(Boolean).join(" · ")),
      Object.values(piles).map(pile),
    ),
  );
  /** @type {(term: Child, meaning: string) => Child[]} */
  const defined = (term, meaning) => [html("dt", {}, term), html("dd", {}, meaning)];
  const terms = guide.terms.flatMap(({ name, meaning }) => defined(name, meaning));
  const colors = Object.entries(court.shot_colors)
    .sort()
    .flatMap(([color, meaning]) => defined(colorWord(color), meaning));
  const sheet = openSheet("The cards", seats, html("dl", { class: "terms" }, terms, colors));
  Object.assign(sheet.dataset, { south: court.paddles.S, north: court.paddles.N });
}

/** @param {MatchScreen} screen */
export function showMenu(screen) {
  const { match, now } = screen.line;
  const isPlaying = now.seats.length > 0 && !now.result && !screen.lesson.isOn;
  /** @type {(label: string, action: () => unknown) => HTMLElement} */
  const item = (label, action) =>
    button(label, () => {
      closeSheet();
      action();
    });
  const watching = () =>
    openSheet("Share with spectators", linkCard("Anyone can watch", links.match(match.id)));
  const named = [...new Set(Object.values(match.holders))].filter(nameOf);
  const analyse = () => go(links.analysis(match.id, { step: screen.shown.step, tried: [] }));
  openSheet(
    gameText(match),
    html(
      "div",
      { class: "menu-items" },
      screen.rematch.isPossible && item("Rematch", () => screen.rematch.play()),
      now.step > 0 && item("Step back", () => screen.stepping.move(-1)),
      now.step > 0 && item("Analyse", analyse),
      item("Rules", () => showRules(screen.guide)),
      named.map((player) => item(`${nameOf(player)}'s page`, () => go(links.player(player)))),
      item("Turn the table round", () => screen.turnRound()),
      item("Share with spectators", watching),
      isPlaying && item("Move to another device", () => showDeviceLink(match.id)),
      screen.clocks.mayGiveTime && item(`Give ${GIVEN_SECONDS} seconds`, () => screen.clocks.giveTime()),
      mayAskForASeat(screen) && item("Take over my seat", () => askForASeat(screen)),
      item("Settings", showSettings),
      isPlaying && item("Resign", () => askToResign(screen)),
    ),
  );
}

/** @param {MatchScreen} screen */
function askToResign(screen) {
  const resign = () => {
    closeSheet();
    screen.command("Resign");
  };
  openSheet(
    "Resign the match?",
    html("p", {}, "The other side wins. This cannot be undone."),
    html("div", { class: "actions" }, button("Play on", closeSheet), mainButton("Resign", resign)),
  );
}
