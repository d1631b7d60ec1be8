// The app's way to its server. Screens import this file only.
//
//   const server = new Connection();            // one for the page; it connects by itself
//   server.status, server.onStatus(show);       // see Status in socket.js
//   const me = await server.player();           // the id in `holders`, and for the filter `holder`
//   const { guides } = await server.call("ListGames", {});
//   const { view } = await server.call("CreateMatch", { game: "pickleball", seating });
//   const stop = server.stream("WhatIf", { place }, onResponse, onEnd);   // and Feed, ReviewLine
//   const stop = server.follow(matchId, onUpdate, onRefusal);             // see following.js
//   await server.command("Tap", view, { tap: "stand f1" });  // and Undo, AnswerOffer, Resign, Claim
//   const prompt = await server.prompt(view, { selection: choice.selection });  // or { offering }
//   await server.call("GetTree", { place: { file: await fileField(droppedFile) } });
//   await server.edits.send({ studyId, retitle: "The final" });           // see edits.js
//   const blob = await server.fileOf("ExportStudy", { studyId, format });
//   const svg = await qrCode(server, link);
//   server.key, server.useKey(key), server.useAccessKey(key);   // put keys only after a link's `#`
//
// A call waits while the server is away, is sent again when it is back, and takes effect once.
// Request ids are made here. A command also outlives a reload. It answers with nothing: draw what
// `follow` brings. Whatever the server refuses is thrown as a Refusal, whose `message` is for people.
//
// Messages are those of proto/rallylog/v1 in camelCase, typed in messages.d.ts. A response has
// every field but the messages that are unset. So no point is `[]`, and no square is "".

import { StudyEdits } from "./edits.js";
import { follow } from "./following.js";
import { Keys, randomId } from "./keys.js";
import { METHODS } from "./methods.js";
import { Outbox } from "./outbox.js";
import { fitsInAFrame, post } from "./posts.js";
import { Refusal, Socket } from "./socket.js";

export { fileField } from "./posts.js";
export { qrCode } from "./qr.js";
export { Refusal };

/** @import { Calls, Prompt, Showing, Streams, View } from "./messages.js" */
/** @import { Update } from "./following.js" */
/** @import { Status } from "./socket.js" */
/** @typedef {"Tap" | "Undo" | "AnswerOffer" | "Resign" | "Claim"} CommandName */

export class Connection {
  #keys = new Keys(() => this.#socket.startAfresh());
  /** @type {Socket} */
  #socket = new Socket(this.#keys);
  /** @type {Outbox<CommandName>} */
  #outbox = new Outbox(this.#keys, "rallylog.unanswered.");
  edits = new StudyEdits(this, this.#keys);

  constructor() {
    for (const { name, request } of this.#outbox.left()) {
      // Its sender is gone. If it is refused, the match's view shows how things stand.
      this.#deliver(name, request).catch(() => {});
    }
  }

  get status() {
    return this.#socket.status;
  }

  /**
   * Calls the listener after each change. Gives a function that ends this.
   * @param {(status: Status) => void} listener
   */
  onStatus(listener) {
    return this.#socket.onStatus(listener);
  }

  /** The player's secret. Whoever has it can play as them. */
  get key() {
    return this.#keys.player;
  }

  /** @param {string} key that a link brought from another device */
  useKey(key) {
    this.#keys.usePlayerKey(key);
  }

  /** @param {string} key for a server whose status is "locked" */
  useAccessKey(key) {
    this.#keys.useAccessKey(key);
  }

  /** Gives the player's public id, once the server has been reached. */
  player() {
    return this.#socket.player();
  }

  /** Gives the server's time in milliseconds, to compare a view's `deadline` with. */
  now() {
    return Date.now() + this.#socket.clockOffset;
  }

  /**
   * @template {keyof Calls} Name
   * @param {Name} name
   * @param {Calls[Name]["request"]} request
   * @returns {Promise<Calls[Name]["response"]>}
   */
  call(name, request) {
    const { path, hasRequestId } = METHODS[name];
    const whole = hasRequestId ? { requestId: randomId(), ...request } : request;
    if (!fitsInAFrame(whole)) return post(this.#keys, path, whole);
    return new Promise((resolve, reject) => {
      this.#socket.open(
        path,
        () => whole,
        resolve,
        (refusal) => refusal && reject(refusal),
      );
    });
  }

  /**
   * Opens a stream, and gives a function that ends it. After a lost connection Feed and
   * WatchStudy go on from where they were, and any other stream begins again.
   * @template {keyof Streams} Name
   * @param {Name} name
   * @param {Streams[Name]["request"]} request
   * @param {(response: Streams[Name]["response"]) => void} onResponse
   * @param {(refusal?: Refusal) => void} onEnd
   */
  stream(name, request, onResponse, onEnd = () => {}) {
    let next = request;
    /** @param {any} response */
    const take = (response) => {
      if (name === "Feed") next = { ...request, after: response.cursor };
      if (name === "WatchStudy")
        next = { ...request, after: { seq: response.study.seq, hash: response.study.hash } };
      onResponse(response);
    };
    return this.#socket.open(METHODS[name].path, () => next, take, onEnd);
  }

  /**
   * Gives the file that a stream has in pieces.
   * @template {"Export" | "ExportStudy" | "ExportTournament"} Name
   * @param {Name} name
   * @param {Streams[Name]["request"]} request
   * @returns {Promise<Blob>}
   */
  fileOf(name, request) {
    /** @type {Uint8Array<ArrayBuffer>[]} */
    let pieces = [];
    const fromTheStart = () => {
      pieces = [];
      return request;
    };
    /** @param {{ data: string }} piece */
    const take = ({ data }) =>
      pieces.push(Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0)));
    return new Promise((resolve, reject) => {
      this.#socket.open(METHODS[name].path, fromTheStart, take, (refusal) =>
        refusal ? reject(refusal) : resolve(new Blob(pieces)),
      );
    });
  }

  /**
   * Gives the match as it stands, and then each change. Gives a function that ends this.
   * @param {string} matchId
   * @param {(update: Update) => void} onUpdate
   * @param {(refusal: Refusal) => void} onRefusal such as that there is no such match
   */
  follow(matchId, onUpdate, onRefusal) {
    return follow(this.#socket, matchId, onUpdate, onRefusal);
  }

  /**
   * Acts on the view that the player saw. If the line has changed since, as by a tap in another
   * tab, the refusal is REASON_STALE.
   * @template {CommandName} Name
   * @param {Name} name
   * @param {Pick<View, "matchId" | "seq" | "hash">} view
   * @param {Calls[Name]["request"]} fields
   */
  async command(name, view, fields = {}) {
    const { matchId, seq, hash } = view;
    const request = { ...fields, matchId, seen: { seq, hash }, requestId: randomId() };
    this.#outbox.keep(name, request);
    await this.#deliver(name, request);
  }

  /**
   * Gives the prompt for a half-made tap, or nothing if the match has moved on from the view.
   * @param {View} view
   * @param {import("./messages.js").Asked<Showing>} showing
   * @returns {Promise<Prompt | undefined>}
   */
  async prompt(view, showing) {
    const { matchId, step } = view;
    const now = await this.call("GetView", {
      matchId,
      step,
      showing,
      detail: "DETAIL_PRESENTATION",
    });
    return now.view?.tap === view.tap ? now.view.presentation?.prompt : undefined;
  }

  /**
   * @param {CommandName} name
   * @param {{ requestId: string }} request
   */
  async #deliver(name, request) {
    try {
      await this.call(name, { ...request, detail: "DETAIL_RECEIPT" });
    } finally {
      this.#outbox.forget(request.requestId);
    }
  }
}
