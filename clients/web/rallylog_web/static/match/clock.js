// The time that is left for a tap, and claiming the match when it has run out.

import { server } from "../server.js";
import { html, sideChip } from "../shared/dom.js";
import { mainButton } from "../parts/controls.js";
import { SIDE_NAMES } from "./names.js";
import { notice } from "./notice.js";

/** @import { MatchScreen } from "./screen.js" */

/** @param {MatchScreen} screen */
function secondsLeft({ line }) {
  const { deadline } = line.now;
  if (!deadline) return undefined;
  return Math.max(Math.ceil((deadline - server.now()) / 1000), 0);
}

/** @param {number} seconds */
function clockText(seconds) {
  if (seconds >= 2 * 3600) return `${Math.floor(seconds / 3600)} h`;
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {MatchScreen} screen */
export function clock(screen) {
  const left = secondsLeft(screen);
  if (left === undefined) return undefined;
  const { next } = screen.line.now;
  return html("span", { class: "clock", role: "timer" }, sideChip(next), " ", clockText(left));
}

/** @param {MatchScreen} screen */
export function claimNotice(screen) {
  if (secondsLeft(screen) !== 0) return undefined;
  const { match, now } = screen.line;
  const late = now.next[0];
  if (screen.mySides.includes(late)) {
    return notice("strip", { text: "Time is up. A tap still counts until the match is claimed." });
  }
  const hasArbiter = !Object.values(match.holders).includes(match.creator);
  const mayClaim = hasArbiter ? match.creator === screen.me : screen.mySides.length > 0;
  const buttons = [mayClaim && mainButton("Claim the match", () => screen.command("Claim"))];
  return notice("strip", { text: `${SIDE_NAMES[late]} is out of time.`, buttons });
}
