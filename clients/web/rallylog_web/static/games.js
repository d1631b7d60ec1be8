// What the server says of its games. It is asked once.

import { server } from "./server.js";

/** @import { ListGamesResponse } from "./connection/messages.js" */

/** @type {ListGamesResponse | undefined} */
let known;

export async function games() {
  known ??= await server.call("ListGames", {});
  return known;
}

/** @param {string} game */
export async function guideOf(game) {
  const guide = (await games()).guides.find((each) => each.game === game);
  if (!guide) throw new Error(`This server has no game called ${game}.`);
  return guide;
}
