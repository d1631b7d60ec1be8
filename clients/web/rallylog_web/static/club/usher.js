// Takes an entrant to each of their games, from wherever they are in the app.

import { announce, toast } from "../parts/messages.js";
import { recall, remember } from "../parts/remembered.js";
import { afterTheSheet } from "../parts/sheet.js";
import { go, links, partsOfAddress } from "../routes.js";
import { FollowedEvent } from "./following.js";

const TO_SEE_THE_RESULT_MS = 4000;

/** @type {Set<string>} The events that this page listens to. */
const attended = new Set();

/** @type {() => string[]} */
const remembered = () => recall("attended-events", []);

/** Listens again to the events that this browser was in before a reload. */
export function attendAsBefore() {
  for (const id of remembered()) attend(id);
}

/** @param {string} id of an event that this player has entered */
export async function attend(id) {
  if (attended.has(id)) return;
  attended.add(id);
  const others = () => remembered().filter((each) => each !== id);
  remember("attended-events", [...others(), id]);
  const listening = new AbortController();
  const leave = () => {
    listening.abort();
    attended.delete(id);
    remember("attended-events", others());
  };
  const event = await FollowedEvent.open(id).catch(leave);
  if (!event) return;
  let lastGame = "";
  const look = () => {
    const { matchId, entrant } = event.you;
    if (event.isOver || !entrant) leave();
    if (!matchId || matchId === lastGame) return;
    takeToGame(event, matchId, lastGame);
    lastGame = matchId;
  };
  event.onChange(look);
  look();
  event.follow(listening.signal);
}

/** @type {(event: FollowedEvent, matchId: string, lastGame: string) => void} */
function takeToGame(event, matchId, lastGame) {
  const [screen, shown] = partsOfAddress();
  if (screen === "projector" || (screen === "match" && shown === matchId)) return;
  const isAtLastGame = screen === "match" && shown === lastGame;
  const mustWait = isAtLastGame || document.querySelector("dialog[open]");
  (mustWait ? toast : announce)(event.you.words);
  const move = () => event.you.matchId === matchId && go(links.match(matchId));
  setTimeout(() => afterTheSheet(move), isAtLastGame ? TO_SEE_THE_RESULT_MS : 0);
}
