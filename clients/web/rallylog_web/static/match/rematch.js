// The end of a match, and a rematch with the sides swapped.
//
// A rematch has a label that names the match before it, which is how the other players find it.
// Their seats are open ones, since the two sides share no secret. The menu does not list them.

import { server } from "../server.js";
import { html } from "../shared/dom.js";
import { button, mainButton } from "../parts/controls.js";
import { announce, toastError } from "../parts/messages.js";
import { go, links } from "../routes.js";
import { given, matchOf } from "./frames.js";
import { otherSide, sideName } from "./names.js";
import { notice } from "./notice.js";
import { createMatch, joinMatch } from "./starting.js";

/** @import { Match } from "./frames.js" */
/** @import { MatchScreen } from "./screen.js" */

/** @param {string} seat */
const opposite = (seat) => otherSide(seat[0]) + seat.slice(1);

export class Rematch {
  /** @type {Match | undefined} One that a player of this match has started. */
  #offered;
  #isAwaiting = false;
  #isUnderWay = false;
  #isPutAway = false;
  #screen;

  /** @param {MatchScreen} screen */
  constructor(screen) {
    this.#screen = screen;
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

  get #filter() {
    return { labels: { "rematch-of": this.#screen.line.match.id } };
  }

  /** Once the match is over, listens for a rematch that another of its players starts. */
  async awaitOffer() {
    if (!this.isPossible || !this.#others.length || this.#isAwaiting) return;
    this.#isAwaiting = true;
    const { signal } = this.#screen;
    const after = await this.#look().catch(toastError);
    if (!after || signal.aborted) return;
    const request = { after, filter: this.#filter, follow: true };
    const stop = server.stream("Feed", request, ({ changes }) => {
      if (changes.length) this.#look().catch(toastError);
    });
    signal.addEventListener("abort", stop);
  }

  /** Finds the oldest rematch that is not over, and gives the feed's cursor. */
  async #look() {
    const { matches, cursor } = await server.call("ListMatches", this.#filter);
    const players = Object.values(this.#screen.line.match.holders);
    const known = this.#offered;
    const oldestFirst = matches.map(matchOf).reverse();
    this.#offered = oldestFirst.find(({ creator, result }) => players.includes(creator) && !result);
    if (this.#offered && !known && !this.#isUnderWay) {
      this.#isPutAway = false;
      announce("A rematch is on offer.");
      this.#screen.draw();
    }
    return cursor;
  }

  async play() {
    if (this.#isUnderWay) return;
    this.#isUnderWay = true;
    try {
      await this.#look();
      if (!this.#offered) {
        await this.#create();
        await this.#look(); // If two players asked at once, both go to the older one.
      }
      const rematch = given(this.#offered);
      await this.#join(rematch);
      go(links.match(rematch.id));
    } catch (error) {
      this.#isUnderWay = false;
      toastError(error);
    }
  }

  /** @param {Match} rematch */
  async #join(rematch) {
    const mine = this.#screen.line.now.seats.map(opposite);
    for (const seat of mine.filter((each) => rematch.holders[each] !== this.#screen.me)) {
      await joinMatch(rematch.id, "", seat);
    }
  }

  async #create() {
    const { guide, line } = this.#screen;
    const { match, now } = line;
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
      bots: Object.fromEntries(bots),
      openSeats: this.#others.map(opposite),
      clock: match.clock,
      bank: match.bank,
      undo: match.undo,
    };
    await createMatch({ game: match.game, settings, labels, seating, rated: match.rated });
  }

  notice() {
    const screen = this.#screen;
    const { result, resultText, score, told } = screen.shown;
    if (!result) this.#isPutAway = false;
    if (!result || this.#isPutAway) return undefined;
    const winner = result.winner;
    const isMine = screen.mySides.length === 1 && screen.mySides[0] === winner;
    const name = winner && sideName(screen.line.match, winner, []);
    const putAway = () => {
      this.#isPutAway = true;
      screen.draw();
    };
    const points = `${score[screen.bottom]}–${score[otherSide(screen.bottom)]}`;
    const how = result.by === "ENDING_SCORE" ? `${told.ending} ${told.why}` : resultText;
    const leaving =
      screen.eventGame.isLeaving &&
      html("small", { class: "leaving faint" }, "You go back to the tournament in a moment.");
    return notice("card", {
      title: isMine ? "You win!" : name ? `${name} wins` : "No winner",
      text: [html("b", { class: "final-score" }, points), how, leaving],
      buttons: [
        button("Look back", putAway),
        button("Analyse", () => go(links.analysis(screen.line.match.id))),
        screen.eventGame.backButton(),
        this.isPossible &&
          mainButton(this.#offered ? "Accept rematch" : "Rematch", () => this.play()),
      ],
    });
  }
}
