// Where each button and key leads from a step. Undefined means nowhere.

function nearest(step, direction, isWanted) {
  do step = step[direction];
  while (step && !isWanted(step));
  return step;
}

const beginsRally = (step) => step.number === 1 || Boolean(step.before?.rally);
const isGraded = (step) => Boolean(step.remark?.better);

// In the order in which they leave the line, and round again after the last.
function nextSideLine(step) {
  const starts = sideLines.map((line) => line.steps[0]).sort((a, b) => a.number - b.number);
  if (!step.seq) return starts.find((start) => start.number >= step.number) ?? starts[0];
  return starts[(starts.findIndex((start) => start.seq === step.seq) + 1) % starts.length];
}

// By the id of the button, where there is one.
const MOVES = {
  first: () => mainLine.steps[0],
  "previous-rally": (step) => nearest(step, "before", beginsRally) ?? mainLine.steps[0],
  previous: (step) => step.before,
  next: (step) => step.after,
  "next-rally": (step) => nearest(step, "after", (each) => !each.after || (each.number > 1 && beginsRally(each))),
  last: () => lastStep,
  "previous-graded": (step) => nearest(step, "before", isGraded),
  "next-graded": (step) => nearest(onMainLine(step), "after", isGraded),
  "next-side-line": nextSideLine,
  leave: onMainLine,
};

const KEYS = {
  Home: "first",
  End: "last",
  ArrowLeft: "previous",
  ArrowRight: "next",
  "Shift+ArrowLeft": "previous-rally",
  "Shift+ArrowRight": "next-rally",
  "[": "previous-graded",
  "]": "next-graded",
  u: "next-side-line",
  Escape: "leave",
  " ": "play",
  p: "play",
};

// Keys that the browser or the focused control has a use for are left to it.
function actionOf(event) {
  const { key, target } = event;
  const isShortcut = event.metaKey || ((event.ctrlKey || event.altKey) && !"[]".includes(key));
  if (isShortcut || target.closest("select")) return undefined;
  if (key === " " && target.closest("button, summary")) return undefined;
  return (event.shiftKey && KEYS[`Shift+${key}`]) || KEYS[key] || KEYS[key.toLowerCase()];
}

// Not `disabled`, which would take the focus from a button as it reaches the end.
function showControls(step) {
  for (const [id, lead] of Object.entries(MOVES)) {
    byId(id)?.setAttribute("aria-disabled", (lead(step) ?? step) === step);
  }
  const { number, rallyNumber } = onMainLine(step);
  byId("scrubber").value = number;
  byId("scrubber").setAttribute("aria-valuetext", `Step ${number}, rally ${rallyNumber}`);
}
