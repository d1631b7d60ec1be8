// The plain board's keeper. It remembers the edits in this browser, and makes them again on the
// source's tree after a reload, or when another tab adds one.

import { given } from "../match/frames.js";
import { recall, remember } from "../parts/remembered.js";
import { lineTo, StepTree } from "./tree.js";

/** @import { Caption, GetTreeResponse } from "../connection/messages.js" */
/** @import { Edit } from "./keeper.js" */
/** @import { NewStep } from "./tree.js" */

/**
 * @typedef {{ kind: "keep", steps: NewStep[], captions: Caption[] }
 *   | { kind: "remove" | "promote", id: string }
 *   | { kind: "note", id: string, note: string }} StoredEdit
 */

export class BrowserKeeper {
  mayEdit = true;
  onChange = () => {};
  #name;

  /**
   * @param {string} id of the match or the file
   * @param {GetTreeResponse} source
   * @param {AbortSignal} signal
   */
  constructor(id, source, signal) {
    this.#name = `board.${id}`;
    this.game = source.game;
    this.hasSecrets = source.hasSecrets;
    this.hasCards = source.hasCards;
    this.tree = StepTree.of(given(source.tree), source.captions);
    this.#makeAll();
    /** @param {StorageEvent} event */
    const onStorage = ({ key }) => {
      if (!key?.endsWith(this.#name)) return;
      this.tree.load(given(source.tree), source.captions);
      this.#makeAll();
      this.onChange();
    };
    addEventListener("storage", onStorage, { signal });
  }

  /** @param {Edit} edit */
  async edit(edit) {
    if (edit.kind === "remove" && this.tree.isPlayed(edit.node)) {
      throw new Error("That step was really played, so it stays.");
    }
    const stored = storedForm(edit);
    remember(this.#name, [...this.#edits, stored]);
    this.#make(stored);
    this.onChange();
  }

  /**
   * Gives the edits to the board of another source with the same steps.
   * @param {string} id
   */
  copyEditsTo(id) {
    remember(`board.${id}`, [...recall(`board.${id}`, []), ...this.#edits]);
  }

  /** @returns {StoredEdit[]} */
  get #edits() {
    return recall(this.#name, []);
  }

  #makeAll() {
    for (const edit of this.#edits) this.#make(edit);
  }

  /** @param {StoredEdit} edit */
  #make(edit) {
    const { tree } = this;
    if (edit.kind === "keep") {
      for (const node of tree.graft(edit.steps, edit.captions)) node.isKept = true;
      return;
    }
    // An undo in the match may have taken the step away, or the match may have come to play it.
    const node = tree.find(edit.id);
    if (!node) return;
    if (edit.kind === "note") node.note = edit.note;
    else if (edit.kind === "promote") tree.promote(node);
    else if (!tree.isPlayed(node)) tree.remove(node);
  }
}

/** @type {(edit: Edit) => StoredEdit} */
function storedForm(edit) {
  const { id } = edit.node;
  if (edit.kind === "note") return { kind: "note", id, note: edit.note };
  if (edit.kind !== "keep") return { kind: edit.kind, id };
  const nodes = lineTo(edit.node).filter((node) => !node.isKept);
  return {
    kind: "keep",
    steps: nodes.map((node) => ({ id: node.id, parent: given(node.parent).id, step: node.step })),
    captions: nodes.map((node) => node.caption),
  };
}
