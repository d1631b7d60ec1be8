// What a study adds to the board's menu.

import { html } from "../shared/dom.js";
import { go, links } from "../routes.js";
import { askToConfirm } from "../parts/forms.js";
import { showHistory } from "./history.js";
import { keepAsAStudy } from "./keeping.js";

/** @import { BoardAction } from "../board/keeper.js" */
/** @import { Board } from "../board/screen.js" */
/** @import { FollowedStudy } from "./following.js" */

/** @type {(followed: FollowedStudy, chapter: string) => BoardAction[]} */
export function actionsIn(followed, chapter) {
  const matchId = followed.study.chapters.find(({ id }) => id === chapter)?.matchId;
  const actions = [
    followed.mayEdit && { label: "Remove from this step on", run: askToCut },
    { label: "The study's history", run: () => showHistory(followed) },
    { label: "Copy to a study of mine", run: keepAsAStudy },
    matchId && { label: "The match that this came from", run: () => go(links.analysis(matchId)) },
  ];
  return actions.flatMap((action) => action || []);
}

/**
 * The board itself removes only variations. A chapter's main line may be cut short too.
 * @param {Board} board
 */
async function askToCut({ node, editing }) {
  if (!node.parent) throw new Error("This is the start. Go to the first step that is to go.");
  const about = [html("b", {}, node.step), " goes, with all that follows it. Undo brings it back."];
  askToConfirm("Remove from this step on?", about, "Remove", () => editing.remove(node));
}
