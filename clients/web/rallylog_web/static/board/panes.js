// What is round the table: the bar, the panes, their tabs and the arrows. On a phone one pane at a
// time lies over the cards and the choices, so the court never leaves the screen.

import { otherSide } from "../match/names.js";
import { html } from "../shared/dom.js";
import { button, icon, iconButton } from "../parts/controls.js";
import { patch } from "../parts/patching.js";
import { optionsPane } from "./options-view.js";
import { retryControls } from "./retry-view.js";
import { ReviewView } from "./review-view.js";
import { share, showMenu } from "./sheets.js";
import { StepsView } from "./steps-view.js";

/** @import { Child } from "../shared/dom.js" */
/** @import { Board } from "./screen.js" */

/** @typedef {"court" | "review" | "steps" | "options" | "keeper"} Tab */

/** @type {(tab: Tab, title: string, ...children: Child[]) => HTMLElement} */
const pane = (tab, title, ...children) =>
  html("section", { class: `pane pane-${tab}`, "aria-label": title, tabindex: 0 }, children);

export class Panes {
  /** @type {Tab} */
  #tab;
  #options = pane("options", "Options");
  #controls = html("nav", { class: "controls", "aria-label": "The board" });
  #review;
  #steps;
  #board;

  /**
   * @param {Board} board
   * @param {Tab} tab
   */
  constructor(board, tab) {
    const { panel } = board.keeper;
    this.#board = board;
    this.#tab = tab;
    this.#review = new ReviewView(board);
    this.#steps = new StepsView(board);
    const own = panel && pane("keeper", panel.title, panel.element);
    board.table.element.append(
      html("div", { class: "panes first" }, own, pane("review", "Review", this.#review.element)),
      html(
        "div",
        { class: "panes second" },
        this.#options,
        pane("steps", "Steps", this.#steps.element),
      ),
      this.#controls,
    );
  }

  /** @param {Tab} tab */
  show(tab) {
    this.#tab = tab;
    this.#board.draw();
  }

  draw() {
    const board = this.#board;
    const { table, retrying } = board;
    table.element.dataset.tab = retrying.isOn ? "court" : this.#tab;
    table.element.classList.toggle("retrying", retrying.isOn);
    patch(table.bar, this.#bar());
    patch(this.#controls, retrying.isOn ? retryControls(board) : [this.#tabs(), this.#arrows()]);
    if (retrying.isOn) return;
    patch(this.#options, optionsPane(board));
    this.#review.draw();
    this.#steps.draw();
  }

  #bar() {
    const board = this.#board;
    const { keeper, position, bottom, reviewing, retrying } = board;
    const { scene, score } = position.frame;
    const call = scene.call || `${score[bottom]}-${score[otherSide(bottom)]}`;
    const offLine = this.#offLineWords();
    const action = offLine
      ? button("Back to game", () => board.walking.leaveVariation(), { class: "main" })
      : reviewing.graded.length > 0 && button("Retry mistakes", () => retrying.begin());
    return [
      html(
        "a",
        { class: "button quiet", href: keeper.home, "aria-label": "Leave the board" },
        icon("back"),
      ),
      html(
        "h1",
        {},
        html("b", { class: "call" }, call),
        " ",
        html(
          "span",
          { class: offLine ? "off-line" : "faint" },
          offLine || scene.conditions || keeper.title,
        ),
      ),
      html(
        "div",
        { class: "tools" },
        !retrying.isOn && action,
        iconButton("share", "Share", () => share(board)),
        iconButton("more", "More", () => showMenu(board)),
      ),
    ];
  }

  /** Gives nothing while the board is on the played line. */
  #offLineWords() {
    const { walking, node, tree } = this.#board;
    if (!walking.followed) return tree.isPlayed(node) ? "" : "A variation";
    const { name, nodes } = walking.followed;
    return `${name} ${nodes.indexOf(node) + 1}/${nodes.length}`;
  }

  #tabs() {
    const { panel } = this.#board.keeper;
    /** @type {(tab: Tab, title: string) => HTMLElement} */
    const tabButton = (tab, title) => {
      const onclick = () => {
        this.#board.table.moveCursor(undefined);
        this.show(tab);
      };
      return button(title, onclick, { class: "tab", "aria-pressed": String(tab === this.#tab) });
    };
    return html(
      "div",
      { class: "tabs" },
      tabButton("review", "Review"),
      tabButton("court", "Try"),
      tabButton("options", "Options"),
      tabButton("steps", "Steps"),
      panel && tabButton("keeper", panel.title),
    );
  }

  #arrows() {
    const { walking } = this.#board;
    return html(
      "div",
      { class: "arrows" },
      iconButton("first", "The start", () => walking.toStart()),
      iconButton("rally-back", "Previous rally", () => walking.rallyBack()),
      iconButton("back", "Previous step", () => walking.back()),
      iconButton("on", "Next step", () => walking.on()),
      iconButton("rally-on", "Next rally", () => walking.rallyOn()),
      iconButton("last", "The end", () => walking.toEnd()),
    );
  }
}
