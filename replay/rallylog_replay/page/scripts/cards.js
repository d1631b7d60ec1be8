// Each seat's cards or dice, the score, and what lies on the table.

// The spots of each face, on a grid of three by three.
const PIPS = { 1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568" };

function die(face) {
  const pips = [...(PIPS[face] ?? "")].map((spot) =>
    svg("circle", { cx: 6 + 6 * (spot % 3), cy: 6 + 6 * Math.floor(spot / 3), r: 2.2 }));
  const body = pips.length ? pips : svg("text", { x: 12, y: 12 }, face);
  return svg("svg", { class: pips.length ? "die" : "die secret", viewBox: "0 0 24 24" }, body);
}

function pile({ name, kind, faces }) {
  const each = faces.split(" ").filter(Boolean);
  const draw = kind === "die" ? die : (face) => html("span", { class: "card" }, face);
  const spoken = `${name}: ${faces.replaceAll("?", "hidden") || "none"}`;
  return html(
    "div",
    { class: `pile pile-${kind}`, role: "img", "aria-label": spoken },
    html("span", { class: "pile-name" }, kind === "deck" ? `${name} ${each.length}` : name),
    html("span", { class: "faces" }, each.length ? each.map(draw) : html("i", {}, "none")),
  );
}

function showCards({ scene, score, next }) {
  [byId("score-S").textContent, byId("score-N").textContent] = score;
  for (const [name, { role, notes, piles }] of Object.entries(scene.seats)) {
    const seat = byId(`seat-${name}`);
    seat.classList.toggle("to-tap", name === next);
    const unbroken = [role, ...notes].filter(Boolean).map((note) => note.replaceAll(" ", "\u00a0"));
    const heading = html("p", {}, sideChip(name), " ", unbroken.join(" · "));
    fill(seat, heading, Object.values(piles).map(pile));
  }
  fill(
    byId("table"),
    html("div", { class: "played" }, scene.played.map(pile)),
    html("p", {}, [scene.total, scene.distance].filter(Boolean).join(" · ")),
  );
}
