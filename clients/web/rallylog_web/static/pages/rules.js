// A game's summary of its rules. It is written in a little Markdown: headings, lists, tables, bold.

import { html } from "../shared/dom.js";
import { titleOf } from "../parts/controls.js";
import { openSheet } from "../parts/sheet.js";

/** @import { Guide } from "../connection/messages.js" */

/** @param {Guide} guide */
export function showRules({ game, rules }) {
  const blocks = rules.trim().split("\n\n").slice(1); // The first is the title.
  openSheet(`${titleOf(game)}: the rules`, html("div", { class: "prose" }, blocks.map(block)));
}

/** @param {string} text */
function inline(text) {
  return text.split("**").map((part, place) => (place % 2 ? html("b", {}, part) : part));
}

/** @param {string} text */
function block(text) {
  if (text.startsWith("## ")) return html("h3", {}, text.slice("## ".length));
  if (text.startsWith("|")) return table(text);
  const [before, ...items] = text.split(/^(?:-|\d+\.) /m);
  if (before) return html("p", {}, inline(text));
  const list = items.map((item) => html("li", {}, inline(item)));
  return html(text.startsWith("-") ? "ul" : "ol", {}, list);
}

/** @param {string} text */
function table(text) {
  const [head, , ...rows] = text.split("\n").map((line) => line.split("|").slice(1, -1));
  /** @type {(cells: string[], tag: "th" | "td") => HTMLElement} */
  const row = (cells, tag) =>
    html(
      "tr",
      {},
      cells.map((cell) => html(tag, {}, cell)),
    );
  return html(
    "table",
    {},
    row(head, "th"),
    rows.map((cells) => row(cells, "td")),
  );
}
