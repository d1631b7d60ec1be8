// Commands that have had no answer, kept so that a reload loses none. Any tab may send one again,
// since its request id makes it take effect once. Each is an item of its own, so tabs never clash.

import { forget, keptNames, recall, remember } from "./storage.js";

/** @import { Keys } from "./keys.js" */
/**
 * @template Name
 * @typedef {{ key: string, name: Name, request: { requestId: string } }} Kept
 */

/** @template Name of the calls that it keeps */
export class Outbox {
  #keys;
  #prefix;

  /**
   * @param {Keys} keys
   * @param {string} prefix of its items' names
   */
  constructor(keys, prefix) {
    this.#keys = keys;
    this.#prefix = prefix;
  }

  /**
   * @param {Name} name
   * @param {{ requestId: string }} request
   */
  keep(name, request) {
    remember(
      this.#prefix + request.requestId,
      JSON.stringify({ key: this.#keys.player, name, request }),
    );
  }

  /** @param {string} requestId */
  forget(requestId) {
    forget(this.#prefix + requestId);
  }

  /** Gives what earlier pages of this player left unanswered. */
  left() {
    /** @type {(Kept<Name> | null)[]} */
    const kept = keptNames(this.#prefix).map((name) => JSON.parse(recall(name) ?? "null"));
    return kept.filter((each) => each !== null).filter((each) => each.key === this.#keys.player);
  }
}
