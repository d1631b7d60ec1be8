// How this player likes the app, and the link that takes them to another device.

import { server } from "../server.js";
import { html } from "../shared/dom.js";
import { button, capitalized, optionsRow } from "../parts/controls.js";
import { linkCard } from "../parts/links.js";
import { preferences, remember } from "../parts/remembered.js";
import { openSheet } from "../parts/sheet.js";
import { links } from "../routes.js";

/** @type {{ name: keyof ReturnType<typeof preferences>, label: string, values: string[], about?: string }[]} */
const ROWS = [
  {
    name: "pace",
    label: "Pace",
    values: ["slow", "normal", "fast", "instant"],
    about: "How fast the other side's turn plays out.",
  },
  {
    name: "forcedTaps",
    label: "Forced taps",
    values: ["automatic", "manual"],
    about: "A tap that is the only legal one can be made for you.",
  },
  {
    name: "touches",
    label: "Touch",
    values: ["twice", "once"],
    about: "With two, the first touch on a square, card, aim or die shows what it would do.",
  },
];

export function showSettings() {
  const rows = ROWS.map(({ name, label, values, about }) =>
    optionsRow({
      name,
      label,
      about,
      options: values.map((value) => ({ value, text: capitalized(value) })),
      value: preferences()[name],
      onChange: (value) => remember("preferences", { ...preferences(), [name]: value }),
    }),
  );
  const device = button("Play on another device", () => showDeviceLink(""));
  openSheet("Settings", rows, html("div", { class: "actions" }, device));
}

/** @param {string} matchId to open there, or empty for the menu */
export function showDeviceLink(matchId) {
  const warning =
    "Whoever opens this link can play as you, in all your games. Keep it to yourself.";
  const card = linkCard("For your other device", links.device(server.key, matchId));
  openSheet("Another device", html("p", {}, warning), card);
}
