// Filling a match's free seats: links for friends, and open seats for anyone.

import { server } from "../server.js";
import { html } from "../shared/dom.js";
import { button, mainButton } from "../parts/controls.js";
import { linkCard } from "../parts/links.js";
import { toastError } from "../parts/messages.js";
import { recall, remember } from "../parts/remembered.js";
import { openSheet } from "../parts/sheet.js";
import { links, reopen } from "../routes.js";
import { seatTitle } from "./names.js";
import { notice } from "./notice.js";

/** @import { Match } from "./frames.js" */
/** @import { MatchScreen } from "./screen.js" */

const MATCHES_REMEMBERED = 50;

/** @type {() => Record<string, Record<string, string>>} The server keeps only the codes' hashes. */
const allCodes = () => recall("invites", {});

/** @param {string} matchId */
const codesOf = (matchId) => allCodes()[matchId] ?? {};

/** @type {(matchId: string, codes: Record<string, string>) => void} */
export function rememberCodes(matchId, codes) {
  if (!Object.keys(codes).length) return;
  const entries = Object.entries({ ...allCodes(), [matchId]: codes });
  remember("invites", Object.fromEntries(entries.slice(-MATCHES_REMEMBERED)));
}

/** @param {Match} match */
function unusedInvites({ id, freeSeats, openSeats }) {
  const codes = codesOf(id);
  return freeSeats.filter((seat) => codes[seat] && !openSeats.includes(seat));
}

/** @param {Match} match */
export function showInvites(match) {
  const seats = unusedInvites(match);
  const cards = seats.map((seat) =>
    linkCard(`For ${seatTitle(seat)}`, links.join(match.id, codesOf(match.id)[seat])),
  );
  if (match.openSeats.length) cards.push(linkCard("For anyone", links.match(match.id)));
  if (!cards.length) return undefined;
  const about = "Send the link, or let them scan the code. Whoever opens it first gets the seat.";
  return openSheet("Invite a friend", html("p", {}, about), cards);
}

/** @param {MatchScreen} screen */
export function waitingNotice(screen) {
  const { match, now } = screen.line;
  if (!match.freeSeats.length || now.result) return undefined;
  /** @param {string} seat */
  const take = (seat) =>
    server.call("JoinMatch", { matchId: match.id, seat }).then(reopen, toastError);
  const offered = now.seats.length ? [] : match.openSeats;
  const canInvite = unusedInvites(match).length + match.openSeats.length > offered.length;
  return notice("strip", {
    text: `Waiting for ${match.freeSeats.map(seatTitle).join(", ")}.`,
    buttons: [
      canInvite && button("Invite", () => screen.invite()),
      ...offered.map((seat) => mainButton(`Play as ${seatTitle(seat)}`, () => take(seat))),
    ],
  });
}
