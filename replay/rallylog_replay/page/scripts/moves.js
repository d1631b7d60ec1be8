// The list of rallies. Only the open rally's steps are in the document.

const GLYPHS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

function glyph(grade) {
  const attributes = { class: `grade ${grade}`, title: grade, role: "img", "aria-label": grade };
  return html("b", attributes, GLYPHS[grade]);
}

// The arrow keys walk the steps, so they are not tab stops too.
function move(step) {
  const isChance = !(step.by in step.scene.seats);
  return html(
    "a",
    { class: isChance ? "move chance" : "move", href: linkTo(step), tabindex: -1, title: `Step ${step.number}` },
    !isChance && step.by !== step.before.by && sideChip(step.by),
    ` ${step.tap} `,
    step.color && colorWord(step.color),
    step.remark?.better && glyph(step.remark.kind),
  );
}

function sideLine({ steps }) {
  const label = html("span", { class: "faint" }, "undone");
  const moves = steps.flatMap((step) => [move(step), ...step.sideLines.map(sideLine)]);
  return html("div", { class: "side-line", role: "group", "aria-label": "Undone" }, label, moves);
}

// A rally's side lines include those that leave the line before its first step.
function stepsBeforeForks(steps) {
  return [steps[0].before, ...steps.slice(0, steps.at(-1) === lastStep ? undefined : -1)];
}

function movesOf(steps) {
  return stepsBeforeForks(steps).flatMap((step) => [
    ...step.sideLines.map(sideLine),
    step.after && move(step.after),
  ]);
}

function rallyRow(steps) {
  const last = steps.at(-1);
  const [winner, reason] = last.rally ?? [null, "not finished"];
  const has = (grade) => steps.some((step) => step.remark?.kind === grade);
  const worst = Object.keys(GLYPHS).findLast(has);
  const hasUndo = stepsBeforeForks(steps).some((step) => step.sideLines.length);
  return html("li", {}, html(
    "a",
    { class: "rally", href: linkTo(steps[0]) },
    html("span", { class: "rally-name" }, `Rally ${last.rallyNumber}`),
    winner && sideChip(winner),
    html("span", { class: "reason" }, reason),
    hasUndo && html("span", { class: "faint" }, "undo"),
    worst && glyph(worst),
    html("span", { class: "rally-score" }, last.score.join("–")),
  ));
}

const rallyRows = rallies.map(rallyRow);
const openMoves = html("div", { class: "steps" });
if (rallies.length) {
  fill(byId("rallies"), rallyRows);
} else {
  fill(openMoves, lastStep.sideLines.map(sideLine));
  fill(byId("rallies"), html("li", {}, html("p", { class: "faint" }, "No rallies yet."), openMoves));
}

// Scrolls the list alone: scrollIntoView would move the page too.
function keepInView(element) {
  const list = byId("rallies");
  const [box, port] = [element.getBoundingClientRect(), list.getBoundingClientRect()];
  const margin = port.height / 4;
  if (box.top < port.top + margin) list.scrollTop += box.top - port.top - margin;
  else if (box.bottom > port.bottom - margin) list.scrollTop += box.bottom - port.bottom + margin;
}

function showMoves(step) {
  const fork = onMainLine(step);
  const index = (step.seq ? fork.after ?? fork : step).rallyNumber - 1;
  const row = rallyRows[index];
  if (row && openMoves.parentElement !== row) {
    fill(openMoves, movesOf(rallies[index]));
    row.append(openMoves);
  }
  openMoves.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = openMoves.querySelector(`[href="${linkTo(step)}"]`);
  current?.setAttribute("aria-current", "step");
  keepInView(current ?? openMoves);
}
