// Chance is next: the draw as it really came, a random one, or the one that the viewer chooses.

import { html, percent } from "../shared/dom.js";
import { capitalized, mainButton, optionsRow } from "../parts/controls.js";
import { closeSheet, openSheet } from "../parts/sheet.js";

/** @import { Choice, NextDraw, Prompt } from "../connection/messages.js" */

/** @type {Omit<Choice, "name" | "key" | "label" | "brief">} */
const PLAIN = { tap: "", about: "", color: "", path: [], sign: "", isCard: false, isUnwise: false };

/** @type {(draw: NextDraw) => Prompt} */
export function drawPrompt({ came }) {
  const choices = [
    { ...PLAIN, name: "random", key: "r", label: "Random", brief: "new luck" },
    { ...PLAIN, name: "choose", key: "c", label: "Choose…", brief: "any outcome" },
  ];
  const brief = came.replace("* ", "");
  if (came)
    choices.unshift({ ...PLAIN, name: "came", key: "a", label: "As it came", brief, tap: came });
  const help = came ? "" : "The real game never made this draw.";
  const words = { wanted: "", detail: "", warning: "", help, touchHelp: "" };
  return { choices, start: choices[0].name, picked: [], captions: {}, ...words };
}

/** @type {(draw: NextDraw, onChoose: (outcome: string) => void) => void} */
export function showOutcomes({ verb, pool, count, came }, onChoose) {
  const entries = [...new Set(pool)];
  /** @param {string[]} picks */
  const choose = (picks) => {
    closeSheet();
    onChoose(`* ${verb} ${picks.join(" ")}`);
  };
  const title = "Choose what comes";
  if (count === 1) {
    const buttons = entries.map((entry) => {
      const odds = percent(pool.filter((each) => each === entry).length / pool.length);
      const attributes = { type: "button", class: "choice", onclick: () => choose([entry]) };
      return html(
        "button",
        attributes,
        html("small", {}, verb),
        " ",
        html("b", {}, entry),
        " ",
        html("small", {}, odds),
      );
    });
    openSheet(title, html("div", { class: "outcomes" }, buttons));
    return;
  }
  const picks = came ? came.split(" ").slice(2) : Array(count).fill(entries[0]);
  const rows = picks.map((value, place) =>
    optionsRow({
      name: `pick-${place}`,
      label: `${place + 1}.`,
      value,
      options: entries.map((entry) => ({ value: entry, text: entry })),
      onChange: (entry) => picks.splice(place, 1, entry),
    }),
  );
  const done = mainButton(`${capitalized(verb)} these`, () => choose(picks));
  openSheet(title, html("div", { class: "rows picks" }, rows), done);
}
