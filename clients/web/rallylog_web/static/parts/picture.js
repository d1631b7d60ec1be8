// A small picture of a match's first position.

import { server } from "../server.js";
import { courtOf, frameOf, given } from "../match/frames.js";
import { CourtView } from "../shared/court.js";
import { html, svg } from "../shared/dom.js";

/** @param {{ game: string, situation?: string }} request */
export async function fetchPicture(request) {
  const view = given((await server.call("PreviewMatch", request)).view);
  const court = courtOf(given(view.presentation?.court));
  const { scene } = frameOf(view);
  const drawn = new CourtView(svg("svg"), court);
  const shots = scene.shot ? [{ ...scene.shot, word: "" }] : [];
  drawn.show({ scene: { ...scene, aims: [] }, shots });
  for (const piece of drawn.element.querySelectorAll("[id]")) piece.removeAttribute("id");
  const paddles = { "data-south": court.paddles.S, "data-north": court.paddles.N };
  return html("span", { class: "picture", "aria-hidden": "true", ...paddles }, drawn.element);
}
