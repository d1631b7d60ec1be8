// Screens that say or ask one thing.

import { server } from "../server.js";
import { html } from "../shared/dom.js";
import { button, mainButton } from "../parts/controls.js";
import { toastError } from "../parts/messages.js";
import { goInstead, links, partsOfAddress, reopen } from "../routes.js";
import { page } from "./frame.js";

/** @import { Child } from "../shared/dom.js" */

/** @type {(title: string, text: string, ...buttons: Child[]) => { element: HTMLElement }} */
function message(title, text, ...buttons) {
  const parts = [
    html("h1", {}, title),
    html("p", {}, text),
    html("div", { class: "actions" }, buttons),
  ];
  return { element: page(html("section", { class: "panel message" }, parts)) };
}

export const loading = () => message("One moment", "Asking the server…");

/** @param {any} error */
export function trouble(error) {
  const home = button("Home", () => goInstead(links.menu()));
  if (error.reason === "REASON_SEAT_TAKEN") {
    const watch = mainButton("Watch the match", () => goInstead(links.match(partsOfAddress()[1])));
    const text = "Someone has already used this invite. If that was you, go on in that browser.";
    return message("The seat is taken", text, home, watch);
  }
  if (error.reason === "REASON_NO_ANALYSIS") {
    const [matchId] = partsOfAddress()[1].split(".");
    const back = mainButton("Go to the match", () => goInstead(links.match(matchId)));
    return message("No analysis yet", error.message, home, back);
  }
  return message("That did not open", error.message, home, mainButton("Try again", reopen));
}

/**
 * Anyone can send such a link, and it replaces who this browser is. So it asks first.
 * @type {(key: string, matchId: string) => { element: HTMLElement }}
 */
export function deviceQuestion(key, matchId) {
  const onward = matchId ? links.match(matchId) : links.menu();
  if (key === server.key) {
    goInstead(onward);
    return loading();
  }
  const accept = () => {
    try {
      server.useKey(key);
      goInstead(onward);
    } catch (error) {
      toastError(error);
    }
  };
  return message(
    "Play here too?",
    "This browser becomes the player who made the link. It loses its seats in any games of its own.",
    button("Cancel", () => goInstead(links.menu())),
    mainButton("Play here", accept),
  );
}
