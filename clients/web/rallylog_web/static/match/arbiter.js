// The arbiter's controls, and how a player on a new device asks the arbiter for their seat.

import { links } from "../routes.js";
import { server } from "../server.js";
import { html } from "../shared/dom.js";
import { button, mainButton, optionsRow, textRow } from "../parts/controls.js";
import { linkCard } from "../parts/links.js";
import { toast, toastError } from "../parts/messages.js";
import { closeSheet, openSheet } from "../parts/sheet.js";
import { SIDE_NAMES, labelOf, seatTitle } from "./names.js";

/** @import { MatchScreen } from "./screen.js" */

const ADDED_SECONDS = 60;
const PLAYER_ID = /[0-9a-f]{64}/i;

/** @param {MatchScreen} screen */
const isArbiter = ({ arbiter, me, line }) => arbiter === me && !line.now.result;

/** @param {MatchScreen} screen */
const seatsOfPeople = ({ line: { match } }) =>
  match.seats.filter((seat) => match.holders[seat] && !match.bots[seat]);

/** @param {MatchScreen} screen */
export function arbiterButton(screen) {
  const hasWork = screen.line.now.clock || seatsOfPeople(screen).length > 0;
  return isArbiter(screen) && hasWork ? button("Arbiter", () => showControls(screen)) : undefined;
}

/** @param {MatchScreen} screen */
function showControls(screen) {
  const { match, now } = screen.line;
  /** @type {(label: string, action: () => unknown) => HTMLElement} */
  const item = (label, action) =>
    button(label, () => {
      closeSheet();
      action();
    });
  const method = now.clock?.paused ? "Resume" : "Pause";
  const clockItems = [
    item(`${method} the clocks`, () => server.call(method, { matchId: match.id }).catch(toastError)),
    ...Object.entries(SIDE_NAMES).map(([side, name]) =>
      item(`Add a minute for ${labelOf(match, side) ?? name}`, () =>
        screen.clocks.giveTime(side, ADDED_SECONDS),
      ),
    ),
  ];
  const move = seatsOfPeople(screen).length > 0 && item("Move a seat", () => showMove(screen));
  openSheet("Arbiter", html("div", { class: "menu-items" }, now.clock && clockItems, move));
}

/**
 * Asks the arbiter which seat goes to a new device. Anyone else is told that they cannot say.
 * @param {MatchScreen} screen
 */
export function showMove(screen, player = "") {
  if (!isArbiter(screen)) return toast("Only the arbiter of a match in play can move a seat.");
  const { match } = screen.line;
  const seats = seatsOfPeople(screen);
  let [seat, typed] = ["", player];
  const move = () => {
    if (!seat) return toast("Choose the seat to move.");
    const to = PLAYER_ID.exec(typed)?.[0] ?? typed;
    server.call("MoveSeat", { matchId: match.id, seat, to }).then(closeSheet, toastError);
  };
  const seatRow = optionsRow({
    name: "moved-seat",
    label: "Seat",
    options: seats.map((value) => ({
      value,
      text: [seatTitle(value), labelOf(match, value[0])].filter(Boolean).join(": "),
    })),
    value: seat,
    onChange: (value) => {
      seat = value;
    },
  });
  const playerRow = textRow({
    label: "Player id",
    about: "On the new device, open this match and choose More, Take over my seat.",
    value: typed,
    onChange: (value) => {
      typed = value;
    },
  });
  openSheet(
    "Move a seat",
    html("p", {}, "The new device plays on, and the old one can only watch."),
    html("div", { class: "rows" }, seatRow, !player && playerRow),
    html("div", { class: "actions" }, button("Cancel", closeSheet), mainButton("Move it", move)),
  );
}

/** @param {MatchScreen} screen */
export function mayAskForASeat(screen) {
  const { arbiter, me, line } = screen;
  if (screen.eventGame.eventId) return false; // There the organiser shows an invite.
  const isWatching = !line.now.seats.length && !line.now.result;
  return Boolean(arbiter) && arbiter !== me && isWatching && seatsOfPeople(screen).length > 0;
}

/** @param {MatchScreen} screen */
export function askForASeat({ line, me }) {
  openSheet(
    "Take over my seat",
    html("p", {}, "If your own device is lost or flat, the arbiter can move your seat here."),
    linkCard("For the arbiter to scan", links.moveSeat(line.match.id, me)),
    html("p", { class: "row-about player-id" }, `This device's player id is ${me}`),
  );
}
