// "Play on from here": a real branch from the board's place, against a bot or a friend.

import { games } from "../games.js";
import { server } from "../server.js";
import { given } from "../match/frames.js";
import { rememberCodes } from "../match/invites.js";
import { SIDE_NAMES } from "../match/names.js";
import { html } from "../shared/dom.js";
import { capitalized, mainButton, optionsRow } from "../parts/controls.js";
import { textField } from "../parts/files.js";
import { toastError } from "../parts/messages.js";
import { go, links } from "../routes.js";

/** @import { Asked, Seating } from "../connection/messages.js" */
/** @import { Board } from "./screen.js" */

/** @param {Board} board */
export async function showPlayOn(board) {
  const { botLevels } = await games();
  const { keeper, position } = board;
  const toTap = position.draw?.seat ?? position.frame.next;
  const chosen = { side: keeper.mySide ?? toTap[0], against: "bot", level: "strong", luck: "same" };
  /** @type {(name: keyof typeof chosen, label: string, texts: Record<string, string>) => HTMLElement} */
  const row = (name, label, texts) =>
    optionsRow({
      name: `play-on-${name}`,
      label,
      value: chosen[name],
      options: Object.entries(texts).map(([value, text]) => ({ value, text })),
      onChange: (value) => {
        chosen[name] = value;
        levels.hidden = chosen.against !== "bot";
      },
    });
  const levels = row(
    "level",
    "Bot",
    Object.fromEntries(botLevels.map((each) => [each, capitalized(each)])),
  );
  const play = mainButton("Play", async () => {
    const { side, against, level, luck } = chosen;
    const others = Object.keys(position.frame.scene.seats).filter((seat) => seat[0] !== side);
    const bots = against === "bot" ? others.map((seat) => [seat, level]) : [];
    play.disabled = true;
    await branch(board, { seats: [side], bots: Object.fromEntries(bots) }, luck === "new").catch(
      toastError,
    );
    play.disabled = false;
  });
  board.openSheet(
    "Play on from here",
    html("p", {}, "This starts a new match at this position."),
    html(
      "div",
      { class: "rows" },
      row("side", "I am", SIDE_NAMES),
      row("against", "Against", { bot: "A bot", friend: "A friend" }),
      levels,
      row("luck", "Draws", { same: "As they came", new: "New luck" }),
    ),
    play,
  );
}

/** @type {(board: Board, seating: Asked<Seating>, freshLuck: boolean) => Promise<void>} */
async function branch({ keeper, tree, node }, seating, freshLuck) {
  const path = tree.pathTo(node);
  const { matchId, seq } = keeper.placeOf(path);
  const point = { ...path, seq, freshLuck };
  const request = { seating, detail: /** @type {const} */ ("DETAIL_RECEIPT") };
  const record = [tree.header, ...tree.played.map(({ step }) => step)].join("\n");
  const { view, invites } = await (matchId
    ? server.call("Branch", { ...request, matchId, point })
    : server.call("Import", {
        ...request,
        format: "FILE_FORMAT_RECORD",
        data: await textField(record),
        branch: point,
      }));
  rememberCodes(given(view).matchId, invites);
  go(links.match(given(view).matchId));
}
