// The options at the board's place, which sharpen for as long as it stays there.

import { server } from "../server.js";
import { given } from "../match/frames.js";
import { recall, remember } from "../parts/remembered.js";

/** @import { Comparison } from "../connection/messages.js" */
/** @import { Board } from "./screen.js" */
/** @import { TreeNode } from "./tree.js" */

// Someone who is only passing through a step costs the server nothing.
const DWELL_MS = 300;

export class Weighing {
  isOn = recall("shows-options", true);
  /** Why the server gave no options here. */
  refusal = "";
  /** @type {WeakMap<TreeNode, Comparison>} */
  #known = new WeakMap();
  #stop = () => {};
  #board;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
    board.signal.addEventListener("abort", () => this.#stop());
  }

  /** @returns {"off" | "no choice" | "refused" | "sharpening" | "finished"} */
  get state() {
    const { node, position, retrying } = this.#board;
    if (!this.isOn || retrying.isOn) return "off";
    if (!position.frame.legal.length) return "no choice";
    if (this.refusal) return "refused";
    return this.at(node)?.finished ? "finished" : "sharpening";
  }

  get comparison() {
    return this.state === "off" ? undefined : this.at(this.#board.node);
  }

  /** @param {TreeNode} node */
  at(node) {
    return this.#known.get(node);
  }

  toggle() {
    this.isOn = !this.isOn;
    remember("shows-options", this.isOn);
    this.restart();
    this.#board.draw();
  }

  /** Ends the work for the place before, and begins that for this one. */
  restart() {
    this.#stop();
    this.refusal = "";
    if (this.state !== "sharpening") return;
    const timer = setTimeout(() => this.#ask(), DWELL_MS);
    this.#stop = () => clearTimeout(timer);
  }

  #ask() {
    const board = this.#board;
    const { node } = board;
    this.#stop = server.stream(
      "WhatIf",
      { place: board.positions.placeOf(node) },
      ({ comparison }) => {
        this.#known.set(node, given(comparison));
        board.draw();
      },
      (refusal) => {
        this.refusal = refusal?.message ?? "";
        board.draw();
      },
    );
  }
}

/**
 * Says how a tap stands among the options. Whether it can be told from the best is the server's word.
 * @param {Comparison} comparison
 * @param {string} tap
 * @returns {{ rank: "best" | "close" | "worse", best: string, behind: number } | undefined}
 */
export function standingOf({ options }, tap) {
  const [best] = options;
  const option = options.find((each) => each.tap === tap);
  if (!option) return undefined;
  const rank = option === best ? "best" : option.close ? "close" : "worse";
  const behind = Math.max(given(best.rally).p - given(option.rally).p, 0);
  return { rank, best: best.tap, behind };
}
