// The match that the menu describes. It is remembered for the next visit.

import { server } from "../server.js";
import { SIDE_NAMES, sidesOf } from "../match/names.js";
import { recall, remember } from "../parts/remembered.js";

/** @import { ListGamesResponse, PreviewMatchResponse, UndoPolicy } from "../connection/messages.js" */

/** @typedef {"me" | "bot" | "friend" | "anyone"} Player */

/** The banks of a preview, in its order. */
export const PACES = ["quick", "usual", "slow"];

export class Plan {
  /** @type {PreviewMatchResponse | undefined} */
  preview;
  /** Why the server would refuse these settings. */
  problem = "";
  #asked = 0;

  /**
   * @param {ListGamesResponse} games
   * @param {string} name under which it is remembered
   */
  constructor({ guides, botLevels }, name = "plan") {
    const usual = {
      game: guides[0].game,
      /** @type {Record<string, Record<string, string>>} by game */
      settings: {},
      /** @type {Record<string, Player>} by seat */
      players: {},
      /** @type {Record<string, string>} */
      labels: {},
      level: "casual",
      /** @type {string | undefined} a pace, seconds a tap, or "" for none */
      clock: undefined,
      undo: "",
      rated: false,
    };
    this.guides = guides;
    this.botLevels = botLevels;
    this.chosen = { ...usual, ...recall(name, {}) };
    this.name = name;
  }

  get guide() {
    return this.guides.find(({ game }) => game === this.chosen.game) ?? this.guides[0];
  }

  /** Only those that the player has chosen. */
  get settings() {
    return withoutEmpty(this.chosen.settings[this.guide.game] ?? {});
  }

  get seats() {
    return this.preview?.seats ?? [];
  }

  /** A rated game has me on one side only, and no bot. */
  get mayBeRated() {
    return sidesOf(this.seatsOf("me")).length === 1 && !this.seatsOf("bot").length;
  }

  get isRated() {
    return this.chosen.rated && this.mayBeRated;
  }

  /** Until the player chooses, only a game with another person has a clock. */
  get clock() {
    const hasGuests = this.seatsOf("friend").length + this.seatsOf("anyone").length > 0;
    if (this.isRated) return this.chosen.clock || "usual";
    return this.chosen.clock ?? (hasGuests ? "usual" : "");
  }

  /** @param {string} seat */
  playerOf(seat) {
    return this.chosen.players[seat] ?? (seat[0] === "S" ? "me" : "bot");
  }

  /** @param {Player} player */
  seatsOf(player) {
    return this.seats.filter((seat) => this.playerOf(seat) === player);
  }

  /** @param {Partial<Plan["chosen"]>} changes */
  change(changes) {
    Object.assign(this.chosen, changes);
    remember(this.name, this.chosen);
  }

  /** @type {(name: string, value: string) => void} */
  set(name, value) {
    const settings = { ...this.settings, [name]: value };
    this.change({ settings: { ...this.chosen.settings, [this.guide.game]: settings } });
  }

  /** Asks the server what it makes of the settings. Only the latest answer counts. */
  async check() {
    const asked = ++this.#asked;
    const request = { game: this.guide.game, settings: this.settings };
    const answer = await server
      .call("PreviewMatch", request)
      .catch((/** @type {Error} */ error) => error);
    if (asked !== this.#asked) return;
    this.problem = answer instanceof Error ? answer.message : "";
    if (!(answer instanceof Error)) this.preview = answer;
  }

  /**
   * My name labels a side that is all mine, unless I have both.
   * @type {(myName: string | undefined) => Record<string, string>}
   */
  #ownLabel(myName) {
    const mine = this.seatsOf("me");
    const [side, other] = sidesOf(mine);
    const isShared = this.seats.some((seat) => seat[0] === side && !mine.includes(seat));
    return myName && side && !other && !isShared
      ? { [SIDE_NAMES[side].toLowerCase()]: myName }
      : {};
  }

  /**
   * Gives the request for CreateMatch. A seat that it does not name gets an invite.
   * @param {string | undefined} myName
   */
  request(myName) {
    const { level, labels } = this.chosen;
    const undo = this.isRated ? "off" : this.chosen.undo;
    const { clock } = this;
    const seats = this.seatsOf("me");
    const seating = {
      seats,
      noSeat: !seats.length,
      bots: Object.fromEntries(this.seatsOf("bot").map((seat) => [seat, level])),
      openSeats: this.seatsOf("anyone"),
      clock: Number(clock) || undefined,
      bank: this.preview?.banks[PACES.indexOf(clock)],
      undo: undo ? /** @type {UndoPolicy} */ (`UNDO_POLICY_${undo.toUpperCase()}`) : undefined,
    };
    return {
      game: this.guide.game,
      settings: this.settings,
      labels: { ...this.#ownLabel(myName), ...withoutEmpty(labels) },
      rated: this.isRated,
      seating,
    };
  }
}

/** @param {Record<string, string>} values */
function withoutEmpty(values) {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value));
}
