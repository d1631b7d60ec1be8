// The page of my studies, and starting one.

import { fileField } from "../connection/index.js";
import { server } from "../server.js";
import { given } from "../match/frames.js";
import { page } from "../pages/frame.js";
import { html } from "../shared/dom.js";
import { button, mainButton } from "../parts/controls.js";
import { fileButton, takeDrops } from "../parts/files.js";
import { recall } from "../parts/remembered.js";
import { openSheet } from "../parts/sheet.js";
import { go, links } from "../routes.js";
import { Attempts, field, submitButton, withSubmit } from "../parts/forms.js";
import { counted, timeText } from "../parts/words.js";
import { myNameField } from "./names.js";

/** @import { Calls, Study } from "../connection/messages.js" */

const ABOUT =
  "A study keeps variations and notes from one or more matches. Whoever has its link follows it live, " +
  "and those whom you invite can edit it with you.";

/** Gives the studies that this player owns or edits, the last changed first. */
export async function myStudies() {
  /** @type {Study[]} */
  const studies = [];
  let pageToken = "";
  do {
    const listed = await server.call("ListStudies", { pageToken });
    studies.push(...listed.studies);
    pageToken = listed.nextPageToken;
  } while (pageToken);
  return studies.sort((a, b) => Date.parse(b.time ?? "") - Date.parse(a.time ?? ""));
}

/** @param {Study} study */
export function studyWords({ title, chapters, editors, withdrawn, time }) {
  const people = editors.length > 1 && editors.map(({ name }) => name).join(", ");
  const about = [
    withdrawn && "Private",
    counted(chapters.length, "chapter"),
    timeText(time),
    people,
  ];
  return html(
    "span",
    { class: "match-words" },
    html("b", {}, html("bdi", {}, title)),
    html("small", { class: "faint" }, about.filter(Boolean).join(" · ")),
  );
}

/** @param {AbortSignal} signal */
export async function openStudies(signal) {
  const attempts = new Attempts();
  /** @param {Study} study */
  const row = (study) =>
    html(
      "li",
      {},
      html(
        "a",
        { class: "match", href: links.study(study.studyId) },
        studyWords(study),
        html("span", { class: "match-action" }, "Open"),
      ),
    );
  const rows = (await myStudies()).map(row);
  /** @param {File} file */
  const importFile = (file) =>
    attempts.run(async () =>
      create({ chapter: { file: await fileField(file) }, editorName: recall("editor-name", "") }),
    );
  takeDrops(() => ({ words: "Drop a file to make a study of it", take: importFile }), signal);
  const element = page(
    html(
      "section",
      { class: "panel lists studies" },
      html("h1", {}, "My studies"),
      html("p", { class: "faint" }, ABOUT),
      html(
        "div",
        { class: "actions" },
        mainButton("New study", showNewStudy),
        fileButton("Import a file", importFile),
        button("Use an invite", showInviteForm),
      ),
      attempts.problem,
      rows.length
        ? html("ul", {}, rows)
        : html("p", {}, "You have none yet. On the analysis board, More has “Keep as a study”."),
    ),
  );
  return { element };
}

/** An invite from the command line is `STUDY:CODE`, and one from the app is a link. */
function showInviteForm() {
  const attempts = new Attempts();
  const invite = field("Invite", { required: true, maxlength: false });
  async function submit() {
    const [, studyId, code] = invite.input.value.match(/(study-[0-9a-z]{12})[:/]([^\s@/]+)/) ?? [];
    if (!code) throw new Error("That is not a whole invite to a study. Copy all of it.");
    go(links.studyInvite(studyId, code));
  }
  openSheet(
    "Use an invite",
    attempts.form(submit, withSubmit(invite.row, "Open"), attempts.problem),
  );
  invite.input.focus();
}

function showNewStudy() {
  const attempts = new Attempts();
  const title = field("Title", { required: true });
  const me = myNameField();
  const submit = () =>
    create({ title: title.input.value.trim(), editorName: me.input.value.trim() });
  openSheet(
    "A new study",
    attempts.form(submit, title.row, me.row, attempts.problem, submitButton("Create")),
  );
  title.input.focus();
}

/** @param {Calls["CreateStudy"]["request"]} request */
async function create(request) {
  const { study } = await server.call("CreateStudy", request);
  go(links.study(given(study).studyId));
}
