// A sheet over the screen: a dialog that Escape, its button or a touch outside closes.

import { html } from "../shared/dom.js";
import { iconButton } from "./controls.js";

/** @import { Child } from "../shared/dom.js" */

/**
 * Opens a sheet in place of any other.
 * @param {string} title
 * @param {(Child | Child[])[]} children
 */
export function openSheet(title, ...children) {
  closeSheet();
  const heading = html("h2", { id: "sheet-title" }, title);
  /** @type {HTMLDialogElement} */
  const sheet = html(
    "dialog",
    {
      class: "sheet",
      "aria-labelledby": "sheet-title",
      onclose: () => sheet.remove(),
      onclick: (event) => event.target === sheet && sheet.close(),
    },
    html("div", { class: "sheet-top" }, heading, iconButton("close", "Close", closeSheet)),
    html("div", { class: "sheet-body", tabindex: 0 }, ...children),
  );
  document.body.append(sheet);
  sheet.showModal();
  return sheet;
}

export function closeSheet() {
  const sheet = document.querySelector("dialog");
  sheet?.close();
  sheet?.remove();
}

/**
 * Does something once no sheet is open, so that it takes away nothing that is being typed.
 * @param {() => unknown} action
 */
export function afterTheSheet(action) {
  const sheet = document.querySelector("dialog[open]");
  if (sheet) sheet.addEventListener("close", () => afterTheSheet(action));
  else action();
}
