// Both sides' clocks, giving time, and claiming the match when a side has run out.

import { server } from "../server.js";
import { html, sideChip } from "../shared/dom.js";
import { mainButton } from "../parts/controls.js";
import { toast, toastError } from "../parts/messages.js";
import { patch } from "../parts/patching.js";
import { SIDE_NAMES, otherSide, seatTitle } from "./names.js";
import { notice } from "./notice.js";

/** @import { Event } from "../connection/messages.js" */
/** @import { MatchScreen } from "./screen.js" */

export const GIVEN_SECONDS = 15;
const LOW_SECONDS = 20;
const TENTHS_BELOW = 10;

/** @param {number} seconds */
function clockText(seconds) {
  if (seconds < TENTHS_BELOW) return `0:0${(Math.floor(seconds * 10) / 10).toFixed(1)}`;
  const whole = Math.floor(seconds);
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  /** @param {number} part */
  const padded = (part) => String(part).padStart(2, "0");
  return `${hours ? `${hours}:${padded(minutes)}` : minutes}:${padded(whole % 60)}`;
}

export class Clocks {
  #screen;
  #timer = 0;
  #wasLate = false;

  /** @param {MatchScreen} screen */
  constructor(screen) {
    this.#screen = screen;
  }

  /** A player of one side may give the other time, unless the match has an arbiter. */
  get mayGiveTime() {
    const { line, mySides, arbiter } = this.#screen;
    return Boolean(line.now.clock) && !line.now.result && mySides.length === 1 && !arbiter;
  }

  giveTime(side = "", seconds = GIVEN_SECONDS) {
    const matchId = this.#screen.line.match.id;
    server.call("AddTime", { matchId, side, seconds }).catch(toastError);
  }

  /** Draws only the clocks, and does so again just when the running one's digits change. */
  draw() {
    const { line, table, bottom } = this.#screen;
    const { clock } = line.now;
    this.stop();
    if (!clock) return;
    patch(table.clocks, this.#face(bottom), this.#face(otherSide(bottom)));
    this.#wasLate = this.#isLate;
    if (!clock.running || this.#wasLate) return;
    const left = this.#secondsLeft(clock.running);
    const wait = left % (left < TENTHS_BELOW ? 0.1 : 1);
    // After an outage a clock stands for a while, and the wait stays as short as it is.
    this.#timer = setTimeout(() => this.#tick(), Math.max(wait * 1000 + 2, 30));
  }

  stop() {
    clearTimeout(this.#timer);
  }

  /** @param {Partial<Event>} event */
  tell({ timeAdded, resumed }) {
    if (timeAdded) toast(`${seatTitle(timeAdded.side)} gets ${timeAdded.seconds} seconds more.`);
    if (resumed) toast("The clocks run again.");
  }

  notice() {
    const screen = this.#screen;
    const { clock } = screen.line.now;
    const isArbiter = screen.arbiter === screen.me;
    if (clock?.paused) {
      const matchId = screen.line.match.id;
      const resume = () => server.call("Resume", { matchId }).catch(toastError);
      const buttons = [isArbiter && mainButton("Resume", resume)];
      return notice("strip", { text: "The arbiter has paused the clocks.", buttons });
    }
    if (!clock || !this.#isLate) return undefined;
    if (screen.mySides.includes(clock.running)) {
      const text = "Time is up. A tap still counts until the match is claimed.";
      return notice("strip", { text });
    }
    const mayClaim = screen.arbiter ? isArbiter : screen.mySides.length > 0;
    const buttons = [mayClaim && mainButton("Claim the match", () => screen.command("Claim"))];
    return notice("strip", { text: `${SIDE_NAMES[clock.running]} is out of time.`, buttons });
  }

  get #isLate() {
    const { deadline } = this.#screen.line.now;
    return deadline !== undefined && deadline <= server.now();
  }

  #tick() {
    if (this.#isLate !== this.#wasLate) this.#screen.draw();
    else this.draw();
  }

  /** @param {string} side */
  #secondsLeft(side) {
    const { clock, deadline } = this.#screen.line.now;
    const left = (side === "S" ? clock?.south : clock?.north) ?? 0;
    if (side !== clock?.running || !deadline) return left;
    return Math.max(Math.min(left, (deadline - server.now()) / 1000), 0);
  }

  /** @param {string} side */
  #face(side) {
    const { match, now } = this.#screen.line;
    const left = this.#secondsLeft(side);
    const full = match.bank?.seconds ?? match.clock ?? 0;
    const isLow = left < Math.min(full / 2, LOW_SECONDS);
    const looks = ["clock", side === now.clock?.running && "running", isLow && "low"];
    return html(
      "span",
      { class: looks.filter(Boolean).join(" "), role: "timer", "data-side": side },
      sideChip(side),
      clockText(left),
      Boolean(now.clock?.paused) && html("small", {}, "paused"),
    );
  }
}
