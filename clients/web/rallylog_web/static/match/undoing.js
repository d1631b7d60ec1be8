// Undo, and the other side's offer of one.

import { button, mainButton } from "../parts/controls.js";
import { preferences } from "../parts/remembered.js";
import { otherSide, SIDE_NAMES } from "./names.js";
import { notice } from "./notice.js";

/** @import { MatchScreen } from "./screen.js" */

/** @param {MatchScreen} screen */
export function mayUndo({ line: { match, now }, line, lesson }) {
  if (!match.allowsUndo || lesson.isOn || now.offer) return false;
  if (now.result && now.result.by !== "ENDING_SCORE") return false;
  const steps = [...line.backFrom(now)];
  return steps.at(-1)?.step !== 0 || steps.some(({ by }) => now.seats.includes(by));
}

/**
 * Takes back the last tap that the player chose, and with it those that were made for them.
 * @param {MatchScreen} screen
 */
export function undo(screen) {
  if (!mayUndo(screen)) return;
  const { line } = screen;
  const mine = [...line.backFrom(line.now)].filter(({ by }) => line.now.seats.includes(by));
  const lastChosen = mine.findIndex(({ step }) => line.frames.get(step - 1)?.legal.length !== 1);
  const forced = preferences().forcedTaps === "automatic" ? Math.max(lastChosen, 0) : 0;
  screen.command("Undo", { taps: forced + 1 });
}

/** @param {MatchScreen} screen */
export function offerNotice(screen) {
  const { offer, step } = screen.line.now;
  if (!offer) return undefined;
  const steps = step - offer.toStep;
  const what = steps === 1 ? "the last step" : `the last ${steps} steps`;
  const text = `${SIDE_NAMES[offer.side]} asks to take back ${what}.`;
  if (!screen.mySides.includes(otherSide(offer.side))) {
    const waiting = `You have asked to undo. Waiting for ${SIDE_NAMES[otherSide(offer.side)]}.`;
    return notice("strip", { text: screen.mySides.length ? waiting : text });
  }
  const buttons = [
    button("Decline", () => screen.command("AnswerOffer", { accept: false })),
    mainButton("Accept", () => screen.command("AnswerOffer", { accept: true })),
  ];
  return notice("strip", { text, buttons });
}
