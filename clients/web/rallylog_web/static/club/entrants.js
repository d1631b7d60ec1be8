// Who has entered, and what the organiser can do for each of them.

import { games } from "../games.js";
import { html } from "../shared/dom.js";
import { button, capitalized, iconButton, optionsRow } from "../parts/controls.js";
import { Attempts, askForText, field, submitButton } from "../parts/forms.js";
import { linkCard } from "../parts/links.js";
import { toast, toastError } from "../parts/messages.js";
import { openSheet } from "../parts/sheet.js";
import { links } from "../routes.js";
import { botName } from "./listing.js";
import { order, ordering } from "./ordering.js";
import { isDoubles, LONGEST_NAME, nameLink } from "./words.js";

/** @import { Entrant } from "../connection/messages.js" */
/** @import { FollowedEvent } from "./following.js" */

/** @type {Record<string, string>} */
const STATUSES = {
  ENTRANT_STATUS_INVITED: "invited",
  ENTRANT_STATUS_SIGNED_UP: "not checked in",
  ENTRANT_STATUS_PRESENT: "here",
  ENTRANT_STATUS_WITHDRAWN: "withdrawn",
};

/** @type {(event: FollowedEvent, entrant: Entrant) => HTMLElement} */
export function entrantRow(event, { number, name, bot, players, status, seed, rating }) {
  const isHere = status === "ENTRANT_STATUS_PRESENT";
  const about = [seed && `seed ${seed}`, rating !== undefined && `rated ${Math.round(rating)}`];
  const badge = bot && isHere ? "bot" : STATUSES[status];
  const hasBadge = badge !== "here" || !event.isStarted;
  const isTwo = players.length > 1 && players.every(Boolean);
  return html(
    "li",
    { class: number === event.you.entrant && "is-you", "data-entrant": number },
    nameLink(event, number),
    isTwo && html("a", { class: "partner", href: links.player(players[1]) }, "and partner"),
    html("small", { class: "faint" }, about.filter(Boolean).join(" · ")),
    hasBadge && html("span", { class: isHere ? "badge won" : "badge" }, badge),
    event.you.organiser && iconButton("dots", `Manage ${name}`, () => showEntrant(event, number)),
  );
}

/** @type {(event: FollowedEvent, number: number, person: number) => string | undefined} */
const codeOf = ({ you }, number, person) =>
  you.invites.find((each) => each.entrant === number && each.person === person)?.code;

/** @type {(event: FollowedEvent, entrant: number) => void} */
function showEntrant(event, entrant) {
  const { name, players, status } = event.entrant(entrant);
  /** @type {(label: string, withdrawn: boolean) => HTMLElement} */
  const presence = (label, withdrawn) => button(label, ordering(event, label, { entrant, withdrawn }));
  const rename = () =>
    askForText("Mend the name", "Name", name, (rename) => event.direct({ entrant, rename }));
  const devices = players.map((player, index) => {
    const whose = players.length > 1 ? ` (person ${index + 1})` : "";
    const label = player ? `Move to another device${whose}` : `Show the invite${whose}`;
    return button(label, () => showInvite(event, entrant, index + 1).catch(toastError));
  });
  const isOut = status === "ENTRANT_STATUS_WITHDRAWN";
  const whileItLasts = [
    ...devices,
    status === "ENTRANT_STATUS_SIGNED_UP" && presence("Check in", false),
    isOut ? presence("Let back in", false) : presence("Withdraw", true),
  ];
  const items = [...(event.isOver ? [] : whileItLasts), button("Mend the name", rename)];
  openSheet(name, html("div", { class: "menu-items" }, items));
}

/**
 * The sheet closes once the invite is used, so that the organiser can turn to the next person.
 * @type {(event: FollowedEvent, entrant: number, person: number) => Promise<void>}
 */
async function showInvite(event, entrant, person) {
  if (!codeOf(event, entrant, person)) await event.direct({ entrant, moveSeat: person });
  const code = codeOf(event, entrant, person);
  const { name, players } = event.entrant(entrant);
  if (!code) return;
  const about = players[person - 1]
    ? "The device that opens this takes over, even in a game. The old one can then only watch."
    : "Whoever opens this first plays under this name.";
  const card = linkCard(`For ${name}`, links.event(event.id, code));
  const sheet = openSheet("Invite", html("p", {}, about), card);
  const stop = event.onChange(() => {
    if (codeOf(event, entrant, person) || !sheet.open) return;
    sheet.close();
    if (!event.isOver) toast(`${name} has used the invite.`);
  });
  sheet.addEventListener("close", stop);
}

/** @param {FollowedEvent} event */
export async function showNewEntrant(event) {
  const { botLevels } = await games();
  const attempts = new Attempts();
  const name = field("Name", { required: true, maxlength: LONGEST_NAME });
  let [kind, suggested] = ["one", ""];
  const people = [{ value: "one", text: "A person" }];
  if (isDoubles(event.terms)) people.push({ value: "two", text: "Two people" });
  const kinds = optionsRow({
    name: "entrant-kind",
    label: "Who",
    value: kind,
    options: [...people, ...botLevels.map((value) => ({ value, text: `${capitalized(value)} bot` }))],
    onChange: (value) => {
      kind = value;
      if (name.input.value !== suggested) return;
      suggested = botLevels.includes(kind) ? botName(kind, event.now.entrants) : "";
      name.input.value = suggested;
    },
  });
  function add() {
    const bot = botLevels.includes(kind) ? kind : "";
    const addEntrant = { name: name.input.value, bot, twoPeople: kind === "two" };
    const invite = () => {
      const newest = Math.max(...event.you.invites.map(({ entrant }) => entrant));
      showInvite(event, newest, 1).catch(toastError);
    };
    return order(event, "Add", { addEntrant }, bot ? undefined : invite);
  }
  const form = attempts.form(add, name.row, kinds, attempts.problem, submitButton("Add"));
  openSheet("Add an entrant", form);
  name.input.focus();
}
