// The commands for the step shown, and copying.

async function copy(text, button) {
  let copied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    copied = copyBySelection(text); // A page served over plain HTTP has no clipboard object.
    button.focus();
  }
  button.dataset.label ??= button.textContent;
  byId("status").textContent = button.textContent = copied ? "Copied" : "Not copied";
  setTimeout(() => {
    button.textContent = button.dataset.label;
    byId("status").textContent = "";
  }, 1500);
}

function copyBySelection(text) {
  const field = html("textarea", { class: "offstage", readonly: "" }, text);
  document.body.append(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  return copied;
}

function command(purpose, verb, step) {
  const { source, flags } = data.commands;
  const seq = step.seq && `--seq ${step.seq}`;
  const text = [`rallylog ${verb} ${source} --at ${step.number}`, seq, flags].filter(Boolean).join(" ");
  const button = html("button", { type: "button", "aria-label": `Copy: ${purpose}` }, "Copy");
  button.addEventListener("click", () => copy(text, button));
  return html("div", { class: "command" }, html("p", {}, purpose), html("code", {}, text), button);
}

// `--at` means after a step, so a tap's alternatives are at the step before it.
function commandsFor(step) {
  const canBranch = data.commands.can_branch;
  // whatif reads only the line that stands.
  const canCompare = (each) => !each.seq && each.has_taps;
  const { before } = step;
  let latest = step;
  while (latest && !canCompare(latest)) latest = latest.before;
  const isWon = Boolean(step.rally && !step.next);
  const isGraded = Boolean(step.remark?.better);
  return [
    canBranch && !isWon && command(`Play on after step ${step.number}`, "branch", step),
    latest && command(`Compare ${latest.next}’s taps after step ${latest.number}`, "whatif", latest),
    canBranch && (isWon || isGraded) && command(`Go back to before “${step.tap}”`, "branch", before),
    isGraded && latest !== before && command(`Compare “${step.tap}” with the rest`, "whatif", before),
  ];
}

function showCommands(step) {
  if (data.commands) fill(byId("command-list"), commandsFor(step));
}
