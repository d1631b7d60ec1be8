// The match as a tree of steps: the line, and the side lines that were undone.
// A step is a frame from frames.py, with its number, its line and its neighbors.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// A copy, since the steps before keep the old values. See packing.py.
function withChange(old, [key, ...rest], value) {
  return { ...old, [key]: rest.length ? withChange(old[key], rest, value) : value };
}

const lines = data.lines.map(({ seq, first, frames }) => {
  const steps = [];
  let frame = {};
  for (const places of frames) {
    for (const [path, value] of places.map((place) => data.changes[place])) {
      frame = withChange(frame, path.split("."), value);
    }
    const step = { ...frame, number: first + steps.length, seq, sideLines: [] };
    step.before = steps.at(-1);
    if (step.before) step.before.after = step;
    steps.push(step);
  }
  return { seq, first, steps };
});
const [mainLine, ...sideLines] = lines;
const lastStep = mainLine.steps.at(-1);

// A side line hangs from the main line, unless a later undo took back the step it follows.
sideLines.forEach((line, index) => {
  const parent = sideLines.slice(index + 1).find((later) => later.first < line.first) ?? mainLine;
  line.steps[0].before = parent.steps[line.first - 1 - parent.first];
  line.steps[0].before.sideLines.push(line);
});

// The step that ends a rally belongs to it. Parents come first, and they were undone later.
for (const line of [mainLine, ...[...sideLines].reverse()]) {
  for (const step of line.steps) {
    step.rallyNumber = step.before ? step.before.rallyNumber + Boolean(step.before.rally) : 1;
  }
}

const rallies = [];
for (const step of mainLine.steps.slice(1)) (rallies[step.rallyNumber - 1] ??= []).push(step);

function onMainLine(step) {
  while (step.seq) step = step.before;
  return step;
}

function rallySoFar(step) {
  const steps = [step];
  while (steps[0].before?.rallyNumber === step.rallyNumber) steps.unshift(steps[0].before);
  return steps;
}

const linkTo = (step) => `#step-${step.number}${step.seq ? `-seq-${step.seq}` : ""}`;

function stepAt(link) {
  const [, number, seq] = /^#step-(\d+)(?:-seq-(\d+))?$/.exec(link) ?? [];
  if (number === undefined) return undefined;
  const line = lines.find((each) => each.seq === Number(seq)) ?? mainLine;
  const index = Math.max(0, Math.min(number - line.first, line.steps.length - 1));
  return line.steps[index];
}
