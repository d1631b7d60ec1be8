// The entrants that an organiser lists while setting up: typed, from a sheet, and built-in bots.

import { fileField } from "../connection/index.js";
import { server } from "../server.js";
import { html } from "../shared/dom.js";
import { button, capitalized, iconButton } from "../parts/controls.js";
import { fileButton } from "../parts/files.js";
import { Attempts } from "../parts/forms.js";
import { patch } from "../parts/patching.js";

/** @import { Asked, TournamentTerms } from "../connection/messages.js" */

/** @typedef {{ name: string, bot: string }} Listed */

const ABOUT =
  "Whoever you list gets an invite of their own. " +
  "A sheet is a CSV file with the columns name and, if you like, bot.";

/**
 * Gives a name for one more bot of a level.
 * @type {(level: string, others: { name: string }[]) => string}
 */
export function botName(level, others) {
  const taken = new Set(others.map(({ name }) => name.toLowerCase()));
  let name = `${level} bot`;
  for (let count = 2; taken.has(name); count++) name = `${level} bot ${count}`;
  return capitalized(name);
}

export class ListedEntrants {
  /** @type {Listed[]} Those that were not typed. */
  #added = [];
  #typed = html("textarea", { rows: 3, "aria-label": "Names", placeholder: "One name on each line" });
  #list = html("ul", { class: "added", tabindex: -1 });
  #attempts = new Attempts();
  #onChange;

  /**
   * @param {string[]} levels
   * @param {() => Asked<TournamentTerms>} terms
   * @param {() => unknown} onChange
   */
  constructor(levels, terms, onChange) {
    this.terms = terms;
    this.#onChange = onChange;
    this.#typed.addEventListener("input", onChange);
    /** @param {string} bot */
    const addBot = (bot) => this.#set([...this.#added, { name: botName(bot, this.all), bot }]);
    const bots = levels.map((level) => button(`+ ${capitalized(level)} bot`, () => addBot(level)));
    this.element = html(
      "div",
      { class: "form" },
      this.#typed,
      html("p", { class: "row-about" }, ABOUT),
      html("div", { class: "adders" }, fileButton("Add a sheet", (file) => this.read(file)), bots),
      this.#attempts.problem,
      this.#list,
    );
  }

  get all() {
    const names = this.#typed.value.split("\n").map((line) => line.trim());
    return [...names.filter(Boolean).map((name) => ({ name, bot: "" })), ...this.#added];
  }

  /** @param {File} sheet */
  read(sheet) {
    return this.#attempts.run(async () => {
      const request = { terms: this.terms(), file: await fileField(sheet) };
      const { listed } = await server.call("PreviewTournament", request);
      if (!listed.length) throw new Error(`${sheet.name} has no names.`);
      this.#set([...this.#added, ...listed.map(({ name, bot }) => ({ name, bot }))]);
    });
  }

  /** @param {Listed[]} added */
  #set(added) {
    this.#added = added;
    const rows = added.map(({ name }, place) => {
      const remove = () => this.#set(this.#added.filter((_, each) => each !== place));
      return html("li", {}, html("bdi", {}, name), iconButton("close", `Remove ${name}`, remove));
    });
    patch(this.#list, rows);
    this.#onChange();
  }
}
