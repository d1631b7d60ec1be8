// The commands for the step shown. They work on a file that the page itself hands out.

import { fill, html } from "../shared/dom.js";
import { byId, data } from "./data.js";
import { copy, downloadName, saveFile } from "./saving.js";
import { isGraded, lastOf, onMainLine, pathTo } from "./steps.js";

/** @import { Line, Step } from "./steps.js" */

/**
 * Tells whether the commands' usual source reaches a line. Any other is saved as its own record.
 * @param {Line} line
 */
function isInSource({ kind }) {
  const { source, hasLog } = data.commands;
  return Boolean(source) && (kind === "main" || (kind === "undone" && hasLog));
}

/** @param {Line} line */
function recordName({ chapter, name }) {
  const parts = [downloadName.split(".")[0], chapter.number && `chapter-${chapter.number}`, name];
  return `${parts.filter(Boolean).join("-")}.rally`;
}

/** @param {Line} line */
function recordButton(line) {
  const onclick = () => {
    const steps = pathTo(lastOf(line.steps), (step) => step.number > 0);
    const written = steps.map((step) => `${step.by} ${step.tap}\n`).join("");
    saveFile(recordName(line), `${line.chapter.header}\n${written}`);
  };
  return html("button", { type: "button", onclick }, "Download this line");
}

/**
 * @param {string} purpose
 * @param {string} verb
 * @param {Step} step after which the command starts
 * @param {Line} line that is shown, which has that step or goes on from it
 */
function command(purpose, verb, step, line) {
  const { source, flags } = data.commands;
  const seq = step.line.kind === "undone" && `--${step.line.name.replace("-", " ")}`;
  const [file, ...options] = isInSource(line) ? [source, seq, flags] : [recordName(line)];
  const text = ["rallylog", verb, file, "--at", `${step.number}`, ...options].filter(Boolean).join(" ");
  const button = html("button", { type: "button", "aria-label": `Copy: ${purpose}` }, "Copy");
  button.addEventListener("click", () => copy(text, button));
  return html("div", { class: "command" }, html("p", {}, purpose), html("code", {}, text), button);
}

/**
 * `--at` means after a step, so the way to something better than a tap starts at the step before.
 * @param {Step} step
 */
function commandsFor(step) {
  const { line, before } = step;
  const { canBranch } = data.commands;
  if (before && isGraded(step)) {
    return [
      canBranch && command(`Try something else in place of “${step.tap}”`, "branch", before, line),
      command(`Compare “${step.tap}” with the other taps`, "whatif", before, line),
    ];
  }
  const from = before && step.rally && !step.next ? before : step;
  const purpose = from === step ? `Play on after step ${step.number}` : `Go back to before “${step.tap}”`;
  /** @type {Step | undefined} */
  let latest = step;
  // Of a log, whatif reads only the line that stands.
  while (latest && !(latest.has_taps && (latest.line.kind === "main" || !isInSource(line)))) {
    latest = latest.before;
  }
  return [
    canBranch && command(purpose, "branch", from, line),
    latest && command(`Compare ${latest.next}’s taps after step ${latest.number}`, "whatif", latest, line),
  ];
}

/** @param {Step} shown */
export function showCommands(shown) {
  const { source, seesAll } = data.commands;
  if (!source && !seesAll) return;
  // No record can hold a line that was played against a guess, or one with hidden dice.
  const isReal = isInSource(shown.line) || (seesAll && !shown.line.isGuess);
  const step = isReal ? shown : onMainLine(shown);
  const how = isInSource(step.line)
    ? source === downloadName && ["Run these in the folder where you save the match."]
    : ["Run these in the folder where you save this line.", recordButton(step.line)];
  fill(
    byId("command-list"),
    how && html("p", { class: "faint how" }, how),
    commandsFor(step),
  );
}
