// Starting a match, and going to its table.

import { server } from "../server.js";
import { go, links } from "../routes.js";
import { given } from "./frames.js";
import { rememberCodes } from "./invites.js";

/** @import { Calls } from "../connection/messages.js" */

/**
 * Gives the new match's id.
 * @param {Calls["CreateMatch"]["request"]} request
 */
export async function createMatch(request) {
  const { view, invites } = await server.call("CreateMatch", {
    ...request,
    detail: "DETAIL_RECEIPT",
  });
  const { matchId } = given(view);
  rememberCodes(matchId, invites);
  return matchId;
}

/** @param {Calls["CreateMatch"]["request"]} request */
export async function startMatch(request) {
  go(links.match(await createMatch(request)));
}

/**
 * Takes the seat that a code is for, or with none an open seat.
 * @type {(matchId: string, code?: string, seat?: string) => Promise<void>}
 */
export async function joinMatch(matchId, code = "", seat = "") {
  await server.call("JoinMatch", { matchId, code, seat, detail: "DETAIL_RECEIPT" });
}
