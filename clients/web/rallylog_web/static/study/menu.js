// What can be done with a study as a whole.

import { server } from "../server.js";
import { html } from "../shared/dom.js";
import { button } from "../parts/controls.js";
import { download } from "../parts/files.js";
import { toast, toastError } from "../parts/messages.js";
import { closeSheet, openSheet } from "../parts/sheet.js";
import { showEditors } from "./editors.js";
import { askForText } from "../parts/forms.js";
import { showHistory } from "./history.js";
import { showSharing } from "./sharing.js";

/** @import { FollowedStudy } from "./following.js" */

const FILES = /** @type {const} */ ({
  text: { format: "STUDY_FORMAT_TEXT", ending: "study" },
  page: { format: "STUDY_FORMAT_PAGE", ending: "html" },
});

/** @param {FollowedStudy} followed */
export function showStudyMenu(followed) {
  /** @type {(label: string, action: () => unknown) => HTMLElement} */
  const item = (label, action) =>
    button(label, () => {
      closeSheet();
      Promise.resolve(action()).catch(toastError);
    });
  const { title, chapters } = followed.study;
  const rename = () =>
    askForText("Rename the study", "Title", title, (retitle) => followed.edit({ retitle }));
  openSheet(
    title,
    html(
      "div",
      { class: "menu-items" },
      item("Share the link", () => showSharing(followed)),
      item("Editors", () => showEditors(followed)),
      item("History", () => showHistory(followed)),
      followed.mayEdit && item("Rename the study", rename),
      item("Download as text", () => save(followed, "text")),
      chapters.length > 0 && item("Download as a page", () => save(followed, "page")),
    ),
  );
}

/** @type {(followed: FollowedStudy, kind: keyof typeof FILES) => Promise<void>} */
async function save({ id, study }, kind) {
  const { format, ending } = FILES[kind];
  const words = study.title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["study"];
  const name = `${words.slice(0, 8).join("-")}.${ending}`;
  toast(`Making ${name}…`);
  download(name, await server.fileOf("ExportStudy", { studyId: id, format }));
}
