// Commands that have had no answer, kept so that a reload loses none. Any tab may send one again,
// since its request id makes it take effect once. Each is an item of its own, so tabs never clash.

import { forget, keptNames, recall, remember } from "./storage.js";

/** @import { CommandName } from "./index.js" */
/** @import { Keys } from "./keys.js" */
/** @typedef {{ key: string, name: CommandName, request: { requestId: string } }} Kept */

const PREFIX = "rallylog.unanswered.";

export class Outbox {
  #keys;

  /** @param {Keys} keys */
  constructor(keys) {
    this.#keys = keys;
  }

  /**
   * @param {CommandName} name
   * @param {{ requestId: string }} request
   */
  keep(name, request) {
    remember(PREFIX + request.requestId, JSON.stringify({ key: this.#keys.player, name, request }));
  }

  /** @param {string} requestId */
  forget(requestId) {
    forget(PREFIX + requestId);
  }

  /** Gives what earlier pages of this player left unanswered. */
  left() {
    /** @type {(Kept | null)[]} */
    const kept = keptNames(PREFIX).map((name) => JSON.parse(recall(name) ?? "null"));
    return kept.filter((each) => each !== null).filter((each) => each.key === this.#keys.player);
  }
}
