// The top of the table: the way back, the score as it is called, Undo and the hint.

import { html } from "../shared/dom.js";
import { icon, iconButton } from "../parts/controls.js";
import { links } from "../routes.js";
import { arbiterButton } from "./arbiter.js";
import { gameText, otherSide } from "./names.js";
import { showMenu } from "./sheets.js";
import { mayUndo, undo } from "./undoing.js";

/** @import { MatchScreen } from "./screen.js" */

/** @param {MatchScreen} screen */
export function bar(screen) {
  const { line, shown, hint, lesson, bottom } = screen;
  // Between two rallies of a match in play, the players want to hear the next one's call.
  const isBetween = shown.rally && shown.step === line.now.step;
  const called = isBetween ? shown.scene.next_call : shown.scene.call;
  const call = called || `${shown.score[bottom]}-${shown.score[otherSide(bottom)]}`;
  const isPlayer = line.now.seats.length > 0;
  const about = lesson.isOn ? "A guided rally" : gameText(line.match);
  const organising = screen.eventGame.organiserButton();
  const { address } = screen.eventGame;
  const back = { href: address || links.menu(), "aria-label": address ? "The tournament" : "Home" };
  return [
    html("a", { class: "button quiet", ...back }, icon("back")),
    html(
      "h1",
      {},
      html("b", { class: "call" }, call),
      " ",
      html("span", { class: "faint" }, shown.scene.conditions || about),
    ),
    html(
      "div",
      { class: "tools" },
      organising,
      !isPlayer &&
        !organising &&
        (arbiterButton(screen) ??
          html("span", { class: "badge" }, line.now.result ? "Finished" : "Watching")),
      isPlayer &&
        line.match.allowsUndo &&
        !lesson.isOn &&
        iconButton("undo", "Undo", () => undo(screen), {
          isWorded: true,
          disabled: !mayUndo(screen),
        }),
      screen.situation.adviceButton(),
      hint.isOffered && iconButton("hint", "Hint", () => hint.ask(), { disabled: !screen.prompt }),
      iconButton("more", "More", () => showMenu(screen)),
    ),
  ];
}
