// Small courts that move with the games in play.

import { server } from "../server.js";
import { courtOf, frameOf } from "../match/frames.js";
import { CourtView } from "../shared/court.js";
import { html, svg } from "../shared/dom.js";
import { patch } from "../parts/patching.js";
import { links } from "../routes.js";

/** @import { Update } from "../connection/following.js" */
/** @import { PairedGame } from "../connection/messages.js" */
/** @import { FollowedEvent } from "./following.js" */

export class LiveBoards {
  element = html("div", { class: "live-boards" });
  /** @type {Map<string, LiveBoard>} by match */
  #boards = new Map();

  /**
   * @param {FollowedEvent} event
   * @param {number} most Each board is a stream of its own.
   * @param {AbortSignal} signal
   */
  constructor(event, most, signal) {
    this.event = event;
    this.most = most;
    signal.addEventListener("abort", () => {
      for (const board of this.#boards.values()) board.stop();
    });
  }

  /** The games that have a board. */
  get games() {
    return this.event.liveGames.slice(0, this.most);
  }

  draw() {
    const { games } = this;
    for (const [id, board] of this.#boards) {
      if (games.some(({ matchId }) => matchId === id)) continue;
      board.stop();
      board.element.remove();
      this.#boards.delete(id);
    }
    for (const game of games) {
      const board = this.#boards.get(game.matchId) ?? new LiveBoard(game.matchId);
      if (!this.#boards.has(game.matchId)) this.element.append(board.element);
      this.#boards.set(game.matchId, board);
      board.label(this.event, game);
    }
    this.element.dataset.count = String(games.length);
  }
}

class LiveBoard {
  #north = html("span", { class: "board-side side-N" });
  #south = html("span", { class: "board-side side-S" });
  #picture = html("span", { class: "picture", "aria-hidden": "true" });
  /** @type {CourtView | undefined} */
  #court;
  #frameRequest = 0;

  /** @param {string} matchId */
  constructor(matchId) {
    const link = { class: "live-board", href: links.match(matchId) };
    const versus = html("span", { class: "offstage" }, " v ");
    this.element = html("a", link, this.#north, versus, this.#picture, this.#south);
    /** @param {Update} update Bots tap faster than a screen draws. */
    const take = (update) => {
      cancelAnimationFrame(this.#frameRequest);
      this.#frameRequest = requestAnimationFrame(() => this.#show(update));
    };
    this.stop = server.follow(matchId, take, () => this.#picture.replaceChildren());
  }

  /** @type {(event: FollowedEvent, game: PairedGame) => void} */
  label(event, game) {
    const { south = 0, north = 0 } = game.score ?? {};
    /** @type {(number: number, points: number) => (HTMLElement | false)[]} */
    const line = (number, points) => [
      html("bdi", {}, event.entrant(number).name),
      south + north > 0 && html("b", {}, String(points)),
    ];
    patch(this.#north, line(game.north, north));
    patch(this.#south, line(game.south, south));
    this.element.classList.toggle("is-paused", game.paused);
  }

  /** @param {Update} update */
  #show({ view, court }) {
    if (!this.#court) {
      this.#court = new CourtView(svg("svg"), courtOf(court));
      this.#picture.append(this.#court.element);
      Object.assign(this.element.dataset, { south: court.paddles.S, north: court.paddles.N });
    }
    const { scene, next, step } = frameOf(view);
    const shots = scene.shot ? [{ ...scene.shot, word: "" }] : [];
    this.#court.show({ scene: { ...scene, aims: [] }, next, shots, glides: true });
    for (const piece of this.#picture.querySelectorAll("[id]")) piece.removeAttribute("id");
    this.element.dataset.step = String(step);
  }
}
