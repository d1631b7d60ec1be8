// A study's screen: one of its chapters on the analysis board.

import { server } from "../server.js";
import { openBoard } from "../board/screen.js";
import { page } from "../pages/frame.js";
import { html } from "../shared/dom.js";
import { toast } from "../parts/messages.js";
import { links, partsOfAddress } from "../routes.js";
import { addDroppedFiles } from "./adding.js";
import { FollowedStudy } from "./following.js";
import { StudyKeeper } from "./keeper.js";
import { showNews } from "./news.js";
import { studyPanel } from "./panel.js";
import { showSharing } from "./sharing.js";

/** @import { Board } from "../board/screen.js" */

/** @type {(studyId: string, signal: AbortSignal) => Promise<import("../main.js").Screen>} */
export async function openStudy(studyId, signal) {
  const followed = await FollowedStudy.open(studyId, signal);
  signal.throwIfAborted();
  const { chapters, seq } = followed.study;
  const named = partsOfAddress()[2];
  const chapter = (chapters.find(({ id }) => id === named) ?? chapters.at(0))?.id;
  if (chapter !== named) history.replaceState(null, "", links.study(studyId, chapter));
  if (!chapter) return withNoChapter(followed);

  const source = await server.call("GetTree", { place: { chapter: { studyId, chapter }, seq } });
  const keeper = Object.assign(new StudyKeeper(followed, chapter, source), {
    panel: { title: "Study", element: studyPanel(followed, chapter) },
    share: (/** @type {Board} */ board) => showSharing(followed, board.address.link),
  });
  if (keeper.isAddressStale) toast("The step that this link is to has been removed.");
  const board = await openBoard(keeper, signal);
  return {
    element: board.element,
    followAddress: () => board.followAddress(),
    start() {
      board.start();
      board.panes.show(!named && chapters.length > 1 ? "keeper" : "steps");
      showNews(followed, chapter, board);
      follow(followed);
    },
  };
}

/** @param {FollowedStudy} followed */
function withNoChapter(followed) {
  const words = followed.mayEdit
    ? "This study has no chapter yet. Add one from a match, a link or a file."
    : "This study has no chapter yet. The first will appear here.";
  followed.onChange(() => followed.study.chapters.length > 0 && followed.openAfresh());
  const panel = html(
    "section",
    { class: "panel empty-study" },
    studyPanel(followed, ""),
    html("p", { class: "faint" }, words),
  );
  return {
    element: page(html("h1", { class: "offstage" }, "A study"), panel),
    start: () => follow(followed),
  };
}

/** @param {FollowedStudy} followed */
function follow(followed) {
  const showTitle = () => {
    if (!followed.signal.aborted) document.title = `${followed.study.title} · rallylog`;
  };
  followed.onChange(showTitle);
  showTitle();
  addDroppedFiles(followed);
  followed.follow();
}
