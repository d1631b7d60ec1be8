// Sending an organiser's command, with the warnings that it can bring.

import { askToConfirm } from "../parts/forms.js";
import { toastError } from "../parts/messages.js";
import { closeSheet } from "../parts/sheet.js";

/** @import { FollowedEvent } from "./following.js" */

/** @typedef {Parameters<FollowedEvent["direct"]>[0]} Command */

/** @param {number} round */
export const outdatedText = (round) =>
  `Round ${round} was drawn from a result that has changed since.`;

/**
 * If the server warns first, the organiser is asked. `then` runs once the command is taken.
 * @type {(event: FollowedEvent, label: string, command: Command, then?: () => unknown) => Promise<void>}
 */
export async function order(event, label, command, then) {
  /** @param {boolean} confirmed */
  async function send(confirmed) {
    const before = event.now.outdatedRound;
    await event.direct({ ...command, confirmed });
    closeSheet();
    then?.();
    const round = event.now.outdatedRound;
    if (round && round !== before) offerToDrawAgain(event, round);
  }
  await send(false).catch((error) => {
    if (error.reason !== "REASON_UNCONFIRMED") throw error;
    askToConfirm(`${label}?`, [error.message], label, () => send(true));
  });
}

/**
 * Gives what a button does that has no form to show a refusal in.
 * @type {(event: FollowedEvent, label: string, command: Command) => () => Promise<void>}
 */
export const ordering = (event, label, command) => () =>
  order(event, label, command).catch(toastError);

/** @type {(event: FollowedEvent, round: number) => void} */
export function offerToDrawAgain(event, round) {
  const about = [
    round === event.now.outdatedRound && `${outdatedText(round)} `,
    "It is drawn from the results as they now stand, and later rounds are dropped. ",
    "Games of pairings that change no longer count.",
  ];
  askToConfirm(`Draw round ${round} again?`, about, "Draw again", () =>
    event.direct({ drawAgain: round, confirmed: true }),
  );
}
