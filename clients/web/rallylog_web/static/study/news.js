// What another editor has just done. A reader's board goes there, until the reader goes elsewhere.

import { html } from "../shared/dom.js";
import { button, iconButton } from "../parts/controls.js";
import { announce } from "../parts/messages.js";
import { patch } from "../parts/patching.js";
import { go } from "../routes.js";
import { addressOf } from "./history.js";

/** @import { Board } from "../board/screen.js" */
/** @import { StudyEntry } from "../connection/messages.js" */
/** @import { FollowedStudy } from "./following.js" */

const SHOWN_MS = 6000;

/** @type {(followed: FollowedStudy, chapter: string, board: Board) => void} */
export function showNews(followed, chapter, board) {
  const strip = html("div", { class: "study-news" });
  board.table.notices.after(strip);
  /** @type {StudyEntry | undefined} */
  let last;
  let ledTo = board.node; // While the board is here, the reader has not moved it.
  let timer = 0;

  function hide() {
    clearTimeout(timer);
    patch(strip);
  }

  /** @param {StudyEntry} entry */
  const nodeOf = (entry) => (entry.chapter === chapter ? board.tree.find(entry.node) : undefined);

  function goThere() {
    const node = last && nodeOf(last);
    const address = last && addressOf(followed, last);
    hide();
    ledTo = node ?? ledTo;
    if (node) board.walking.jumpTo(node);
    else if (address) go(address);
  }

  followed.onChange(() => {
    const { news } = followed;
    if (!news || news === last) return;
    last = news;
    const name = news.editor?.name;
    const node = nodeOf(news);
    const isLed = !followed.mayEdit && board.walking.wanted === ledTo && !board.retrying.isOn;
    const follows = isLed && node?.id && !document.querySelector("dialog");
    if (follows) {
      ledTo = node;
      board.walking.goTo(node);
    }
    const isElsewhere =
      news.chapter === chapter ? node && node !== board.walking.wanted : addressOf(followed, news);
    hide();
    const words = html("span", {}, html("b", {}, html("bdi", {}, name)), ` ${news.words}.`);
    patch(
      strip,
      html(
        "p",
        {},
        words,
        isElsewhere && button("Show", goThere),
        iconButton("close", "Dismiss", hide),
      ),
    );
    announce(`${name} ${news.words}.`);
    timer = setTimeout(() => strip.contains(document.activeElement) || hide(), SHOWN_MS);
  });
}
