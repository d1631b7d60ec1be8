// The plain board, for a match or for a file that this browser was given.

import { server } from "../server.js";
import { given, matchOf } from "../match/frames.js";
import { gameText, sideName, sidesOf } from "../match/names.js";
import { html } from "../shared/dom.js";
import { button, mainButton, titleOf } from "../parts/controls.js";
import { recallFile } from "../parts/files.js";
import { toastError } from "../parts/messages.js";
import { openSheet } from "../parts/sheet.js";
import { learnNamesIn } from "../players/known.js";
import { go, links, partsOfAddress, pathOfParts } from "../routes.js";
import { keepAsAStudy } from "../study/keeping.js";
import { BrowserKeeper } from "./browser-keeper.js";
import { savedRetryOf } from "./retrying.js";
import { openBoard } from "./screen.js";
import { showLink } from "./sheets.js";

/** @import { BoardAction, Keeper } from "./keeper.js" */
/** @import { Board } from "./screen.js" */
/** @import { Path } from "./tree.js" */

/** @type {BoardAction[]} What the plain board offers, besides what every board does. */
const ACTIONS = [{ label: "Keep as a study", run: keepAsAStudy }];

/**
 * @param {string} source a match's id. After a dot may come the event that its line is taken at.
 * @param {AbortSignal} signal
 */
export async function openMatchBoard(source, signal) {
  const [matchId, seqText] = source.split(".");
  const asked = { matchId, seq: seqText ? Number(seqText) : undefined };
  const [found, { summary }, me] = await Promise.all([
    server.call("GetTree", { place: asked }),
    server.call("GetMatch", { matchId }),
    server.player(),
  ]);
  const match = matchOf(given(summary));
  await learnNamesIn(match);
  const mine = match.seats.filter((seat) => match.holders[seat] === me && !match.bots[seat]);
  const mySides = sidesOf(mine);
  // A match that goes on can change under a link, so its links name the event.
  const seq = asked.seq ?? (match.result ? undefined : found.seq);
  const named = seq === undefined ? matchId : `${matchId}.${seq}`;
  /** @type {Keeper} */
  const keeper = Object.assign(new BrowserKeeper(matchId, found, signal), {
    title: gameText(match),
    names: { S: sideName(match, "S", mine), N: sideName(match, "N", mine) },
    mySide: mySides.length === 1 ? mySides[0] : undefined,
    home: links.match(matchId),
    actions: found.hasSecrets ? [] : ACTIONS,
    placeOf: (/** @type {Path} */ path) => ({ matchId, seq, ...path }),
    linkTo: (/** @type {Path} */ path) => links.analysis(named, path),
    pathOfAddress: () => pathOn("analysis", [source, named]),
  });
  return openBoard(keeper, signal);
}

/** @type {(matchId: string, step: number, signal: AbortSignal) => Promise<Board>} */
export function openRetry(matchId, step, signal) {
  if (!(Number.isInteger(step) && step > 0)) throw new Error("That link names no step to retry.");
  const before = links.analysis(matchId, { step: step - 1, tried: [] });
  if (!signal.aborted) history.replaceState(savedRetryOf(step), "", before);
  return openMatchBoard(matchId, signal);
}

/** @type {(id: string, signal: AbortSignal) => Promise<Board>} */
export async function openFileBoard(id, signal) {
  const { name, data } = recallFile(id);
  const found = await server.call("GetTree", { place: { file: data } });
  const { record } = found;
  const kept = new BrowserKeeper(id, found, signal);
  /** @type {Keeper} */
  const keeper = Object.assign(kept, {
    title: `${titleOf(found.about)} · ${name}`,
    names: found.names,
    home: links.menu(),
    actions: ACTIONS,
    placeOf: (/** @type {Path} */ path) => ({ record, ...path }),
    linkTo: (/** @type {Path} */ path) => links.file(id, path),
    pathOfAddress: () => pathOn("file", [id]),
    share: (/** @type {Board} */ board) => offerToImport(board, kept, data, Boolean(found.result)),
  });
  return openBoard(keeper, signal);
}

/** @type {(screen: string, sources: string[]) => Path | undefined} */
function pathOn(screen, sources) {
  const [name, source, ...rest] = partsOfAddress();
  return name === screen && sources.includes(source) ? pathOfParts(rest) : undefined;
}

/** @type {(board: Board, keeper: BrowserKeeper, data: string, isOver: boolean) => void} */
function offerToImport(board, keeper, data, isOver) {
  const { secrets } = board.guide;
  const mayImport = isOver || !secrets;
  const path = keeper.tree.pathTo(board.node);
  async function importIt() {
    const { view } = await server.call("Import", {
      format: "FILE_FORMAT_RECORD",
      data,
      detail: "DETAIL_RECEIPT",
    });
    const { matchId } = given(view);
    keeper.copyEditsTo(matchId);
    const address = links.analysis(matchId, path);
    addEventListener("hashchange", () => showLink(address), { once: true });
    go(address);
  }
  openSheet(
    "This file is only in your browser",
    html("p", {}, "A link to it would open for nobody else. Put it on this server, and it will."),
    html(
      "p",
      { class: "faint" },
      mayImport
        ? "Anyone on this server can find an imported match."
        : `This game is not over, so as a match it would hide the ${secrets} from everyone else.`,
    ),
    html(
      "div",
      { class: "actions" },
      ACTIONS.map(({ label, run }) => button(label, () => run(board))),
      mayImport && mainButton("Import it as a match", () => importIt().catch(toastError)),
    ),
  );
}
