// An event that is open: how it stands, kept up to date, and the ways to act in it.

import { server } from "../server.js";
import { given } from "../match/frames.js";
import { toast } from "../parts/messages.js";
import { reopen } from "../routes.js";

/** @import { Refusal } from "../connection/index.js" */
/** @import { Calls, PairedGame, Tournament, TournamentRound } from "../connection/messages.js" */

/** @type {(round: TournamentRound) => PairedGame[]} */
export const gamesOf = (round) => round.pairings.flatMap(({ games }) => games);

export class FollowedEvent {
  /** @type {Set<() => void>} */
  #listeners = new Set();

  /** @type {(tournamentId: string, code?: string) => Promise<FollowedEvent>} */
  static async open(tournamentId, code = "") {
    const { tournament } = await server.call("GetTournament", { tournamentId, code });
    return new FollowedEvent(given(tournament), code);
  }

  /**
   * @param {Tournament} now
   * @param {string} code the invite that the address had, if any
   */
  constructor(now, code) {
    this.now = now;
    this.id = now.tournamentId;
    this.code = code;
    this.terms = given(now.terms);
  }

  get you() {
    return given(this.now.you);
  }

  get isStarted() {
    return this.now.status !== "TOURNAMENT_STATUS_SIGNING_UP";
  }

  get isOver() {
    return this.now.status === "TOURNAMENT_STATUS_OVER";
  }

  get games() {
    return this.now.rounds.flatMap(gamesOf);
  }

  get liveGames() {
    return this.games.filter(({ result }) => !result);
  }

  /** The first round with a game in play, or else the last that has had a game. */
  get currentRound() {
    const begun = this.now.rounds.filter((round) => gamesOf(round).length > 0);
    const live = begun.find((round) => gamesOf(round).some(({ result }) => !result));
    return live ?? begun.at(-1) ?? this.now.rounds.at(-1);
  }

  /** @param {number} number */
  entrant(number) {
    return this.now.entrants[number - 1];
  }

  /** @param {string} id */
  game(id) {
    return this.games.find(({ matchId }) => matchId === id);
  }

  /** @param {AbortSignal} signal ends it */
  follow(signal) {
    if (signal.aborted) return;
    /** @param {Refusal} [refusal] */
    const onEnd = (refusal) => {
      if (!refusal || refusal.reason === "REASON_LOG_GONE") this.follow(signal);
      else if (refusal.reason === "REASON_NO_TOURNAMENT") reopen();
      else toast(`${this.now.name} no longer updates by itself. ${refusal.message}`);
    };
    const stop = server.stream(
      "WatchTournament",
      { tournamentId: this.id, code: this.code },
      ({ tournament }) => this.#take(given(tournament)),
      onEnd,
    );
    signal.addEventListener("abort", stop);
  }

  /**
   * Calls the listener after each change. Gives a function that ends this.
   * @param {() => void} listener
   */
  onChange(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** @param {Calls["EnterTournament"]["request"]} command */
  async enter(command) {
    this.#takeAnswer(await server.call("EnterTournament", { tournamentId: this.id, ...command }));
  }

  /** @param {Calls["DirectTournament"]["request"]} command */
  async direct(command) {
    this.#takeAnswer(await server.call("DirectTournament", { tournamentId: this.id, ...command }));
  }

  /** @param {{ tournament?: Tournament }} answer which the watch may have overtaken */
  #takeAnswer({ tournament }) {
    if (tournament && tournament.seq > this.now.seq) this.#take(tournament);
  }

  /** @param {Tournament} now */
  #take(now) {
    this.now = now;
    for (const listener of this.#listeners) listener();
  }
}
