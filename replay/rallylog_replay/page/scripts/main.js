// The step that is shown, playing, and the listeners that change them.

const STEP_MS = 550;
const ADDRESS_MS = 150;
const PARTS = [showCards, showCaption, showMoves, showChances, showCommands, showControls];

let shown;
let playTimer = null;
let addressTimer = null;

function show(step) {
  // Pieces glide between neighboring steps, and jump to any other.
  showCourt(step, step.before === shown || step.after === shown);
  shown = step;
  const focused = document.activeElement;
  for (const showPart of PARTS) showPart(step);
  if (!focused.isConnected || focused.hidden) byId("caption").focus({ preventScroll: true });
}

// Put off, because browsers refuse a page that changes its address as fast as a held key repeats.
function updateAddress() {
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => history.replaceState(null, "", linkTo(shown)), ADDRESS_MS);
}

function goTo(step) {
  setPlaying(false);
  if (!step) return;
  show(step);
  updateAddress();
}

function setPlaying(isPlaying) {
  clearTimeout(playTimer);
  const beats = shown?.rally ? 3 : shown?.scene.shot || shown?.remark?.better ? 2 : 1;
  playTimer = isPlaying ? setTimeout(playOn, (STEP_MS * beats) / byId("speed").value) : null;
  byId("play").classList.toggle("playing", isPlaying);
  byId("play").setAttribute("aria-label", isPlaying ? "Pause" : "Play");
  // A screen reader could not keep up.
  byId("caption").setAttribute("aria-live", isPlaying ? "off" : "polite");
}

function playOn() {
  show(shown.after ?? (shown.seq ? onMainLine(shown) : mainLine.steps[0]));
  updateAddress();
  setPlaying(Boolean(shown.after));
}

function act(action) {
  if (action !== "play") goTo(MOVES[action](shown));
  else if (playTimer) setPlaying(false);
  else playOn();
}

for (const action of ["play", ...Object.keys(MOVES)]) {
  byId(action)?.addEventListener("click", () => act(action));
}

document.addEventListener("keydown", (event) => {
  const action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  act(action);
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const step = link && stepAt(link.getAttribute("href"));
  if (!step || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.closest(".details")) byId("court").scrollIntoView({ block: "center" });
  goTo(step);
});

window.addEventListener("hashchange", () => goTo(stepAt(location.hash)));
byId("scrubber").addEventListener("input", ({ target }) => goTo(mainLine.steps[target.value]));
byId("copy-link").addEventListener("click", ({ target }) =>
  copy(new URL(linkTo(shown), location.href).href, target));
// The words on the court are measured, and are larger on a narrow screen.
window.addEventListener("resize", () => showCourt(shown));
listenToGraph(goTo);

show(stepAt(location.hash) ?? mainLine.steps[0]);
