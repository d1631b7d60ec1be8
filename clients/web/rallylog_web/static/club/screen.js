// An event's page, for its entrants, its organiser and spectators.

import { server } from "../server.js";
import { page } from "../pages/frame.js";
import { html } from "../shared/dom.js";
import { button, icon, iconButton, optionsRow } from "../parts/controls.js";
import { download } from "../parts/files.js";
import { linkCard } from "../parts/links.js";
import { toastError } from "../parts/messages.js";
import { patch } from "../parts/patching.js";
import { openSheet } from "../parts/sheet.js";
import { timeText } from "../parts/words.js";
import { links } from "../routes.js";
import { LiveBoards } from "./boards.js";
import { entrantRow } from "./entrants.js";
import { Errand } from "./errand.js";
import { FollowedEvent } from "./following.js";
import { organiserControls } from "./organising.js";
import { bracket, pairingRow } from "./pairings.js";
import { showRulings } from "./rulings.js";
import { standingsKey, standingsTable } from "./standings.js";
import { attend } from "./usher.js";
import { gameTitle, lengthText, termsText } from "./words.js";

/** @import { PairedGame } from "../connection/messages.js" */
/** @import { Child } from "../shared/dom.js" */

const MOST_BOARDS = 12;

/** @type {(title: string, kind: string, ...children: Child[]) => HTMLElement} */
const panel = (title, kind, ...children) =>
  html("section", { class: `panel ${kind}`, "aria-label": title }, html("h2", {}, title), children);

/** @type {(id: string, code: string, signal: AbortSignal) => Promise<EventScreen>} */
export async function openEvent(id, code, signal) {
  return new EventScreen(await FollowedEvent.open(id, code), signal);
}

class EventScreen {
  /** @type {number | undefined} With none, the round on show moves on with the event. */
  #chosenRound;
  #terms = html("p", { class: "faint" });
  #progress = html("p", { class: "event-progress", role: "status" });
  #obstacle = html("p", { class: "problem", role: "alert" });
  #controls = html("section", { class: "panel organiser", "aria-label": "Organiser", tabindex: -1 });
  #standings = html("div", { class: "sideways", tabindex: 0 });
  #key = html("div");
  #bracket = html("div", { class: "bracket sideways", tabindex: 0 });
  #rounds = html("div");
  #pairings = html("ul", { class: "pairings" });
  #entrants = html("ul", { class: "entrants" });
  #history = html("ol", { class: "event-history", tabindex: 0 });

  /**
   * @param {FollowedEvent} event
   * @param {AbortSignal} signal
   */
  constructor(event, signal) {
    this.event = event;
    this.signal = signal;
    this.errand = new Errand(event);
    this.boards = new LiveBoards(event, MOST_BOARDS, signal);
    const save = () =>
      server
        .fileOf("ExportTournament", { tournamentId: event.id })
        .then((file) => download(`${event.id}.journal`, file), toastError);
    const showsCode = event.you.organiser && !event.isStarted;
    this.panels = {
      code: html("div", { class: "panel event-code" }, showsCode && this.#linkCard()),
      bracket: panel("Bracket", "event-bracket", this.#bracket),
      boards: panel("Live", "event-boards", this.boards.element),
      standings: panel("Standings", "event-standings", this.#standings, this.#key),
      pairings: panel("Pairings", "event-pairings", this.#rounds, this.#pairings),
      entrants: panel("Entrants", "event-entrants", this.#entrants),
      history: panel("History", "event-journal", this.#history, button("Save the journal", save)),
    };
    const { code, boards, standings, pairings, entrants, history } = this.panels;
    /** @param {HTMLElement[][]} stacks */
    const columns = (...stacks) =>
      html("div", { class: "event-columns" }, ...stacks.map((stack) => html("div", {}, stack)));
    this.element = page(
      this.#top(),
      columns([this.#controls], [this.errand.element]),
      this.panels.bracket,
      columns([boards, pairings], [standings]),
      columns([code], [entrants], [history]),
    );
  }

  start() {
    this.event.onChange(() => this.#draw());
    this.#draw();
    this.event.follow(this.signal);
  }

  #linkCard() {
    const { terms, isStarted, id } = this.event;
    return linkCard(terms.byInvite || isStarted ? "Scan to watch" : "Scan to sign up", links.event(id));
  }

  #top() {
    const { now, id } = this.event;
    const projector = { class: "button quiet", href: links.projector(id), "aria-label": "Projector" };
    const share = () => openSheet("Share the tournament", this.#linkCard());
    return html(
      "section",
      { class: "panel event-top" },
      html("h1", {}, html("bdi", {}, now.name)),
      html(
        "div",
        { class: "event-tools" },
        html("a", projector, icon("projector"), html("span", {}, "Projector")),
        iconButton("share", "Share", share),
      ),
      this.#terms,
      this.#progress,
      this.#obstacle,
    );
  }

  #draw() {
    if (this.signal.aborted) return;
    const { event, panels } = this;
    const { now, you } = event;
    const isDrawn = now.rounds.length > 0;
    document.title = `${now.name} · rallylog`;
    if (you.entrant && !event.isOver) attend(event.id);
    if (you.entrant && event.code) history.replaceState(null, "", links.event(event.id));
    const isLengthKnown = !event.isStarted && now.entrants.length > 1;
    patch(this.#terms, termsText(event.terms), isLengthKnown && ` · ${lengthText(now)}`);
    patch(this.#progress, now.words);
    patch(this.#obstacle, now.obstacle);
    this.errand.draw();
    this.boards.draw();
    this.#controls.hidden = !you.organiser;
    panels.code.hidden = !you.organiser || event.isStarted;
    panels.boards.hidden = !event.liveGames.length;
    panels.standings.hidden = panels.pairings.hidden = !isDrawn;
    panels.bracket.hidden = !isDrawn || event.terms.format !== "knockout";
    this.element.dataset.status = now.status;
    patch(this.#controls, you.organiser && organiserControls(event));
    patch(this.#bracket, !panels.bracket.hidden && bracket(event));
    patch(this.#standings, standingsTable(event));
    patch(this.#key, standingsKey(event));
    this.#drawPairings();
    const entrants = now.entrants.map((entrant) => entrantRow(event, entrant));
    patch(this.#entrants, entrants.length ? entrants : html("li", { class: "faint" }, "Nobody yet."));
    const entries = now.entries.map(({ time, words }) =>
      html("li", {}, html("time", { class: "faint", datetime: time }, timeText(time)), words),
    );
    patch(this.#history, entries.reverse());
  }

  #drawPairings() {
    const { event } = this;
    const { rounds } = event.now;
    const round = rounds.find(({ number }) => number === this.#chosenRound) ?? event.currentRound;
    const picker = optionsRow({
      name: "round",
      label: "Round",
      value: String(round?.number),
      options: rounds.map(({ number }) => ({ value: String(number), text: String(number) })),
      onChange: (value) => {
        this.#chosenRound = Number(value) === event.currentRound?.number ? undefined : Number(value);
        this.#drawPairings();
      },
    });
    /** @param {PairedGame} game */
    const tool = (game) =>
      event.you.organiser &&
      game.counts &&
      iconButton("dots", `Manage ${gameTitle(event, game)}`, () => showRulings(event, game.matchId));
    const pairings = round?.pairings.filter(({ entrants }) => entrants.length) ?? [];
    patch(this.#rounds, rounds.length > 1 && picker);
    patch(this.#pairings, ...pairings.map((pairing) => pairingRow(event, pairing, tool)));
    this.#pairings.classList.toggle("has-tools", event.you.organiser);
  }
}
