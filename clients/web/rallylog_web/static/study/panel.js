// A study's own panel on the board: its title, its chapters, and what others have just done.

import { html } from "../shared/dom.js";
import { button, iconButton, titleOf } from "../parts/controls.js";
import { toastError } from "../parts/messages.js";
import { patch } from "../parts/patching.js";
import { links } from "../routes.js";
import { showAdding } from "./adding.js";
import { showChapterEditing } from "./chapters.js";
import { counted } from "../parts/words.js";
import { undo } from "./history.js";
import { showStudyMenu } from "./menu.js";

/** @import { Chapter } from "../connection/messages.js" */
/** @import { FollowedStudy } from "./following.js" */

/** @type {(followed: FollowedStudy, openChapter: string) => HTMLElement} */
export function studyPanel(followed, openChapter) {
  const top = html("div", { class: "pane-top" });
  const chapters = html("ol", { class: "chapters", "aria-label": "Chapters" });
  const tools = html("div", { class: "study-tools" });

  /** @type {(chapter: Chapter, place: number) => HTMLElement} */
  function row({ id, name, game, steps }, place) {
    const link = html(
      "a",
      {
        href: links.study(followed.id, id),
        "aria-current": id === openChapter && "true",
        "data-key": id,
      },
      html("b", { class: "chapter-number" }, String(place + 1)),
      html("bdi", { class: "chapter-name" }, name),
      html("small", { class: "faint", title: titleOf(game) }, counted(steps, "step")),
    );
    return html("li", {}, link);
  }

  function draw() {
    const { study, mayEdit } = followed;
    const takeBack = () => undo(followed).catch(toastError);
    patch(
      top,
      html("h2", { class: "study-title" }, html("bdi", {}, study.title)),
      html("small", { class: "faint study-standing" }, standing(followed)),
      mayEdit &&
        iconButton("undo", "Undo my last edit", takeBack, { disabled: !study.undoableSeq }),
      iconButton("dots", "The study's menu", () => showStudyMenu(followed)),
    );
    patch(chapters, study.chapters.map(row));
    patch(
      tools,
      mayEdit && button("Add a chapter", () => showAdding(followed)),
      mayEdit &&
        study.chapters.length > 0 &&
        button("Edit chapters", () => showChapterEditing(followed)),
    );
  }

  // The list has no size until its tab is chosen.
  const showOpenChapter = () =>
    chapters.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  new ResizeObserver(showOpenChapter).observe(chapters);
  followed.onChange(draw);
  draw();
  return html("div", { class: "study-panel" }, top, chapters, tools);
}

/** @param {FollowedStudy} followed */
function standing({ study, mayEdit, unanswered }) {
  if (unanswered) return "Saving…";
  if (study.withdrawn) return "Private";
  return mayEdit ? "Saved" : "Live";
}
