// What an event wants of this viewer now, and the way to do it.

import { html } from "../shared/dom.js";
import { button, mainButton } from "../parts/controls.js";
import { Attempts, askToConfirm, field, withSubmit } from "../parts/forms.js";
import { linkCard } from "../parts/links.js";
import { patch } from "../parts/patching.js";
import { recall, remember } from "../parts/remembered.js";
import { myName } from "../players/known.js";
import { go, links } from "../routes.js";
import { isDoubles, LONGEST_NAME, nameLink } from "./words.js";

/** @import { FollowedEvent } from "./following.js" */

const USED_INVITE = "This invite has been used or replaced. The organiser can make a new one.";
const WITHDRAWING = "You are paired no more, and forfeit any game that you have not begun.";

/** @type {(event: FollowedEvent, attempts: Attempts, then?: () => void) => HTMLElement} */
export function signUpForm(event, attempts, then) {
  const mayBeTwo = isDoubles(event.terms);
  const label = mayBeTwo ? "Your side's name" : "Your name";
  const { row, input } = field(label, { required: true, maxlength: LONGEST_NAME });
  myName().then((taken) => {
    input.value ||= taken ?? recall("entrant-name", "");
  });
  const two = html("input", { type: "checkbox" });
  async function signUp() {
    await event.enter({ signUp: { name: input.value, twoPeople: two.checked } });
    remember("entrant-name", input.value.trim());
    then?.();
  }
  const asTwo = html("label", { class: "tick" }, two, "We are two people, on two devices");
  return attempts.form(signUp, mayBeTwo && asTwo, withSubmit(row, "Sign up"));
}

export class Errand {
  #attempts = new Attempts();
  #who = html("p", { class: "faint" });
  #words = html("p", { class: "errand-words", role: "status" });
  #actions = html("div", { class: "adders" });
  #invite = html("div");
  #inviteCode = "";
  #form;
  #event;

  /** @param {FollowedEvent} event */
  constructor(event) {
    this.#event = event;
    this.#form = signUpForm(event, this.#attempts);
    this.element = html(
      "section",
      { class: "panel errand form", "aria-label": "You", tabindex: -1 },
      [this.#who, this.#words, this.#form, this.#actions, this.#attempts.problem, this.#invite],
    );
  }

  draw() {
    const event = this.#event;
    const { errand, entrant, invitedAs, words, organiser } = event.you;
    const isStale = Boolean(event.code) && !invitedAs && !entrant && !event.isOver;
    const hadFocus = this.#form.contains(document.activeElement);
    const hasNoPart = !event.code && (organiser || event.isOver || errand === "ERRAND_WATCH");
    this.element.hidden = hasNoPart && !entrant;
    this.#form.hidden = errand !== "ERRAND_SIGN_UP" || Boolean(invitedAs) || isStale;
    if (hadFocus && this.#form.hidden) this.element.focus();
    patch(this.#who, entrant > 0 && ["You are ", nameLink(event, entrant), "."]);
    patch(this.#words, isStale ? USED_INVITE : words);
    patch(this.#actions, this.#buttons());
    this.#drawInvite();
  }

  #buttons() {
    const event = this.#event;
    const { errand, entrant, invitedAs } = event.you;
    /** @param {Parameters<FollowedEvent["enter"]>[0]} command */
    const sending = (command) => () => this.#attempts.run(() => event.enter(command));
    const withdraw = () =>
      askToConfirm("Withdraw?", [WITHDRAWING], "Withdraw", () => event.enter({ withdraw: true }));
    const last = event.games.filter((game) => [game.south, game.north].includes(entrant)).at(-1);
    const analysis = last?.result && { class: "button", href: links.analysis(last.matchId) };
    return [
      invitedAs &&
        !entrant &&
        mainButton(`Play as ${invitedAs}`, sending({ signUp: { code: event.code } })),
      errand === "ERRAND_CHECK_IN" && mainButton("Check in", sending({ checkIn: true })),
      errand === "ERRAND_PLAY" &&
        mainButton("Go to your game", () => go(links.match(event.you.matchId))),
      analysis && html("a", analysis, "Analyse your last game"),
      errand === "ERRAND_WAIT" && button("Withdraw", withdraw),
    ];
  }

  #drawInvite() {
    const { id, you } = this.#event;
    const own = you.invites.find(({ entrant, person }) => entrant === you.entrant && person === 2);
    const code = own?.code ?? "";
    if (code === this.#inviteCode) return;
    this.#inviteCode = code;
    patch(this.#invite, code && linkCard("For your partner to scan", links.event(id, code)));
  }
}
