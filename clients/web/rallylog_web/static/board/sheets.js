// The board's menu, and the small sheets that it leads to.

import { server } from "../server.js";
import { html } from "../shared/dom.js";
import { button, mainButton, textRow } from "../parts/controls.js";
import { download } from "../parts/files.js";
import { linkCard } from "../parts/links.js";
import { toastError } from "../parts/messages.js";
import { closeSheet, openSheet } from "../parts/sheet.js";
import { showRules } from "../pages/rules.js";
import { showKeys } from "./keys.js";
import { showPlayOn } from "./playing-on.js";
import { showSideBySide } from "./side-by-side.js";

/** @import { Board } from "./screen.js" */

/** @param {Board} board */
export function showMenu(board) {
  const { keeper, position, retrying, editing } = board;
  /** @type {(label: string, action: () => unknown) => HTMLElement} */
  const item = (label, action) =>
    button(label, () => {
      closeSheet();
      Promise.resolve(action()).catch(toastError);
    });
  const mayGoOn = !keeper.hasSecrets && Boolean(position.frame.next);
  openSheet(
    keeper.title,
    html(
      "div",
      { class: "menu-items" },
      !keeper.hasSecrets && item("Retry my mistakes", () => retrying.begin()),
      mayGoOn && item("Play on from here", () => showPlayOn(board)),
      !retrying.isOn && item("Two lines side by side", () => showSideBySide(board)),
      keeper.mayEdit && item("Write a note", () => editing.writeNote()),
      (keeper.actions ?? []).map(({ label, run }) => item(label, () => run(board))),
      keeper.hasCards && item("Save as a Situation card", () => showCardForm(board)),
      item("Turn the table round", () => board.turnRound()),
      item("Rules", () => showRules(board.guide)),
      item("Keys", showKeys),
    ),
  );
}

/** @param {Board} board */
export function share(board) {
  if (board.keeper.share) board.keeper.share(board);
  else showLink(board.address.link);
}

/** @param {string} address */
export function showLink(address) {
  const about =
    "The link has the steps to this place, but not your notes or your other variations.";
  openSheet("Share", linkCard("This place", address), html("p", { class: "row-about" }, about));
}

/** @param {Board} board */
function showCardForm(board) {
  const card = { title: "", advice: "" };
  const place = board.positions.placeOf(board.node);
  const problem = html("p", { class: "problem", role: "alert" });
  async function save() {
    const made = await server.call("MakeCard", { place, ...card });
    const words = card.title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["situation", made.step];
    const name = `${words.join("-")}.toml`;
    download(name, made.card);
    openSheet(
      "The card is saved",
      made.whyEarlier && html("p", {}, made.whyEarlier),
      html("p", {}, "To play it in a terminal, go to its folder and type:"),
      html("code", { class: "command" }, `rallylog new ${board.keeper.game} --situation ${name}`),
    );
  }
  openSheet(
    "Save as a Situation card",
    textRow({ label: "Title", value: "", onChange: (title) => Object.assign(card, { title }) }),
    textRow({ label: "Advice", value: "", onChange: (advice) => Object.assign(card, { advice }) }),
    problem,
    mainButton("Save the card", () =>
      save().catch((error) => problem.replaceChildren(error.message)),
    ),
  );
}
