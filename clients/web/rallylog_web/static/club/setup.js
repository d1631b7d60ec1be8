// Setting up an event.

import { games } from "../games.js";
import { server } from "../server.js";
import { given } from "../match/frames.js";
import { PACES, Plan } from "../menu/plan.js";
import { ABOUT_BANKS, bankOptions, settingRow } from "../menu/rows.js";
import { page } from "../pages/frame.js";
import { fill, html } from "../shared/dom.js";
import { optionsRow, titleOf } from "../parts/controls.js";
import { takeDrops } from "../parts/files.js";
import { Attempts, field } from "../parts/forms.js";
import { patch } from "../parts/patching.js";
import { recall, remember } from "../parts/remembered.js";
import { goInstead, links } from "../routes.js";
import { ListedEntrants } from "./listing.js";
import { FORMATS, isDoubles, LONGEST_NAME, lengthText } from "./words.js";

const USUAL_ENTRANTS = 8;
/** These decide whether an event fits an evening, so they are not put away. */
const LENGTH_SETTINGS = ["points", "scoring"];
const USUAL_CHOICES = {
  format: "swiss",
  rounds: "",
  games: "1",
  pace: "usual",
  minutes: "10",
  increment: "5",
  allowance: "10",
  expected: "",
  entry: "anyone",
  checkIn: "no",
  rated: "yes",
  seeds: "rating",
  people: "one",
};
/** @type {Record<string, string>} */
const ABOUT_FORMATS = {
  swiss: "Everyone plays each round, against someone on about the same points.",
  "round-robin": "Everyone meets everyone.",
  knockout: "The loser of a pairing is out.",
};

/** @param {AbortSignal} signal */
export async function openSetup(signal) {
  const setup = new Setup(new Plan(await games(), "event-plan"));
  await setup.check();
  setup.drawMore();
  const words = "Drop a sheet to list its entrants";
  takeDrops(() => ({ words, take: (file) => setup.listed.read(file) }), signal);
  return { element: page(setup.form()) };
}

class Setup {
  #chosen = { ...USUAL_CHOICES, ...recall("event-choices", {}) };
  #name = field("Name", { required: true, maxlength: LONGEST_NAME, placeholder: "Club night" });
  #gameRows = html("div", { class: "rows" });
  #lengthRows = html("div", { class: "rows" });
  #playRows = html("div", { class: "rows" });
  #entryRows = html("div", { class: "rows" });
  #moreRows = html("div", { class: "rows" });
  #outlook = html("p", { role: "status" });
  #asked = 0;

  /** @param {Plan} plan has the game and its settings */
  constructor(plan) {
    this.plan = plan;
    this.listed = new ListedEntrants(plan.botLevels, () => this.#terms, this.check);
  }

  get #terms() {
    const { plan } = this;
    const chosen = this.#chosen;
    const bank = plan.preview?.banks[PACES.indexOf(chosen.pace)];
    const isOwn = chosen.pace === "other";
    return {
      game: plan.guide.game,
      settings: plan.settings,
      format: chosen.format,
      games: Number(chosen.games),
      rounds: chosen.format === "swiss" ? Number(chosen.rounds) : 0,
      bank: isOwn ? 60 * Number(chosen.minutes) : bank?.seconds,
      increment: isOwn ? Number(chosen.increment) : bank?.increment,
      allowance: chosen.allowance ? 60 * Number(chosen.allowance) : undefined,
      checkIn: chosen.checkIn === "yes",
      byInvite: chosen.entry === "invited",
      rated: chosen.rated === "yes",
      seedByRating: chosen.seeds === "rating",
    };
  }

  get #isDoubles() {
    return isDoubles(this.plan.preview ?? this.plan);
  }

  /** Asks the server how long it would take. Only the latest answer counts. */
  check = async () => {
    const asked = ++this.#asked;
    await this.plan.check();
    this.#draw();
    const listed = this.listed.all.length;
    const guess = this.#chosen.entry === "invited" ? 2 : USUAL_ENTRANTS;
    const entrants = Math.max(listed, Number(this.#chosen.expected) || guess);
    const answer = await server
      .call("PreviewTournament", { terms: this.#terms, entrants })
      .catch((/** @type {Error} */ error) => error);
    if (asked !== this.#asked) return;
    const isRefused = answer instanceof Error;
    patch(this.#outlook, isRefused ? answer.message : `${entrants} entrants: ${lengthText(answer)}`);
    this.#outlook.className = isRefused ? "problem" : "faint";
  };

  form() {
    const attempts = new Attempts();
    const form = attempts.form(
      () => this.#create(),
      html("h1", {}, "A new tournament"),
      this.#name.row,
      this.#gameRows,
      this.#lengthRows,
      html("details", {}, html("summary", {}, "More settings"), this.#moreRows),
      html("h2", {}, "Rounds and time"),
      this.#playRows,
      html("h2", {}, "Entrants"),
      this.#entryRows,
      this.listed.element,
      attempts.problem,
      html("div", { class: "go" }, this.#outlook, html("button", { class: "main play" }, "Create")),
    );
    form.classList.add("panel", "new-event");
    return form;
  }

  /** The typed settings are drawn once for a game, so that nothing disturbs the typing. */
  drawMore() {
    const { plan } = this;
    const { moreRows } = plan.guide;
    const onLength = moreRows.filter(({ name }) => LENGTH_SETTINGS.includes(name));
    const others = moreRows.filter((row) => !onLength.includes(row));
    fill(this.#lengthRows, ...onLength.map((row) => settingRow(plan, row, this.check, false)));
    fill(this.#moreRows, ...others.map((row) => settingRow(plan, row, this.check, true)));
  }

  async #create() {
    await this.plan.check();
    const twoPeople = this.#isDoubles && this.#chosen.people === "two";
    const { tournament } = await server.call("CreateTournament", {
      name: this.#name.input.value,
      terms: this.#terms,
      entrants: this.listed.all.map((each) => ({ ...each, twoPeople: twoPeople && !each.bot })),
    });
    goInstead(links.event(given(tournament).tournamentId));
  }

  #draw() {
    const { plan } = this;
    const { format, pace, checkIn } = this.#chosen;
    const game = optionsRow({
      name: "game",
      label: "Game",
      value: plan.guide.game,
      options: plan.guides.map(({ game }) => ({ value: game, text: titleOf(game) })),
      onChange: (game) => {
        plan.change({ game });
        this.check().then(() => this.drawMore());
      },
    });
    const settings = plan.guide.mainRows.filter(({ isPaddle }) => !isPaddle);
    patch(this.#gameRows, game, ...settings.map((row) => settingRow(plan, row, this.check, false)));
    const banks = Object.fromEntries(bankOptions(plan).map(({ value, text }) => [value, text]));
    const aboutCheckIn = checkIn === "yes" ? "Only those who have checked in are paired." : "";
    patch(
      this.#playRows,
      this.#options("format", "Pairing", FORMATS, ABOUT_FORMATS[format]),
      format === "swiss" && this.#number("rounds", "Rounds", { placeholder: "As many as needed" }),
      this.#number("games", "Games a pairing", { required: true }),
      this.#options("pace", "Clock", { ...banks, other: "Other" }, ABOUT_BANKS),
      pace === "other" && this.#number("minutes", "Minutes", { min: 0.1, step: "any" }),
      pace === "other" && this.#number("increment", "Seconds a turn", { min: 0, step: "any" }),
      this.#number("allowance", "Minutes to turn up", { min: 0.1, step: "any" }),
      this.#options("rated", "Rated", { yes: "Yes", no: "No" }),
    );
    patch(
      this.#entryRows,
      this.#options("entry", "Open to", { anyone: "Anyone", invited: "Those listed" }),
      this.#number("expected", "Expected", { min: 2, placeholder: "How many will play" }),
      this.#options("checkIn", "Check-in", { no: "Not needed", yes: "Needed" }, aboutCheckIn),
      this.#options("seeds", "Seeds", { rating: "By rating", entry: "By order of entry" }),
      this.#isDoubles && this.#options("people", "A listed name is", { one: "One person", two: "Two people" }),
    );
  }

  /** @type {(name: keyof typeof USUAL_CHOICES, value: string) => void} */
  #choose(name, value) {
    this.#chosen[name] = value;
    remember("event-choices", this.#chosen);
    this.check();
  }

  /** @type {(name: keyof typeof USUAL_CHOICES, label: string, texts: Record<string, string>, about?: string) => HTMLElement} */
  #options(name, label, texts, about) {
    return optionsRow({
      name: `event-${name}`,
      label,
      about,
      value: this.#chosen[name],
      options: Object.entries(texts).map(([value, text]) => ({ value, text })),
      onChange: (value) => this.#choose(name, value),
    });
  }

  /** @type {(name: keyof typeof USUAL_CHOICES, label: string, attributes: import("../shared/dom.js").Attributes) => HTMLElement} */
  #number(name, label, attributes) {
    const { row, input } = field(label, { type: "number", min: 1, "data-key": name, ...attributes });
    input.value = this.#chosen[name];
    input.addEventListener("input", () => input.validity.valid && this.#choose(name, input.value));
    return row;
  }
}
