// Shows the screen that the address names.

import { fill } from "./shared/dom.js";
import { openMatch } from "./match/screen.js";
import { joinMatch } from "./match/starting.js";
import { openMenu } from "./menu/screen.js";
import { openLearning } from "./pages/learning.js";
import { deviceQuestion, loading, trouble } from "./pages/messages.js";
import { showConnection } from "./parts/connection.js";
import { closeSheet } from "./parts/sheet.js";
import { goInstead, links, partsOfAddress } from "./routes.js";

/** @typedef {{ element: HTMLElement, start?: () => void }} Screen */

const LOADING_AFTER_MS = 400;
const stage = /** @type {HTMLElement} */ (document.getElementById("screen"));
let current = new AbortController();

/** @type {(signal: AbortSignal) => Promise<Screen>} */
async function screenOfAddress(signal) {
  const [name = "", first = "", second = ""] = partsOfAddress();
  switch (name) {
    case "":
      return openMenu(signal);
    case "learn":
      return openLearning();
    case "match":
      return openMatch(first, signal);
    case "join":
      await joinMatch(first, second);
      if (!signal.aborted) goInstead(links.match(first));
      return loading();
    case "device":
      return deviceQuestion(first, second);
    default:
      throw new Error("There is nothing at this address. Part of the link may be missing.");
  }
}

async function showScreen() {
  current.abort();
  current = new AbortController();
  const { signal } = current;
  closeSheet();
  const slow = setTimeout(() => signal.aborted || fill(stage, loading().element), LOADING_AFTER_MS);
  /** @type {Screen} */
  const screen = await screenOfAddress(signal).catch(trouble);
  clearTimeout(slow);
  if (signal.aborted) return;
  document.title = "rallylog";
  fill(stage, screen.element);
  stage.focus();
  scrollTo(0, 0);
  screen.start?.();
}

showConnection();
addEventListener("hashchange", showScreen);
showScreen();
