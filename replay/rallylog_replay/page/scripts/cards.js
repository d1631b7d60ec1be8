// Each seat's cards or dice, the score, and what lies on the table.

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
