// The rows of the menu.

import { PACES } from "./plan.js";
import { SIDE_NAMES, seatTitle } from "../match/names.js";
import { html } from "../shared/dom.js";
import { capitalized, optionsRow, textRow } from "../parts/controls.js";

/** @import { GuideMenuRow } from "../connection/messages.js" */
/** @import { Plan, Player } from "./plan.js" */

const PLAYERS = { me: "Me", bot: "Bot", friend: "Friend", anyone: "Anyone" };
export const ABOUT_BANKS = "Minutes for each side, plus seconds for each turn.";
const ABOUT_RATED = "It counts for your rating, and has a clock and no undo.";
const ABOUT_DAILY = "A day for each tap.";

/** @param {string[]} values */
const optionsOf = (values) =>
  values.map((value) => ({ value, text: capitalized(value || "usual") }));

/** @type {(plan: Plan, row: GuideMenuRow, changed: () => void, isExplained: boolean) => HTMLElement} */
export function settingRow(plan, row, changed, isExplained) {
  const { name, label, options, isPaddle } = row;
  const about = isExplained ? row.about : undefined;
  const usual = plan.preview?.settings[name] ?? row.default;
  /** @param {string} value */
  const onChange = (value) => {
    plan.set(name, value);
    changed();
  };
  const chosen = plan.settings[name] ?? "";
  if (!options.length) {
    const placeholder = chosen ? undefined : usual;
    return textRow({ label, about, value: chosen, placeholder, onChange });
  }
  const value = chosen || (options.includes("") ? "" : usual);
  if (!isPaddle)
    return optionsRow({ name, label, about, value, onChange, options: optionsOf(options) });
  const paddles = options.map((color) => ({
    value: color,
    text: html("span", { class: "offstage" }, color),
    kind: `paddle paddle-${color}`,
  }));
  return optionsRow({ name, label, value, onChange, options: paddles, kind: "paddles" });
}

/** @param {Plan} plan */
export function bankOptions(plan) {
  return (plan.preview?.banks ?? []).map(({ seconds, increment }, place) => ({
    value: PACES[place],
    text: `${seconds / 60}+${increment}`,
  }));
}

/** @type {(plan: Plan, changed: () => void) => HTMLElement} */
function clockRow(plan, changed) {
  const banks = bankOptions(plan);
  return optionsRow({
    name: "clock",
    label: "Clock",
    about: plan.clock && (PACES.includes(plan.clock) ? ABOUT_BANKS : ABOUT_DAILY),
    options: [
      ...(plan.isRated ? [] : [{ value: "", text: "None" }]),
      ...banks,
      { value: "86400", text: "Daily" },
    ],
    value: plan.clock,
    onChange: (clock) => {
      plan.change({ clock });
      changed();
    },
  });
}

/** @type {(plan: Plan, changed: () => void) => HTMLElement[]} */
export function mainRows(plan, changed) {
  const rows = plan.guide.mainRows;
  /** @param {Partial<Plan["chosen"]>} changes */
  const change = (changes) => {
    plan.change(changes);
    changed();
  };
  const seats = plan.seats.map((seat) =>
    optionsRow({
      name: `seat-${seat}`,
      label: seatTitle(seat),
      options: Object.entries(PLAYERS).map(([value, text]) => ({ value, text })),
      value: plan.playerOf(seat),
      onChange: (player) =>
        change({ players: { ...plan.chosen.players, [seat]: /** @type {Player} */ (player) } }),
    }),
  );
  const level = optionsRow({
    name: "bot-level",
    label: "Bot",
    options: optionsOf(plan.botLevels),
    value: plan.chosen.level,
    onChange: (value) => change({ level: value }),
  });
  const rated = optionsRow({
    name: "rated",
    label: "Ladder",
    about: plan.isRated ? ABOUT_RATED : undefined,
    options: optionsOf(["unrated", "rated"]),
    value: plan.isRated ? "rated" : "unrated",
    onChange: (value) => change({ rated: value === "rated" }),
  });
  /** @param {boolean} arePaddles */
  const settings = (arePaddles) =>
    rows
      .filter(({ isPaddle }) => isPaddle === arePaddles)
      .map((row) => settingRow(plan, row, changed, false));
  return [
    ...settings(false),
    ...seats,
    ...(plan.seatsOf("bot").length ? [level] : []),
    ...(plan.mayBeRated ? [rated] : []),
    clockRow(plan, changed),
    ...settings(true),
  ];
}

/** @type {(plan: Plan, changed: () => void) => HTMLElement[]} */
export function moreRows(plan, changed) {
  const names = Object.values(SIDE_NAMES).map((side) =>
    textRow({
      label: `${side}'s name`,
      value: plan.chosen.labels[side.toLowerCase()] ?? "",
      onChange: (name) =>
        plan.change({ labels: { ...plan.chosen.labels, [side.toLowerCase()]: name } }),
    }),
  );
  const undo = optionsRow({
    name: "undo",
    label: "Undo",
    about: "It is usually free against bots, and fair against people: the other side is asked.",
    options: optionsOf(["", "free", "fair", "off"]),
    value: plan.chosen.undo,
    onChange: (value) => plan.change({ undo: value }),
  });
  const settings = plan.guide.moreRows.map((row) => settingRow(plan, row, changed, true));
  return [...names, undo, ...settings];
}
