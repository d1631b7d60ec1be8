// The step in words: what happened, what the review makes of it, and what is wanted next.

function remarkOn({ remark }) {
  if (!remark) return undefined;
  const grade = remark.better && html("strong", { class: "grade" }, remark.kind);
  const why = remark.why && html("span", { class: "why" }, remark.why);
  const lines = (remark.lines ?? []).map(([name, steps]) =>
    html("span", { class: "line faint" }, `${name}: ${steps}`));
  return html("p", { class: `remark ${remark.kind}` }, grade, grade && ". ", remark.text, why, lines);
}

// The taps on offer by color, so that every color on the court has its word.
const offer = ([color, taps]) => html("span", {}, colorWord(color), ` ${taps} `);

function showCaption(step) {
  const { number, rallyNumber, scene } = step;
  const where = step.seq ? [`Undone step ${number}`] : [`Step ${number}`, `rally ${rallyNumber}`, scene.call];
  byId("where").textContent = where.filter(Boolean).join(" · ");
  byId("leave").hidden = !step.seq;
  document.body.classList.toggle("in-side-line", Boolean(step.seq));
  const undone = step.sideLines.map((line) =>
    html("a", { class: "undone", href: linkTo(line.steps[0]) }, `Undone: ${line.steps[0].tap}`));
  fill(
    byId("caption"),
    html("p", { class: "said" }, step.said, " ", step.color && colorWord(step.color)),
    step.outcome && html("p", { class: "outcome" }, step.outcome),
    remarkOn(step),
    html("p", { class: "faint" }, step.wanted, " ", step.offers.map(offer), undone),
  );
}
