// The step in words: what happened, what the review makes of it, and what is wanted next.

function remarkOn({ remark }) {
  if (!remark) return undefined;
  const grade = remark.better && html("strong", { class: "grade" }, remark.kind);
  return html("p", { class: `remark ${remark.kind}` }, grade, grade && ". ", remark.text);
}

// The taps on offer by color, so that every color on the court has its word.
function offered({ scene: { aims } }) {
  const colors = [...new Set(aims.map((aim) => aim.color))];
  return colors.map((color) => {
    const taps = aims.filter((aim) => aim.color === color).map((aim) => aim.word);
    const text = taps.join(", ").replace(/(aim|dink) /g, (verb, _, at, all) =>
      all.indexOf(verb) === at ? verb : "");
    return html("span", { class: "offer" }, colorWord(color), ` ${text} `);
  });
}

function showCaption(step) {
  const where = step.seq ? `Undone step ${step.number}` : `Step ${step.number} of ${lastStep.number}`;
  const parts = [where, `rally ${step.rallyNumber}`, step.scene.call];
  byId("where").textContent = parts.filter(Boolean).join(" · ");
  byId("leave").hidden = !step.seq;
  document.body.classList.toggle("in-side-line", Boolean(step.seq));
  const undone = step.sideLines.map((line) =>
    html("a", { href: linkTo(line.steps[0]) }, ` Undone: ${line.steps[0].tap}.`));
  fill(
    byId("caption"),
    html("p", { class: "said" }, step.said, " ", step.color && colorWord(step.color)),
    step.outcome && html("p", { class: "outcome" }, step.outcome),
    remarkOn(step),
    html("p", { class: "wanted" }, html("span", { class: "faint" }, step.wanted), " ", offered(step), undone),
  );
}
