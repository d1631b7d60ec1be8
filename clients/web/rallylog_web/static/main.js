// Shows the screen that the address names.

import { fill } from "./shared/dom.js";
import { attendAsBefore } from "./club/usher.js";
import { showMove } from "./match/arbiter.js";
import { openMatch } from "./match/screen.js";
import { joinMatch } from "./match/starting.js";
import { openMenu } from "./menu/screen.js";
import { openLearning } from "./pages/learning.js";
import { deviceQuestion, loading, trouble } from "./pages/messages.js";
import { showConnection } from "./parts/connection.js";
import { listenForDrops } from "./parts/files.js";
import { closeSheet } from "./parts/sheet.js";
import { goInstead, links, partsOfAddress } from "./routes.js";
import { server } from "./server.js";
import { showRefusedEdit } from "./study/refused.js";

/**
 * @typedef {object} Screen
 * @property {HTMLElement} element
 * @property {() => void} [start]
 * @property {() => boolean} [followAddress] says whether the new address is a place on this screen
 */

const LOADING_AFTER_MS = 400;
const stage = /** @type {HTMLElement} */ (document.getElementById("screen"));
let current = new AbortController();
/** @type {Screen | undefined} */
let shown;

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
    case "analysis":
      return (await import("./board/opening.js")).openMatchBoard(first, signal);
    case "retry":
      return (await import("./board/opening.js")).openRetry(first, Number(second), signal);
    case "ladder":
      return (await import("./players/ladder.js")).openLadder(first, second);
    case "player":
      return (await import("./players/profile.js")).openProfile(first, signal);
    case "file":
      return (await import("./board/opening.js")).openFileBoard(first, signal);
    case "studies":
      return (await import("./study/list.js")).openStudies(signal);
    case "study":
      return (await import("./study/opening.js")).openStudy(first, signal);
    case "study-invite":
      return (await import("./study/editors.js")).openInvite(first, second, signal);
    case "events":
      return (await import("./club/list.js")).openEvents(signal);
    case "new-event":
      return (await import("./club/setup.js")).openSetup(signal);
    case "event":
      return (await import("./club/screen.js")).openEvent(first, second, signal);
    case "projector":
      return (await import("./club/projector.js")).openProjector(first, signal);
    case "go-on": {
      const screen = await openMatch(first, signal);
      const start = () => {
        history.replaceState(null, "", links.match(first));
        screen.start();
        screen.eventGame.choosePlace();
      };
      return { element: screen.element, start };
    }
    case "join":
      await joinMatch(first, second);
      if (!signal.aborted) goInstead(links.match(first));
      return loading();
    case "move-seat": {
      const screen = await openMatch(first, signal);
      const start = () => {
        history.replaceState(null, "", links.match(first));
        screen.start();
        showMove(screen, second);
      };
      return { element: screen.element, start };
    }
    case "device":
      return deviceQuestion(first, second);
    default:
      throw new Error("There is nothing at this address. Part of the link may be missing.");
  }
}

/** @param {HashChangeEvent} [event] has no `newURL` if the screen is to be opened afresh */
async function showScreen(event) {
  closeSheet();
  if (event?.newURL && shown?.followAddress?.()) return;
  shown = undefined;
  current.abort();
  current = new AbortController();
  const { signal } = current;
  const slow = setTimeout(() => signal.aborted || fill(stage, loading().element), LOADING_AFTER_MS);
  /** @type {Screen} */
  const screen = await screenOfAddress(signal).catch(trouble);
  clearTimeout(slow);
  if (signal.aborted) return;
  document.title = "rallylog";
  fill(stage, screen.element);
  stage.focus();
  scrollTo(0, 0);
  shown = screen;
  screen.start?.();
}

server.edits.onLeftOneRefused = showRefusedEdit;
showConnection();
listenForDrops();
attendAsBefore();
addEventListener("hashchange", showScreen);
showScreen();
