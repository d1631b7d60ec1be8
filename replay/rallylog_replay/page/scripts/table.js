// The court at a step, each seat's cards or dice, the score, and what lies on the table.

import { CourtView } from "../shared/court.js";
import { fill, html, sideChip } from "../shared/dom.js";
import { pile } from "../shared/piles.js";
import { byId } from "./data.js";
import { pathTo } from "./steps.js";

/** @import { Seat } from "../shared/scenes.js" */
/** @import { Chapter, Step } from "./steps.js" */

/** @type {CourtView} */
let courtView;

/** @param {Chapter} chapter */
export function setTable({ court, names, situation }) {
  const element = /** @type {SVGSVGElement} */ (document.querySelector("#court"));
  courtView = new CourtView(element, court);
  Object.assign(document.body.dataset, { south: court.paddles.S, north: court.paddles.N });
  for (const [side, name] of Object.entries(names)) fill(byId(`name-${side}`), name);
  byId("situation").hidden = !situation;
  if (situation) fill(byId("situation"), html("strong", {}, `${situation[0]}. `), situation[1]);
}

/** @param {Step} step */
export function showCourt(step, glides = false) {
  const rally = pathTo(step, (each) => each.rallyNumber === step.rallyNumber);
  const shots = rally.flatMap((each) => each.scene.shot ?? []);
  const { scene, next, remark } = step;
  courtView.show({ scene, next, shots, better: remark?.better, glides });
}

/** @type {(name: string, seat: Seat, isToTap: boolean) => HTMLElement} */
function seatPanel(name, { role, notes, piles }, isToTap) {
  const unbroken = [role, ...notes].filter(Boolean).map((note) => note.replaceAll(" ", "\u00a0"));
  return html(
    "div",
    { id: `seat-${name}`, class: isToTap ? "seat to-tap" : "seat" },
    html("p", {}, sideChip(name), " ", unbroken.join(" · ")),
    Object.values(piles).map(pile),
  );
}

/** @param {Step} step */
export function showCards({ scene, score, next }) {
  ["S", "N"].forEach((side, index) => {
    const seats = Object.entries(scene.seats).filter(([name]) => name.startsWith(side));
    const panels = seats.map(([name, seat]) => seatPanel(name, seat, name === next));
    fill(byId(`seats-${side}`), panels);
    fill(byId(`score-${side}`), String(score[index]));
  });
  fill(
    byId("table"),
    html("div", { class: "played" }, scene.played.map(pile)),
    html("p", {}, [scene.total, scene.distance].filter(Boolean).join(" · ")),
  );
}
