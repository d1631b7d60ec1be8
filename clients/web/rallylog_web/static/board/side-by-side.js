// Two lines on two courts, stepped through together from where they part.

import { server } from "../server.js";
import { given } from "../match/frames.js";
import { otherSide } from "../match/names.js";
import { CourtView } from "../shared/court.js";
import { fill, html, percent, sideChip, svg } from "../shared/dom.js";
import { button, iconButton } from "../parts/controls.js";
import { toast, toastError } from "../parts/messages.js";
import { patch } from "../parts/patching.js";
import { closeSheet } from "../parts/sheet.js";
import { endOfLine, lineTo } from "./tree.js";

/** @import { Board } from "./screen.js" */
/** @import { TreeNode } from "./tree.js" */
/** @import { NamedLine } from "./walking.js" */

/**
 * Gives every line of the tree from its start. The one that was played comes first.
 * @type {(board: Board) => NamedLine[]}
 */
function allLines({ tree }) {
  const ends = tree.nodes.filter((node) => !node.children.length && !tree.isPlayed(node));
  const variations = ends.map((end) => {
    const { step, tried } = tree.pathTo(end);
    const more = tried.length > 4 ? ` … ${tried.at(-1)}` : "";
    return { name: `${step + 1}. ${tried.slice(0, 4).join(", ")}${more}`, nodes: lineTo(end) };
  });
  return [{ name: "As played", nodes: tree.played }, ...variations];
}

/**
 * @param {Board} board
 * @param {NamedLine[]} [pair] Without it, the board's own line is set beside the played one.
 */
export async function showSideBySide(board, pair = []) {
  const named = pair.map(({ name, nodes }) => ({ name, nodes: lineTo(given(nodes.at(-1))) }));
  const lines = [...named, ...allLines(board)];
  if (lines.length < 2) return toast("Try another tap first. That makes a second line.");
  const own = lines.findIndex(({ nodes }) => nodes.at(-1) === endOfLine(board.node));
  const chosen = pair.length ? [0, 1] : [0, own > 0 ? own : lines.length - 1];
  await new SideBySide(board, lines, chosen).open();
}

class SideBySide {
  /** How many steps after the fork the courts are. */
  #ahead = 1;
  #controls = html("div", { class: "stepping" });
  #board;
  #lines;
  #halves;

  /**
   * @param {Board} board
   * @param {NamedLine[]} lines
   * @param {number[]} chosen
   */
  constructor(board, lines, chosen) {
    this.#board = board;
    this.#lines = lines;
    this.#halves = chosen.map((choice, place) => {
      const options = lines.map(({ name }, value) =>
        html("option", { value, selected: value === choice }, name),
      );
      const label = place ? "The second line" : "The first line";
      return {
        picker: html("select", { "aria-label": label, onchange: () => this.#show(1) }, options),
        court: new CourtView(svg("svg", { role: "img" }), board.court, board.bottom),
        words: html("div", { class: "half-words", "aria-live": "polite" }),
        chance: html("p", { class: "half-chance" }),
        /** @type {TreeNode | undefined} */
        node: undefined,
      };
    });
  }

  open() {
    const halves = this.#halves.map((half) => {
      const openIt = () => {
        closeSheet();
        this.#board.walking.jumpTo(half.node);
      };
      const { picker, court, words, chance } = half;
      return html(
        "div",
        { class: "half" },
        picker,
        court.element,
        chance,
        words,
        button("Go here", openIt),
      );
    });
    const sheet = this.#board.openSheet(
      "Side by side",
      html("div", { class: "halves" }, halves),
      this.#controls,
    );
    sheet.classList.add("wide");
    sheet.addEventListener("keydown", ({ key, target }) => {
      const move = { ArrowLeft: -1, "[": -1, ArrowRight: 1, "]": 1 }[key];
      if (move && !(target instanceof HTMLSelectElement)) this.#show(this.#ahead + move);
    });
    return this.#show(1);
  }

  /** Gives each line from the fork. One that goes on and on stops with the other's last rally. */
  #fromTheFork() {
    const both = this.#halves.map(({ picker }) => this.#lines[picker.selectedIndex].nodes);
    const fork = both[0].filter((node) => both[1][node.number] === node).length - 1;
    const lastRally = Math.min(...both.map((nodes) => nodes[nodes.length - 1].caption.rally));
    const rally = Math.max(lastRally, ...both.map((nodes) => nodes[fork + 1]?.caption.rally ?? 0));
    return both.map((nodes) => nodes.slice(fork).filter(({ caption }) => caption.rally <= rally));
  }

  /** @param {number} ahead */
  async #show(ahead) {
    const both = this.#fromTheFork();
    const most = Math.max(...both.map((nodes) => nodes.length - 1));
    this.#ahead = Math.max(0, Math.min(ahead, most));
    const [atFork, atEnd] = [this.#ahead === 0, this.#ahead === most];
    patch(
      this.#controls,
      iconButton("first", "Where they part", () => this.#show(0)),
      iconButton("back", "Previous step", () => this.#show(this.#ahead - 1)),
      html(
        "span",
        { class: "faint" },
        atFork ? "The fork" : atEnd ? "The end" : `${this.#ahead} of ${most}`,
      ),
      iconButton("on", "Next step", () => this.#show(this.#ahead + 1)),
      iconButton("last", "The end of both", () => this.#show(Infinity)),
    );
    const shown = both.map((nodes, place) =>
      this.#showHalf(place, nodes[Math.min(this.#ahead, nodes.length - 1)]),
    );
    await Promise.all(shown).catch(toastError);
  }

  /** @type {(place: number, node: TreeNode) => Promise<void>} */
  async #showHalf(place, node) {
    const half = this.#halves[place];
    if (half.node === node) return;
    half.node = node;
    const { frame, shots } = await this.#board.positions.at(node);
    if (half.node !== node) return;
    half.court.show({ scene: frame.scene, next: frame.next, shots });
    for (const piece of half.court.element.querySelectorAll("[id]")) piece.removeAttribute("id");
    const { said, ending, why } = frame.told;
    fill(
      half.words,
      html("p", {}, said || "The game begins.", " ", html("b", {}, ending), " ", why),
    );
    const { bottom } = this.#board;
    const score = html("b", {}, `${frame.score[bottom]}–${frame.score[otherSide(bottom)]}`);
    fill(half.chance, score);
    if (frame.legal.length === 0 || frame.rally) return;
    const { comparison } = await server.call("GetOptions", {
      place: this.#board.positions.placeOf(node),
    });
    if (half.node !== node) return;
    const { seat, options } = given(comparison);
    const { p } = given(options[0].rally);
    fill(
      half.chance,
      score,
      " ",
      sideChip(bottom),
      ` ~${percent(seat[0] === bottom ? p : 1 - p)} of the rally`,
    );
  }
}
