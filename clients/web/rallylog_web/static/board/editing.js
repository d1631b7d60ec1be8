// Changes to the tree, which the keeper gets one at a time: steps, notes and variations.

import { html } from "../shared/dom.js";
import { button, mainButton } from "../parts/controls.js";
import { toastError } from "../parts/messages.js";
import { closeSheet, openSheet } from "../parts/sheet.js";

/** @import { Edit } from "./keeper.js" */
/** @import { Board } from "./screen.js" */
/** @import { TreeNode } from "./tree.js" */

const LONGEST_NOTE = 4000;

export class Editing {
  /** @type {Promise<unknown>} */
  #edits = Promise.resolve();
  /** @type {Map<string, { text: string, replaces: string }>} Notes that were left unsaved, by node. */
  #drafts = new Map();
  #board;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /** The first step of the variation that the board is in, if the viewer may change that. */
  get variation() {
    const { tree, node, keeper } = this.#board;
    const first = tree.variationOf(node);
    return first && (keeper.mayEdit || !first.isKept) ? first : undefined;
  }

  /** @param {TreeNode} node */
  keep(node) {
    if (this.#board.keeper.mayEdit) this.#send({ kind: "keep", node }).catch(toastError);
  }

  promote() {
    const node = this.variation;
    if (node) this.#send({ kind: "promote", node }).catch(toastError);
  }

  askToRemove() {
    const node = this.variation;
    if (!node) return;
    const remove = () => {
      closeSheet();
      this.remove(node).catch(toastError);
    };
    openSheet(
      "Remove this variation?",
      html("p", {}, html("b", {}, node.step), " goes, with every step and note that follows it."),
      html("div", { class: "actions" }, button("Cancel", closeSheet), mainButton("Remove", remove)),
    );
  }

  writeNote() {
    const { node, keeper } = this.#board;
    if (!keeper.mayEdit) return;
    const attributes = { rows: 5, maxlength: LONGEST_NOTE, "aria-label": "Note" };
    // A touch beside the sheet closes it, so what was typed is offered again.
    const { text, replaces } = this.#drafts.get(node.id) ?? {
      text: node.note,
      replaces: node.note,
    };
    const field = html("textarea", attributes, text);
    field.addEventListener("input", () =>
      this.#drafts.set(node.id, { text: field.value, replaces }),
    );
    const problem = html("p", { class: "problem", role: "alert" });
    // The sheet stays until the note is safe, so a refusal loses no words.
    const save = async () => {
      if (field.readOnly) return;
      const note = field.value.trim();
      field.readOnly = true;
      try {
        if (note !== replaces) await this.#send({ kind: "note", node, note, replaces });
        this.#drafts.delete(node.id);
        sheet.close();
      } catch (error) {
        problem.textContent = /** @type {Error} */ (error).message;
      }
      field.readOnly = false;
    };
    field.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && (ctrlKey || metaKey)) save();
    });
    const title = node.step ? `A note on ${node.step}` : "A note on the start";
    const sheet = openSheet(title, field, problem, mainButton("Save", save));
    field.focus();
    field.setSelectionRange(field.value.length, field.value.length);
  }

  /** @param {TreeNode} node */
  async remove(node) {
    await this.#edits;
    const { tree, keeper } = this.#board;
    if (node.isKept) return this.#send({ kind: "remove", node });
    tree.remove(node);
    keeper.onChange();
  }

  /** @param {Edit} edit */
  #send(edit) {
    const { keeper } = this.#board;
    const sent = this.#edits.then(async () => {
      if (!edit.node.isKept) await keeper.edit({ kind: "keep", node: edit.node });
      if (edit.kind !== "keep") await keeper.edit(edit);
    });
    this.#edits = sent.catch(() => {}); // Its sender is told, and later edits go on.
    return sent;
  }
}
