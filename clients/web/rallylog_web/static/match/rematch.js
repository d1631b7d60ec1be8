// The end of a match, and a rematch with the sides swapped.
//
// A rematch has a label that names the match before it, which is how the other players find it.
// A seat is kept for its player with the invite code that brought them together. Where this
// browser does not know that code, the seat is open.

import { server } from "../server.js";
import { html } from "../shared/dom.js";
import { button, mainButton } from "../parts/controls.js";
import { announce, toastError } from "../parts/messages.js";
import { go, links } from "../routes.js";
import { matchOf } from "./frames.js";
import { codesOf } from "./invites.js";
import { labelOf, otherSide, SIDE_NAMES } from "./names.js";
import { notice } from "./notice.js";
import { joinMatch, startMatch } from "./starting.js";

/** @import { Match } from "./frames.js" */
/** @import { MatchScreen } from "./screen.js" */

const LOOK_EVERY_MS = 2000;

/** @param {string} seat */
const opposite = (seat) => otherSide(seat[0]) + seat.slice(1);

export class Rematch {
  /** @type {Match | undefined} One that a player of this match has started. */
  #offered;
  #isBusy = false;
  #isPutAway = false;
  #screen;

  /** @param {MatchScreen} screen */
  constructor(screen) {
    this.#screen = screen;
    const timer = setInterval(() => this.#lookIfWaiting(), LOOK_EVERY_MS);
    screen.signal.addEventListener("abort", () => clearInterval(timer));
  }

  /** The seats of the other people. */
  get #others() {
    const { match, now } = this.#screen.line;
    return match.seats.filter((seat) => !now.seats.includes(seat) && !match.bots[seat]);
  }

  get isPossible() {
    const { match, now } = this.#screen.line;
    return Boolean(now.result) && now.seats.length > 0 && !match.labels.tournament;
  }

  async #lookIfWaiting() {
    if (!this.isPossible || !this.#others.length || this.#offered || this.#isBusy) return;
    if (document.hidden) return;
    this.#isBusy = true;
    await this.#look().catch(toastError);
    this.#isBusy = false;
    if (!this.#offered) return;
    this.#isPutAway = false;
    announce("A rematch is on offer.");
    this.#screen.draw();
  }

  async #look() {
    const { id, holders } = this.#screen.line.match;
    const { matches } = await server.call("ListMatches", { labels: { "rematch-of": id } });
    const players = Object.values(holders);
    const oldestFirst = matches.map(matchOf).reverse();
    this.#offered = oldestFirst.find(({ creator, result }) => players.includes(creator) && !result);
  }

  async play() {
    if (this.#screen.isLeaving) return;
    this.#screen.isLeaving = true;
    try {
      if (this.#others.length) await this.#look();
      await (this.#offered ? this.#join(this.#offered) : this.#start());
    } catch (error) {
      this.#screen.isLeaving = false;
      toastError(error);
    }
  }

  /** @param {Match} rematch */
  async #join(rematch) {
    const { match, now } = this.#screen.line;
    const codes = codesOf(match.id);
    const isSeated = Object.values(rematch.holders).includes(await server.player());
    for (const seat of isSeated ? [] : now.seats) {
      if (rematch.openSeats.includes(opposite(seat))) await joinMatch(rematch.id, "", opposite(seat));
      else await joinMatch(rematch.id, codes[seat] ?? Object.values(codes)[0]);
    }
    go(links.match(rematch.id));
  }

  #start() {
    const { guide, line } = this.#screen;
    const { match, now } = line;
    const [codes, others] = [codesOf(match.id), this.#others];
    const shared = others.length === 1 ? Object.values(codes)[0] : undefined;
    const known = others.filter((seat) => codes[seat] ?? shared);
    const invites = Object.fromEntries(known.map((seat) => [opposite(seat), codes[seat] ?? shared]));
    const bots = Object.entries(match.bots).map(([seat, level]) => [opposite(seat), level]);
    const [first, second] = guide.mainRows.filter((row) => row.isPaddle);
    const settings = { ...match.settings };
    if (first && second) {
      [settings[first.name], settings[second.name]] = [settings[second.name], settings[first.name]];
    }
    /** @type {Record<string, string>} */
    const labels = { "rematch-of": match.id };
    if (match.labels.north) labels.south = match.labels.north;
    if (match.labels.south) labels.north = match.labels.south;
    const seating = {
      seats: now.seats.map(opposite),
      invites,
      bots: Object.fromEntries(bots),
      openSeats: others.filter((seat) => !known.includes(seat)).map(opposite),
      clock: match.clock,
      undo: match.undo,
    };
    return startMatch({ game: match.game, settings, labels, seating }, invites);
  }

  notice() {
    const screen = this.#screen;
    const { result, resultText, score } = screen.shown;
    if (!result) this.#isPutAway = false;
    if (!result || this.#isPutAway) return undefined;
    const winner = result.winner;
    const isMine = screen.mySides.length === 1 && screen.mySides[0] === winner;
    const name = winner && (labelOf(screen.line.match, winner) ?? SIDE_NAMES[winner]);
    const putAway = () => {
      this.#isPutAway = true;
      screen.draw();
    };
    const points = `${score[screen.bottom]}–${score[otherSide(screen.bottom)]}`;
    return notice("card", {
      title: isMine ? "You win!" : name ? `${name} wins` : "No winner",
      text: [html("b", { class: "final-score" }, points), resultText],
      buttons: [
        button("Look back", putAway),
        this.isPossible && mainButton(this.#offered ? "Accept rematch" : "Rematch", () => this.play()),
      ],
    });
  }
}
