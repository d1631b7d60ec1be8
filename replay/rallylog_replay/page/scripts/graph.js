// The win-chance graph and the gauge beside the court. A page with no review has neither.

const graph = byId("graph");
const alongGraph = (step) => `${(100 * step.number) / (lastStep.number || 1)}%`;

function leader(southChance) {
  const side = southChance >= 0.5 ? "S" : "N";
  const chance = percent(Math.max(southChance, 1 - southChance));
  return [sideChip(side), " ", html("strong", {}, chance)];
}

function showChances(step) {
  if (!graph) return;
  byId("cursor").style.left = alongGraph(onMainLine(step));
  byId("gauge").classList.toggle("unknown", !step.chances);
  if (!step.chances) return fill(byId("chances"), "This step was not reviewed.");
  const [rally, game] = step.chances;
  byId("gauge").firstElementChild.style.height = `${100 * game}%`;
  fill(byId("chances"), "game ", leader(game), " · rally ", leader(rally));
}

// A graded decision is hard to hit among a thousand steps, so its dot draws the pointer to it.
function stepUnder({ clientX, clientY }) {
  const { left, top, width, height } = graph.getBoundingClientRect();
  const gapTo = (step) => Math.hypot(
    left + (width * step.number) / lastStep.number - clientX,
    top + height * (1 - step.chances[1]) - clientY,
  );
  const dots = mainLine.steps.filter((step) =>
    ["mistake", "blunder"].includes(step.remark?.kind) && gapTo(step) < 6);
  const share = Math.max(0, Math.min((clientX - left) / width, 1));
  return dots.sort((a, b) => gapTo(a) - gapTo(b))[0] ?? mainLine.steps[Math.round(share * lastStep.number)];
}

function preview(step) {
  const hover = byId("hover");
  const grade = step.remark?.better && ` · ${step.remark.kind}`;
  const where = `Step ${step.number} · ${step.score.join("–")}`;
  fill(hover, where, step.chances && [" · ", ...leader(step.chances[1])], grade);
  hover.style.left = alongGraph(step);
  hover.classList.toggle("leftward", step.number > lastStep.number / 2);
  hover.hidden = false;
}

function listenToGraph(goTo) {
  if (!graph) return;
  graph.addEventListener("click", (event) => goTo(stepUnder(event)));
  graph.addEventListener("pointermove", (event) => {
    const step = stepUnder(event);
    preview(step);
    if (event.buttons) goTo(step);
  });
  graph.addEventListener("pointerleave", () => (byId("hover").hidden = true));
}
