// Under the court: what happened, what is wanted, and the buttons.

import { html } from "../shared/dom.js";
import { pile } from "../shared/piles.js";
import { button } from "../parts/controls.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Choice } from "../connection/messages.js" */
/** @import { TableState } from "./state.js" */

const hasOnlyTouch = matchMedia("(hover: none)");

/** @type {(state: TableState, cursor: Choice | undefined, isArmed: boolean) => Child[]} */
export function words({ said, wanted, advice, prompt }, cursor, isArmed) {
  const asked = [prompt?.wanted || wanted, prompt?.detail].filter(Boolean).join(" ");
  const help = (hasOnlyTouch.matches && prompt?.touchHelp) || prompt?.help;
  const about = cursor?.about || (isArmed && cursor?.label);
  const again = isArmed && html("em", {}, " Touch again.");
  const aside = about
    ? html("p", { class: "about" }, about, again)
    : html("p", { class: prompt?.warning ? "warning" : "help" }, prompt?.warning || help);
  if (advice) return [html("p", { class: "advice" }, advice), Boolean(about) && aside];
  return [
    html("p", { class: "said", hidden: isArmed }, said),
    html("p", { class: prompt ? "wanted mine" : "wanted" }, asked),
    aside,
  ];
}

/** @type {(state: TableState) => Child[]} */
export function played({ scene }) {
  return [
    html("div", { class: "played-piles" }, scene.played.map(pile)),
    scene.total && html("p", { class: "total" }, scene.total.split(":")[0]),
  ];
}

/** @type {(state: TableState) => HTMLElement[]} */
export function choiceButtons({ prompt, pointedAt, chances }) {
  const labelled = prompt?.choices.filter((choice) => choice.label) ?? [];
  return labelled.map((choice) => {
    const looks = [
      "choice",
      choice.isCard && "playing-card",
      choice.isUnwise && "unwise",
      choice.color && `colored shot-${choice.color}`,
      choice.name === pointedAt && "advised",
    ];
    return html(
      "button",
      {
        type: "button",
        class: looks.filter(Boolean).join(" "),
        "data-choice": choice.name,
        "data-key": choice.name,
        "data-chance": chances?.[choice.name],
        "aria-description": choice.about || undefined,
        "aria-keyshortcuts": choice.key || undefined,
      },
      html("b", {}, choice.label),
      " ",
      choice.brief && html("small", {}, choice.brief),
      choice.key.length === 1 && html("kbd", { "aria-hidden": "true" }, choice.key),
    );
  });
}

/**
 * A square is small for a finger, and a screen reader cannot point at one. So the square under the
 * cursor has a button too.
 * @type {(square: Choice, onConfirm: () => void, onCancel: () => void) => HTMLElement[]}
 */
export function confirmButtons(square, onConfirm, onCancel) {
  const confirm = button(`Confirm ${square.name}`, onConfirm, { class: "main confirm" });
  return [button("Not there", onCancel), confirm];
}

/**
 * Lists the lit squares for a screen reader.
 * @type {(squares: Choice[]) => HTMLElement}
 */
export function squarePicker(squares) {
  const options = squares.map(({ name, about }) => html("option", { value: name }, about || name));
  const attributes = { class: "offstage", "aria-label": "Lit squares", tabindex: -1 };
  return html("select", attributes, html("option", { value: "" }, "Choose a square"), options);
}
