// A side's strip: its score, and each seat's name with its cards or dice.

import { html, sideChip } from "../shared/dom.js";
import { die, facesOf, pile } from "../shared/piles.js";
import { isDie } from "./state.js";

/** @import { Pile } from "../shared/scenes.js" */
/** @import { TableState } from "./state.js" */

/** @type {(state: TableState, side: string, onInspect: () => void) => HTMLElement[]} */
export function sideStrip(state, side, onInspect) {
  const seats = Object.keys(state.scene.seats).filter((seat) => seat[0] === side);
  return [
    html(
      "p",
      { class: `points side-${side}` },
      html("span", { class: "offstage" }, "Score: "),
      String(state.score[side]),
    ),
    ...seats.map((seat) => seatPanel(state, seat, onInspect)),
  ];
}

/** @type {(state: TableState, name: string, onInspect: () => void) => HTMLElement} */
function seatPanel(state, name, onInspect) {
  const { role, notes, piles } = state.scene.seats[name];
  const remarks = [role, ...notes].filter(Boolean);
  const heading = html(
    "span",
    { class: remarks.length > 2 ? "seat-heading crowded" : "seat-heading" },
    sideChip(name),
    html("bdi", {}, state.names[name]),
    html("span", { class: "faint" }, remarks.join(" · ")),
  );
  const kind = name === state.next ? "seat to-tap" : "seat";
  const dice = Object.values(piles).find((each) => each.kind === "die");
  if (dice) return html("div", { class: kind }, heading, diceRow(state, name, dice));
  return html(
    "button",
    { type: "button", class: kind, title: "See all cards", "data-key": name, onclick: onInspect },
    heading,
    html("span", { class: "piles" }, Object.values(piles).map(smallPile)),
  );
}

/**
 * A deck is drawn face down, with how many cards it has.
 * @param {Pile} shown
 */
function smallPile(shown) {
  if (shown.kind !== "deck") return pile(shown);
  const count = String(facesOf(shown).length);
  return html(
    "span",
    { class: "deck", role: "img", "aria-label": `${shown.name}: ${count}` },
    count,
  );
}

/** @type {(state: TableState, seat: string, dice: Pile) => HTMLElement} */
function diceRow({ prompt, next, pointedAt, chances }, seat, dice) {
  if (!prompt?.choices.some(isDie) || seat !== next) return pile(dice);
  const buttons = facesOf(dice).map((face, place) => {
    const name = `die ${place}`;
    const choice = prompt.choices.find((each) => each.name === name);
    const caption = prompt.captions[name];
    const isPicked = prompt.picked.includes(name);
    return html(
      "button",
      {
        type: "button",
        class: name === pointedAt ? "die-button advised" : "die-button",
        "data-choice": name,
        "data-key": name,
        "data-chance": chances?.[name],
        "data-caption": caption,
        "aria-label": [`Die showing ${face}`, caption].filter(Boolean).join(", "),
        "aria-pressed": !choice?.tap && String(isPicked),
        disabled: !choice,
      },
      die(face),
    );
  });
  return html("div", { class: "dice", role: "group", "aria-label": "Your dice" }, buttons);
}
