// Following one match: its view now, and then every event with no gap or repeat, whatever becomes
// of the connection.

import { METHODS } from "./methods.js";

/** @import { Court, Event, Presentation, View } from "./messages.js" */
/** @import { Refusal, Socket } from "./socket.js" */

/**
 * @typedef {object} Update
 * @property {"start" | "step" | "other"} kind "start" is the first, or the first after the store
 *   has lost events: forget what you knew. "step" is one tap or draw, to be played out. "other" is
 *   an undo, an offer, a seat taken or an ending, as `event` says.
 * @property {View & { presentation: Presentation }} view with a prompt if the player is to tap
 * @property {Court} court
 * @property {Event} [event]
 * @property {boolean} latest is false while more updates follow at once
 */

const detail = "DETAIL_PRESENTATION";

/**
 * @param {Socket} socket
 * @param {string} matchId
 * @param {(update: Update) => void} onUpdate
 * @param {(refusal: Refusal) => void} onRefusal
 */
export function follow(socket, matchId, onUpdate, onRefusal) {
  /** @type {Update} */
  let last;
  let stop = start();

  function start() {
    const request = { matchId, detail, showing: { court: true } };
    return socket.open(METHODS.GetView.path, () => request, begin, ended);
  }

  /** @param {{ view: Update["view"] & { presentation: { court: Court } } }} response */
  function begin({ view }) {
    last = { kind: "start", view, court: view.presentation.court, latest: true };
    const request = () => {
      const { seq, hash } = last.view;
      return { matchId, detail, after: { seq, hash }, followClock: true };
    };
    stop = socket.open(METHODS.Watch.path, request, take, ended);
    onUpdate(last);
  }

  /** @param {{ view: Update["view"], events: Event[], latest: boolean }} response */
  function take({ view, events: [event], latest }) {
    // A watch greets with no event. That is news only after a change of key, or an outage.
    const isAsBefore = `${view.seats}` === `${last.view.seats}` && view.deadline === last.view.deadline;
    if (!event && last.latest && isAsBefore) return;
    const kind = event?.tapped || event?.drawn ? "step" : "other";
    last = { kind, view, court: last.court, event, latest };
    onUpdate(last);
  }

  /** @param {Refusal} [refusal] */
  function ended(refusal) {
    if (refusal?.reason === "REASON_LOG_GONE") stop = start();
    else if (refusal) onRefusal(refusal);
  }

  return () => stop();
}
