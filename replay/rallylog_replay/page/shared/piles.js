// Cards and dice.

import { html, svg } from "./dom.js";

/** @import { Pile } from "./scenes.js" */

/** @type {Record<string, string>} The spots of each face, on a grid of three by three. */
const PIPS = { 1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568" };

/** @param {string} face */
export function die(face) {
  const spots = [...(PIPS[face] ?? "")].map(Number);
  const pips = spots.map((spot) =>
    svg("circle", { cx: 6 + 6 * (spot % 3), cy: 6 + 6 * Math.floor(spot / 3), r: 2.2 }),
  );
  const body = pips.length ? pips : svg("text", { x: 12, y: 12 }, face);
  return svg("svg", { class: pips.length ? "die" : "die secret", viewBox: "0 0 24 24" }, body);
}

/** @param {Pile} pile */
export const facesOf = (pile) => pile.faces.split(" ").filter(Boolean);

/** @param {Pile} shown */
export function pile(shown) {
  const { name, kind, faces } = shown;
  const each = facesOf(shown).map((face) =>
    kind === "die" ? die(face) : html("span", { class: "card" }, face),
  );
  const spoken = `${name}: ${faces.replaceAll("?", "hidden") || "none"}`;
  return html(
    "div",
    { class: `pile pile-${kind}`, role: "img", "aria-label": spoken },
    html("span", { class: "pile-name" }, kind === "deck" ? `${name} ${each.length}` : name),
    html("span", { class: "faces" }, each.length ? each : html("i", {}, "none")),
  );
}
