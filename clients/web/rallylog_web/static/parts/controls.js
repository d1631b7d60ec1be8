// Buttons, icons and fields that every screen uses.

import { html, svg } from "../shared/dom.js";

/** @import { Attributes, Child } from "../shared/dom.js" */

const ICONS = {
  back: "M15 5l-7 7 7 7",
  on: "M9 5l7 7-7 7",
  dots: "M5 11a1 1 0 100 2 1 1 0 000-2M12 11a1 1 0 100 2 1 1 0 000-2M19 11a1 1 0 100 2 1 1 0 000-2",
  up: "M5 15l7-7 7 7",
  down: "M5 9l7 7 7-7",
  "rally-back": "M12 5l-7 7 7 7M19 5l-7 7 7 7",
  "rally-on": "M5 5l7 7-7 7M12 5l7 7-7 7",
  first: "M6 5v14M18 5l-8 7 8 7",
  last: "M18 5v14M6 5l8 7-8 7",
  undo: "M9 14L4 9l5-5M4 9h10a6 6 0 010 12h-3",
  hint: "M9 18h6M10 21h4M12 3a6 6 0 00-4 10.5c.7.7 1 1.5 1 2.5h6c0-1 .3-1.8 1-2.5A6 6 0 0012 3z",
  more: "M4 6h16M4 12h16M4 18h16",
  close: "M6 6l12 12M18 6L6 18",
  share: "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
  note: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  promote: "M12 20V6M6 12l6-6 6 6",
  remove: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13",
  both: "M3 5h7v14H3zM14 5h7v14h-7z",
  chart: "M4 4v16h16M8 15l4-6 3 3 5-6",
  projector: "M3 4h18M5 4v11h14V4M12 15v3M8 21l4-3 4 3",
  settings: "M4 7h9M17 7h3M4 17h3M11 17h9M15 4v6M9 14v6",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

/** @type {(label: string, onclick: () => unknown, attributes?: Attributes) => HTMLButtonElement} */
export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", "data-key": label, onclick, ...attributes }, label);

/** @type {(label: string, onclick: () => unknown) => HTMLButtonElement} */
export const mainButton = (label, onclick) => button(label, onclick, { class: "main" });

/**
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {{ isWorded?: boolean, disabled?: boolean }} options
 */
export function iconButton(name, label, onclick, { isWorded = false, disabled = false } = {}) {
  return html(
    "button",
    { type: "button", class: "quiet", title: label, "data-key": label, onclick, disabled },
    icon(name),
    html("span", { class: !isWorded && "offstage" }, label),
  );
}

/** @param {string} text */
export const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} name such as "dice-tennis" */
export const titleOf = (name) => capitalized(name.replaceAll("-", " "));

/**
 * A row of radio buttons, of which one is chosen.
 * @param {object} row
 * @param {string} row.name
 * @param {Child | Child[]} row.label
 * @param {{ value: string, text: Child | Child[], kind?: string }[]} row.options
 * @param {string} row.value
 * @param {(value: string) => void} row.onChange
 * @param {string} [row.about]
 * @param {string} [row.kind]
 */
export function optionsRow({ name, label, options, value: chosen, onChange, about, kind = "" }) {
  const radios = options.map(({ value, text, kind: look }) => {
    const onchange = () => onChange(value);
    const input = { type: "radio", name, value, checked: value === chosen, onchange };
    return html(
      "label",
      { class: look },
      html("input", { ...input, "data-key": `${name} ${value}` }),
      html("span", {}, text),
    );
  });
  return html(
    "div",
    { class: `row ${kind}`, role: "radiogroup", "aria-labelledby": `label-${name}` },
    html("span", { id: `label-${name}`, class: "row-label" }, label),
    html("div", { class: "options" }, radios),
    about && html("p", { class: "row-about" }, about),
  );
}

/**
 * @param {object} row
 * @param {string} row.label
 * @param {string} row.value
 * @param {(value: string) => void} row.onChange
 * @param {string} [row.placeholder]
 * @param {string} [row.about]
 */
export function textRow({ label, value, onChange, placeholder, about }) {
  /** @param {{ target: HTMLInputElement }} event */
  const oninput = ({ target }) => onChange(target.value.trim());
  const attributes = { type: "text", placeholder, maxlength: 100, "data-key": label, oninput };
  // As a property, so that `patch` finds the field unchanged while someone types in it.
  const input = Object.assign(html("input", { ...attributes, autocomplete: "off" }), { value });
  return html(
    "label",
    { class: "row" },
    html("span", { class: "row-label" }, label),
    input,
    about && html("span", { class: "row-about" }, about),
  );
}
