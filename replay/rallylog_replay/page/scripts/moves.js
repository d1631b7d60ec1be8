// The list of rallies. Only the open rally's steps are in the document.

const GLYPHS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

const isTap = (step) => step.by in step.scene.seats;

function glyph(grade) {
  const attributes = { class: `grade ${grade}`, title: grade, role: "img", "aria-label": grade };
  return html("b", attributes, GLYPHS[grade]);
}

// The arrow keys walk the steps, so they are not tab stops too.
function move(step, index, turn) {
  const tapper = turn.slice(0, index).findLast(isTap)?.by;
  const kind = isTap(step) ? "move" : "move chance";
  return html(
    "a",
    { class: kind, href: linkTo(step), tabindex: -1, title: `Step ${step.number}` },
    isTap(step) && step.by !== tapper && sideChip(step.by),
    ` ${step.tap} `,
    step.color && colorWord(step.color),
    step.remark?.better && glyph(step.remark.kind),
  );
}

// A row for each side's turn, with the side lines that leave it below.
function turnsOf(steps) {
  const turns = [];
  let side;
  for (const step of steps) {
    if (step.side !== side || step.before.sideLines.length) turns.push([]);
    turns.at(-1).push(step);
    side = step.side;
  }
  return turns.flatMap((turn) => [
    html("div", { class: "turn" }, html("span", {}, `${turn[0].number}`), html("p", {}, turn.map(move))),
    ...(turn.at(-1) === steps.at(-1) ? [] : turn.at(-1).sideLines.map(sideLine)),
  ]);
}

function sideLine({ steps }) {
  const label = html("span", { class: "faint" }, "undone");
  const attributes = { class: "side-line", role: "group", "aria-label": "Undone" };
  return html("div", attributes, label, turnsOf(steps), steps.at(-1).sideLines.map(sideLine));
}

// A side line that leaves between two rallies belongs to the second, if there is one.
function movesOf(steps) {
  const last = steps.at(-1) === lastStep ? lastStep.sideLines : [];
  return [...steps[0].before.sideLines.map(sideLine), ...turnsOf(steps), ...last.map(sideLine)];
}

function rallyRow(steps) {
  const last = steps.at(-1);
  const [winner, reason] = last.rally ?? [null, "not finished"];
  const has = (grade) => steps.some((step) => step.remark?.kind === grade);
  const worst = Object.keys(GLYPHS).findLast(has);
  const hasUndo = steps.some((step) =>
    step.before.sideLines.length || (step === lastStep && step.sideLines.length));
  return html("li", {}, html(
    "a",
    { class: "rally", href: linkTo(steps[0]) },
    html("span", { class: "rally-name" }, `Rally ${last.rallyNumber}`),
    html("span", { class: "reason" }, reason),
    hasUndo && html("span", { class: "faint" }, "undo"),
    worst && glyph(worst),
    winner && html("span", { role: "img", "aria-label": `won by ${winner}` }, sideChip(winner)),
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
