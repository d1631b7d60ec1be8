// Starting a match, and going to its table.

import { server } from "../server.js";
import { go, links } from "../routes.js";
import { given } from "./frames.js";
import { rememberCodes } from "./invites.js";

/** @import { Calls } from "../connection/messages.js" */

/**
 * @param {Calls["CreateMatch"]["request"]} request
 * @param {Record<string, string>} ownCodes the invites in that request
 */
export async function startMatch(request, ownCodes = {}) {
  const { view, invites } = await server.call("CreateMatch", { ...request, detail: "DETAIL_RECEIPT" });
  const { matchId } = given(view);
  rememberCodes(matchId, { ...invites, ...ownCodes });
  go(links.match(matchId));
}

/**
 * Takes the seat that a code is for, or with none an open seat.
 * @type {(matchId: string, code?: string, seat?: string) => Promise<void>}
 */
export async function joinMatch(matchId, code = "", seat = "") {
  const { view } = await server.call("JoinMatch", { matchId, code, seat, detail: "DETAIL_TURN" });
  // A rematch uses the code again, since both sides know it.
  if (code) rememberCodes(matchId, { [given(view).seats[0]]: code });
}
