// The organiser's controls for the event as a whole.

import { html } from "../shared/dom.js";
import { button, mainButton } from "../parts/controls.js";
import { Attempts, askToConfirm } from "../parts/forms.js";
import { closeSheet, openSheet } from "../parts/sheet.js";
import { showNewEntrant } from "./entrants.js";
import { signUpForm } from "./errand.js";
import { offerToDrawAgain, ordering, outdatedText } from "./ordering.js";

/** @import { FollowedEvent } from "./following.js" */

/** @param {FollowedEvent} event */
export function organiserControls(event) {
  const { outdatedRound, held, entrants } = event.now;
  const live = event.liveGames;
  /** @type {(label: string, command: import("./ordering.js").Command, key?: string) => HTMLElement} */
  const item = (label, command, key = label) =>
    button(label, ordering(event, label, command), { "data-key": key });
  const isPaused = live.every(({ paused }) => paused);
  const isRunning = event.isStarted && !event.isOver;
  const present = entrants.filter(({ status }) => status === "ENTRANT_STATUS_PRESENT").length;
  const warning = html(
    "div",
    { class: "outdated", role: "alert", "data-round": outdatedRound },
    html("p", {}, outdatedText(outdatedRound)),
    mainButton("Draw it again", () => offerToDrawAgain(event, outdatedRound)),
  );
  const buttons = [
    !event.isStarted && mainButton(`Start with ${present}`, ordering(event, "Start", { start: true })),
    isRunning && item(held ? "Release next round" : "Hold next round", { hold: !held }, "hold"),
    live.length > 0 && item(isPaused ? "Resume all" : "Pause all", { pause: !isPaused }, "pause"),
    button("More", () => showMore(event)),
  ];
  return [
    html("h2", {}, "You organise this"),
    html("div", { class: "adders" }, buttons),
    outdatedRound > 0 && warning,
  ];
}

/** @param {FollowedEvent} event */
function showMore(event) {
  const round = event.now.rounds.length;
  const about = "No more games are played, and those in play are void. This cannot be undone.";
  const end = () =>
    askToConfirm("End the tournament?", [about], "End it", () =>
      event.direct({ end: true, confirmed: true }),
    );
  const isSwiss = event.terms.format === "swiss";
  const items = [
    !event.isOver && button("Add an entrant", () => showNewEntrant(event)),
    event.you.errand === "ERRAND_SIGN_UP" && button("Play too", () => showSignUp(event)),
    isSwiss && round > 0 && button("Add a round", ordering(event, "Add a round", { addRound: true })),
    round > 0 && button(`Draw round ${round} again`, () => offerToDrawAgain(event, round)),
    !event.isOver && button("End the tournament", end),
  ];
  const rest = "The ⋯ beside a game or an entrant has rulings, time, names and devices.";
  openSheet("Organise", html("div", { class: "menu-items" }, items), html("p", { class: "faint" }, rest));
}

/** @param {FollowedEvent} event */
function showSignUp(event) {
  const attempts = new Attempts();
  openSheet("Play too", signUpForm(event, attempts, closeSheet), attempts.problem);
}
