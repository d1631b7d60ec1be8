// Renaming, moving and removing a study's chapters.

import { html } from "../shared/dom.js";
import { button, iconButton } from "../parts/controls.js";
import { announce, toast } from "../parts/messages.js";
import { openSheet } from "../parts/sheet.js";
import { Attempts, askForText, keepDrawn } from "../parts/forms.js";

/** @import { Chapter } from "../connection/messages.js" */
/** @import { FollowedStudy } from "./following.js" */

/** @param {FollowedStudy} followed */
export function showChapterEditing(followed) {
  const attempts = new Attempts();
  const list = html("ol", { class: "study-rows" });

  /** @type {(id: string, by: number) => Promise<void>} */
  async function move(id, by) {
    const { chapters } = followed.study;
    const moveChapter = chapters.findIndex((each) => each.id === id) + 1 + by;
    if (moveChapter < 1 || moveChapter > chapters.length) return;
    await followed.edit({ chapter: id, moveChapter });
    announce(`It is now chapter ${moveChapter}.`);
  }

  /** @param {string} id */
  async function remove(id) {
    const { words } = await followed.edit({ chapter: id, removeChapter: true });
    sheet.close();
    toast(`You ${words}. Undo brings it back.`);
  }

  /** @param {Chapter} chapter */
  function row({ id, name }) {
    /** @param {string} renameChapter */
    const save = (renameChapter) => followed.edit({ chapter: id, renameChapter });
    const rename = () => askForText("Rename the chapter", "Name", name, save);
    const buttons = [
      button(name, rename, { class: "renamed", "aria-label": `Rename ${name}` }),
      iconButton("up", `Move ${name} up`, () => attempts.run(() => move(id, -1))),
      iconButton("down", `Move ${name} down`, () => attempts.run(() => move(id, 1))),
      iconButton("remove", `Remove ${name}`, () => attempts.run(() => remove(id))),
    ];
    // Two chapters may have one name, and the focus must follow the one that moves.
    for (const [place, each] of buttons.entries()) each.dataset.key = `${id} ${place}`;
    return html("li", {}, buttons);
  }

  const about = html("p", { class: "faint" }, "Choose a name to change it.");
  const sheet = openSheet("Edit chapters", about, list, attempts.problem);
  keepDrawn(sheet, followed, list, () => [followed.study.chapters.map(row)]);
}
