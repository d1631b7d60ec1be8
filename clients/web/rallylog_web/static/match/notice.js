// A notice lies over the court, and asks or tells one thing.

import { html } from "../shared/dom.js";

/** @import { Child } from "../shared/dom.js" */

/**
 * A `strip` keeps to the far edge, so that play can go on under it.
 * @param {"card" | "strip" | "cover"} kind
 * @param {{ title?: Child, text?: Child | Child[], buttons?: Child[] }} parts
 */
export function notice(kind, { title, text, buttons = [] }) {
  return html(
    "div",
    { class: `notice as-${kind}` },
    title && html("h2", {}, title),
    text && html("p", {}, text),
    buttons.some(Boolean) && html("div", { class: "actions" }, buttons),
  );
}
