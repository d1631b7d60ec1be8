// What the organiser can do about one game: its clocks, its result, and playing it again.

import { html } from "../shared/dom.js";
import { button, optionsRow } from "../parts/controls.js";
import { Attempts, field, submitButton } from "../parts/forms.js";
import { closeSheet, openSheet } from "../parts/sheet.js";
import { go, links } from "../routes.js";
import { order, ordering } from "./ordering.js";
import { gameTitle } from "./words.js";

/** @import { PairedGame } from "../connection/messages.js" */
/** @import { Frame } from "../match/frames.js" */
/** @import { Child } from "../shared/dom.js" */
/** @import { FollowedEvent } from "./following.js" */

const ADDED_SECONDS = 60;
const LONGEST_REASON = 150;

/** @type {(event: FollowedEvent, game: PairedGame) => string[][]} */
const namedSides = (event, { south, north }) => [
  ["S", event.entrant(south).name],
  ["N", event.entrant(north).name],
];

/** @type {(event: FollowedEvent, matchId: string, choosePlace?: () => unknown) => void} */
export function showRulings(event, matchId, choosePlace = () => go(links.goOn(matchId))) {
  const game = event.game(matchId);
  if (!game) return;
  /** @type {(label: string, command: import("./ordering.js").Command) => HTMLElement} */
  const item = (label, command) => button(label, ordering(event, label, { matchId, ...command }));
  const clocks = [
    item(game.paused ? "Resume the clocks" : "Pause the clocks", { pause: !game.paused }),
    ...namedSides(event, game).map(([side, name]) =>
      item(`Add a minute for ${name}`, { addTime: { side, seconds: ADDED_SECONDS } }),
    ),
  ];
  const wasCutShort = game.result && game.result.by !== "ENDING_SCORE";
  const goOn = () => {
    closeSheet();
    choosePlace();
  };
  const replay = () => {
    const about = html("p", {}, "The game is played again from its start, in a new match.");
    askWhy("Play it again", about, (label, reason) =>
      order(event, label, { matchId, replay: true, reason }),
    );
  };
  openSheet(
    gameTitle(event, game),
    html(
      "div",
      { class: "menu-items" },
      !game.result && clocks,
      wasCutShort && button("Go on from where it stopped", () => showGoingOn(event, matchId)),
      button("Go on from an earlier point", goOn),
      button("Play it again", replay),
      button(game.result ? "Overrule the result" : "Rule on the result", () => showRule(event, game)),
    ),
  );
}

/** @type {(event: FollowedEvent, game: PairedGame) => void} */
function showRule(event, game) {
  let rule = "";
  const winners = optionsRow({
    name: "winner",
    label: "Winner",
    value: rule,
    options: [...namedSides(event, game), ["void", "Nobody"]].map(([value, text]) => ({ value, text })),
    onChange: (value) => {
      rule = value;
    },
  });
  askWhy("Rule", winners, async (label, reason) => {
    if (!rule) throw new Error("Choose who wins.");
    await order(event, label, { matchId: game.matchId, rule, reason });
  });
}

/**
 * With no frame, the game goes on from where it stopped.
 * @type {(event: FollowedEvent, matchId: string, frame?: Frame) => void}
 */
export function showGoingOn(event, matchId, frame) {
  const place = frame ? placeText(frame) : "the place where this one stopped";
  const about = `Both sides are taken to a new match at ${place}, with fresh luck and full clocks.`;
  const goOn = { step: frame?.step };
  askWhy("Go on", html("p", {}, about), (label, reason) =>
    order(event, label, { matchId, goOn, reason }, () => go(links.event(event.id))),
  );
}

/** @param {Frame} frame */
function placeText({ step, rally, score }) {
  const when = rally || !step ? "the start of a rally" : `step ${step}`;
  return `${when} (South ${score.S}, North ${score.N})`;
}

/** @type {(label: string, above: Child, send: (label: string, reason: string) => Promise<void>) => void} */
function askWhy(label, above, send) {
  const attempts = new Attempts();
  const attributes = { required: true, maxlength: LONGEST_REASON, placeholder: "Everyone sees this" };
  const reason = field("Reason", attributes);
  const submit = () => send(label, reason.input.value);
  openSheet(label, attempts.form(submit, above, reason.row, attempts.problem, submitButton(label)));
}
