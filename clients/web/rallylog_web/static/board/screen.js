// The analysis board: a keeper's tree on the table.
//
// How this works: `Walking` holds the node that is on show, and its position. Each feature is a small
// controller that reads this board, and calls `draw` when it has changed. `draw` makes the table's
// state and the panes anew. keeper.js says what the board needs of whoever keeps its tree.

import { guideOf } from "../games.js";
import { otherSide } from "../match/names.js";
import { showCards } from "../match/sheets.js";
import { html } from "../shared/dom.js";
import { announce, toastError } from "../parts/messages.js";
import { patch } from "../parts/patching.js";
import { openSheet } from "../parts/sheet.js";
import { Table } from "../table/table.js";
import { Address } from "./address.js";
import { Editing } from "./editing.js";
import { listenToBoardKeys } from "./keys.js";
import { chancesOfChoices } from "./options-view.js";
import { Overlay } from "./overlay.js";
import { Panes } from "./panes.js";
import { Positions } from "./positions.js";
import { remarkOn } from "./remark.js";
import { retryAdvice, retryButtons } from "./retry-view.js";
import { Retrying } from "./retrying.js";
import { Reviewing } from "./reviewing.js";
import { Trying } from "./trying.js";
import { nodeAt, Walking } from "./walking.js";
import { Weighing } from "./weighing.js";

/** @import { Guide } from "../connection/messages.js" */
/** @import { Child } from "../shared/dom.js" */
/** @import { Court } from "../shared/scenes.js" */
/** @import { Keeper } from "./keeper.js" */
/** @import { Position } from "./positions.js" */
/** @import { TreeNode } from "./tree.js" */

const SECRETS = "Other steps can be tried once the match is over and nothing is hidden.";

/**
 * Opens the board at the place that the address names. A place that is not there is told of, and the
 * board opens at the start.
 * @type {(keeper: Keeper, signal: AbortSignal) => Promise<Board>}
 */
export async function openBoard(keeper, signal) {
  const { tree } = keeper;
  const positions = new Positions(keeper);
  const path = keeper.pathOfAddress() ?? { step: 0, tried: [] };
  const node = (await nodeAt({ tree, positions }, path).catch(toastError)) ?? tree.start;
  const [position, court, guide] = await Promise.all([
    positions.at(node),
    positions.court(),
    guideOf(keeper.game),
  ]);
  return new Board(keeper, { positions, node, position, court, guide }, signal);
}

export class Board {
  #isTurnedRound = false;
  #glides = false;
  #overlay = new Overlay(this);
  #gauge = html("div", { class: "gauge", "aria-hidden": "true" }, html("div"));

  /**
   * @param {Keeper} keeper
   * @param {{ positions: Positions, node: TreeNode, position: Position, court: Court, guide: Guide }} opened
   * @param {AbortSignal} signal ends it
   */
  constructor(keeper, { positions, node, position, court, guide }, signal) {
    this.keeper = keeper;
    this.tree = keeper.tree;
    this.positions = positions;
    this.court = court;
    this.guide = guide;
    this.signal = signal;
    this.walking = new Walking(this, node, position);
    this.address = new Address(this);
    this.trying = new Trying(this);
    this.editing = new Editing(this);
    this.reviewing = new Reviewing(this);
    this.weighing = new Weighing(this);
    this.retrying = new Retrying(this);
    this.table = new Table(court, {
      onChoose: (choice) => this.trying.choose(choice),
      onInspect: () => showCards(this.table, guide),
      signal,
    });
    this.element = this.table.element;
    this.element.classList.add("board");
    this.table.notices.before(this.#gauge);
    this.panes = new Panes(
      this,
      this.tree.isPlayed(node) && !keeper.hasSecrets ? "review" : "steps",
    );
  }

  /** Begins once the table is on the page, since the court measures its words. */
  start() {
    document.title = `Analysis · ${this.keeper.title} · rallylog`;
    this.keeper.onChange = () => {
      this.walking.recover();
      this.address.update();
      this.draw();
    };
    listenToBoardKeys(this);
    this.reviewing.start();
    this.arriveFrom(this.node);
  }

  /** Goes where the address now points, as after Back. Says whether that is on this board. */
  followAddress() {
    const path = this.keeper.pathOfAddress();
    if (!path) return false;
    this.retrying.stop();
    this.address.forget();
    this.walking.goToPath(path).catch(toastError);
    return true;
  }

  /** @returns {TreeNode} */
  get node() {
    return this.walking.node;
  }

  /** @returns {Position} */
  get position() {
    return this.walking.position;
  }

  /** @returns {string} */
  get bottom() {
    const own = this.keeper.mySide ?? "S";
    return this.#isTurnedRound ? otherSide(own) : own;
  }

  turnRound() {
    this.#isTurnedRound = !this.#isTurnedRound;
    this.draw();
  }

  /** @type {(title: string, ...children: (Child | Child[])[]) => HTMLDialogElement} It has the sides' colors. */
  openSheet(title, ...children) {
    const sheet = openSheet(title, ...children);
    Object.assign(sheet.dataset, { south: this.court.paddles.S, north: this.court.paddles.N });
    return sheet;
  }

  /**
   * Draws the step that has just come onto the table, and tells a screen reader.
   * @param {TreeNode} before
   */
  arriveFrom(before) {
    if (this.signal.aborted) return;
    const { node, position, retrying } = this;
    this.#glides = node.parent === before || before.parent === node;
    this.trying.reset();
    this.table.moveCursor(undefined);
    this.weighing.restart();
    this.address.update();
    this.draw();
    if (retrying.isOn || node === before) return;
    const { told, resultText } = position.frame;
    const { headline, text } = remarkOn(this) ?? {};
    const words = [told.said, told.ending, told.why, resultText, headline, text, node.note];
    announce(words.filter(Boolean).join(" "));
  }

  draw() {
    // If its step has been removed, the board is on its way to another.
    if (this.signal.aborted || !this.tree.has(this.node)) return;
    const { table, position, retrying, keeper, node } = this;
    const { scene, next, score, told, wanted, resultText } = position.frame;
    const mayChoose = !retrying.isOn || retrying.state.name === "asking";
    const seats = Object.keys(scene.seats);
    const { headline = "", text = "" } =
      (!retrying.isOn && !this.tree.isPlayed(node) && remarkOn(this)) || {};
    table.show({
      ...{ scene, next, score, shots: position.shots, glides: this.#glides, bottom: this.bottom },
      names: Object.fromEntries(seats.map((seat) => [seat, keeper.names[seat[0]]])),
      said: [told.said, told.ending, headline, text].filter(Boolean).join(" "),
      wanted: resultText || (keeper.hasSecrets ? `${wanted} ${SECRETS}` : wanted),
      prompt: mayChoose ? this.trying.prompt : undefined,
      advice: retrying.isOn ? retryAdvice(this) : undefined,
      chances: chancesOfChoices(this),
    });
    this.#overlay.draw();
    patch(table.tray, retrying.isOn && retryButtons(this));
    this.#drawGauge();
    this.panes.draw();
    Object.assign(this.element.dataset, { step: node.number, node: node.id });
  }

  /** The near side's chance of the game, by the review or else by the options. */
  #drawGauge() {
    const { bottom, node, reviewing, weighing } = this;
    const south = reviewing.of(node)?.south?.game;
    const { seat = "S", options = [] } = weighing.comparison ?? {};
    const [side, chance] = south === undefined ? [seat[0], options[0]?.game?.p] : ["S", south];
    const level = /** @type {HTMLElement} */ (this.#gauge.firstChild);
    this.#gauge.className = `gauge side-${otherSide(bottom)} ${chance === undefined ? "unknown" : ""}`;
    level.className = `side-${bottom}`;
    if (chance !== undefined)
      level.style.height = `${100 * (side === bottom ? chance : 1 - chance)}%`;
  }
}
