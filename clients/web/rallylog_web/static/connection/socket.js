// One WebSocket that is opened again whenever it is lost, and the calls that are open on it.
//
// How this works. A call stays in `#calls` until it is answered, refused or ended. Each new socket
// sends them all again, under new tags. A phone that slept may hold a socket that only looks open,
// so whatever is sent expects some frame in return, and a quiet socket is pinged. If nothing
// comes, the socket is given up.

/** @import { Keys } from "./keys.js" */

/**
 * - "connecting": the page has just loaded.
 * - "online": all is well.
 * - "reconnecting": the server is out of reach. Calls wait, and nothing is lost.
 * - "waiting": the server is there, but is busy or cannot reach its store. Calls wait.
 * - "locked": the server wants its access key, or the one given is wrong.
 * @typedef {"connecting" | "online" | "reconnecting" | "waiting" | "locked"} Status
 */

/**
 * @typedef {object} OpenCall
 * @property {string} method
 * @property {() => object} request is asked anew for each try
 * @property {(response: any) => void} onResponse
 * @property {(refusal?: Refusal) => void} onEnd
 * @property {number} tag of the try under way, or 0
 * @property {number} failures in a row
 */

const PATIENCE_MS = 4_000;
const CONNECTING_MS = 10_000;
const QUIET_MS = 15_000;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 3_000;
const PASSING_REASONS = ["REASON_UNAVAILABLE", "REASON_TOO_FAST"];

export class Refusal extends Error {
  /** @param {{ message: string, details: { debug: { reason: string } }[] }} error */
  constructor(error) {
    super(error.message);
    /** One of refusal.proto's, such as "REASON_STALE". */
    this.reason = error.details[0]?.debug.reason ?? "REASON_INTERNAL";
  }
}

/**
 * It varies, so that a club's phones do not all come back at once.
 * @param {number} failures
 */
function pauseAfter(failures) {
  return Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS) * (0.5 + Math.random() / 2);
}

export class Socket {
  /** @type {Status} */
  status = "connecting";
  clockOffset = 0;

  #keys;
  /** @type {WebSocket | undefined} */
  #socket;
  #isWelcome = false;
  #player = "";
  #failures = 0;
  #lastTag = 0;
  #isOwedAFrame = false;
  #timer = 0;
  /** @type {Set<OpenCall>} */
  #calls = new Set();
  /** @type {Set<(status: Status) => void>} */
  #listeners = new Set();
  /** @type {((player: string) => void)[]} */
  #awaitingPlayer = [];

  /** @param {Keys} keys */
  constructor(keys) {
    this.#keys = keys;
    for (const event of ["online", "offline", "pageshow"]) {
      addEventListener(event, () => this.#check());
    }
    document.addEventListener("visibilitychange", () => this.#check());
    this.#connect();
  }

  /** @param {(status: Status) => void} listener */
  onStatus(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** @returns {Promise<string>} */
  async player() {
    return this.#player || new Promise((resolve) => this.#awaitingPlayer.push(resolve));
  }

  /** Connects again, with the keys as they are now. */
  startAfresh() {
    this.#player = "";
    this.#setStatus("connecting");
    this.#connect();
  }

  /**
   * Opens a call or a stream, and gives a function that ends it.
   * @param {OpenCall["method"]} method
   * @param {OpenCall["request"]} request
   * @param {OpenCall["onResponse"]} onResponse
   * @param {OpenCall["onEnd"]} onEnd
   */
  open(method, request, onResponse, onEnd) {
    const call = { method, request, onResponse, onEnd, tag: 0, failures: 0 };
    this.#calls.add(call);
    this.#try(call);
    return () => {
      if (this.#calls.delete(call) && call.tag) this.#send({ cancel: call.tag });
      this.#showWhetherWaiting();
    };
  }

  #connect() {
    this.#drop();
    const url = new URL("../socket", import.meta.url);
    url.protocol = url.protocol.replace("http", "ws");
    const socket = new WebSocket(url);
    const hello = { key: this.#keys.player, accessKey: this.#keys.access };
    socket.onopen = () => socket.send(JSON.stringify({ hello }));
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = () => this.#lost();
    this.#socket = socket;
    this.#after(CONNECTING_MS, () => this.#lost());
  }

  #drop() {
    if (this.#socket) {
      this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
      this.#socket.close();
    }
    this.#socket = undefined;
    this.#isWelcome = this.#isOwedAFrame = false;
    clearTimeout(this.#timer);
    for (const call of this.#calls) call.tag = 0;
  }

  #lost() {
    this.#drop();
    this.#after(pauseAfter(this.#failures++), () => this.#connect());
    this.#setStatus("reconnecting");
  }

  /** The page has woken, or the network has changed. */
  #check() {
    if (this.#isWelcome) this.#send({});
    else if (!this.#socket && this.status !== "locked") this.#connect();
  }

  /**
   * @param {number} delay
   * @param {() => void} action
   */
  #after(delay, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }

  /**
   * A call may rightly take long. The ping that goes with it is answered at once.
   * @param {object} frame
   */
  #send(frame) {
    this.#socket?.send(JSON.stringify({ ...frame, ping: true }));
    if (!this.#isOwedAFrame) this.#after(PATIENCE_MS, () => this.#lost());
    this.#isOwedAFrame = true;
  }

  /** @param {OpenCall} call */
  #try(call) {
    if (!this.#isWelcome || call.tag || !this.#calls.has(call)) return;
    call.tag = ++this.#lastTag;
    this.#send({ call: { tag: call.tag, method: call.method, request: call.request() } });
  }

  /** @param {any} frame */
  #receive(frame) {
    this.#isOwedAFrame = false;
    this.#after(QUIET_MS, () => this.#send({}));
    if (frame.welcome) {
      this.#welcome(frame.welcome);
    } else if (frame.tag) {
      const call = [...this.#calls].find((each) => each.tag === frame.tag);
      if (call) this.#answer(call, frame);
    } else if (frame.error && new Refusal(frame.error).reason === "REASON_NO_ACCESS") {
      this.#drop();
      this.#setStatus("locked");
    }
  }

  /** @param {{ player: string, time: number }} welcome */
  #welcome({ player, time }) {
    this.#isWelcome = true;
    this.#failures = 0;
    this.#player = player;
    this.clockOffset = time - Date.now();
    for (const resolve of this.#awaitingPlayer.splice(0)) resolve(player);
    for (const call of this.#calls) this.#try(call);
    this.#showWhetherWaiting();
  }

  /**
   * @param {OpenCall} call
   * @param {any} frame
   */
  #answer(call, frame) {
    const refusal = frame.error && new Refusal(frame.error);
    if (refusal && PASSING_REASONS.includes(refusal.reason)) {
      call.tag = 0;
      setTimeout(() => this.#try(call), pauseAfter(call.failures++));
      this.#showWhetherWaiting();
      return;
    }
    const isLast = refusal || frame.done;
    call.failures = 0;
    if (isLast) this.#calls.delete(call);
    this.#showWhetherWaiting();
    if (frame.response) call.onResponse(frame.response);
    if (isLast) call.onEnd(refusal);
  }

  #showWhetherWaiting() {
    if (!this.#isWelcome) return;
    this.#setStatus([...this.#calls].some((call) => call.failures > 1) ? "waiting" : "online");
  }

  /** @param {Status} status */
  #setStatus(status) {
    if (status === this.status) return;
    this.status = status;
    for (const listener of this.#listeners) listener(status);
  }
}
