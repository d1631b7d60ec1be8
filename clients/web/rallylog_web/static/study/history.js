// Who did what in a study, and taking one's own last edit back.

import { server } from "../server.js";
import { html } from "../shared/dom.js";
import { button } from "../parts/controls.js";
import { toast } from "../parts/messages.js";
import { patch } from "../parts/patching.js";
import { closeSheet, openSheet } from "../parts/sheet.js";
import { links } from "../routes.js";
import { Attempts } from "../parts/forms.js";
import { timeText } from "../parts/words.js";

/** @import { StudyEntry } from "../connection/messages.js" */
/** @import { FollowedStudy } from "./following.js" */

/** @param {FollowedStudy} followed */
export async function undo(followed) {
  const { words } = await followed.edit({ undo: true });
  toast(`You ${words}.`);
}

/**
 * Gives the address of what an entry was about, if the study still has its chapter.
 * @type {(followed: FollowedStudy, entry: StudyEntry) => string | undefined}
 */
export function addressOf({ id, study }, { chapter, node }) {
  return study.chapters.some((each) => each.id === chapter)
    ? links.study(id, chapter, node)
    : undefined;
}

/** @param {FollowedStudy} followed */
export async function showHistory(followed) {
  const list = html("ol", { class: "history" });
  const rest = html("div", { class: "actions" });
  const attempts = new Attempts();
  let pages = 1;
  let readings = 0;

  /** @param {StudyEntry} entry */
  function row(entry) {
    const href = !entry.undone && addressOf(followed, entry);
    const words = [html("b", {}, html("bdi", {}, entry.editor?.name)), " ", entry.words];
    const isUndoable = followed.mayEdit && entry.seq === followed.study.undoableSeq;
    return html(
      "li",
      { class: entry.undone && "undone" },
      html("time", { class: "faint", datetime: entry.time }, timeText(entry.time)),
      href
        ? html("a", { href, onclick: closeSheet }, words)
        : html("span", {}, words, entry.undone && " (undone)"),
      isUndoable && button("Undo", () => attempts.run(() => undo(followed))),
    );
  }

  // An undo changes an earlier entry, so all that is shown is read again.
  async function read() {
    const reading = ++readings;
    /** @type {StudyEntry[]} */
    const entries = [];
    let hasMore = true;
    for (let page = 0; page < pages && hasMore; page++) {
      const found = await server.call("ReadStudyHistory", {
        studyId: followed.id,
        beforeSeq: entries.at(-1)?.seq,
      });
      entries.push(...found.entries);
      hasMore = found.more;
    }
    if (reading !== readings) return;
    patch(list, entries.map(row));
    patch(rest, hasMore && button("Earlier", () => attempts.run(readEarlier)));
  }

  function readEarlier() {
    pages++;
    return read();
  }

  await read();
  const sheet = openSheet("History", attempts.problem, list, rest);
  const readAgain = () => read().catch((error) => attempts.problem.replaceChildren(error.message));
  sheet.addEventListener("close", followed.onChange(readAgain));
}
