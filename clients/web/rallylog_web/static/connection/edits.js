// Edits of studies. A later one may build on an earlier one, so they are sent one at a time. Each is
// kept until it is answered, and so outlives a lost connection or a reload.

import { randomId } from "./keys.js";
import { Outbox } from "./outbox.js";

/** @import { Connection } from "./index.js" */
/** @import { Keys } from "./keys.js" */
/** @import { Calls } from "./messages.js" */

/** @typedef {Calls["EditStudy"]["request"]} EditRequest */

export class StudyEdits {
  /** @type {(request: EditRequest, refusal: Error) => void} Is told of one that an earlier page made. */
  onLeftOneRefused = () => {};
  /** @type {Promise<unknown>} */
  #last = Promise.resolve();
  #lastTime = 0;
  /** @type {Outbox<"EditStudy">} */
  #outbox;
  #server;

  /**
   * @param {Connection} server
   * @param {Keys} keys
   */
  constructor(server, keys) {
    this.#server = server;
    this.#outbox = new Outbox(keys, "rallylog.unanswered-edit.");
    const left = this.#outbox.left().map(({ request }) => request);
    for (const request of left.sort((a, b) => (a.requestId < b.requestId ? -1 : 1))) {
      this.#deliver(request).catch((refusal) => this.onLeftOneRefused(request, refusal));
    }
  }

  /** @param {EditRequest} fields */
  send(fields) {
    // Its id begins with the time, so that those that a reload leaves can be put in order.
    this.#lastTime = Math.max(Date.now(), this.#lastTime + 1);
    const request = { ...fields, requestId: `${this.#lastTime}-${randomId()}` };
    this.#outbox.keep("EditStudy", request);
    return this.#deliver(request);
  }

  /** @param {EditRequest & { requestId: string }} request */
  #deliver(request) {
    const answer = this.#last
      .then(() => this.#server.call("EditStudy", request))
      .finally(() => this.#outbox.forget(request.requestId));
    this.#last = answer.catch(() => {}); // Its sender is told, and later edits go on.
    return answer;
  }
}
