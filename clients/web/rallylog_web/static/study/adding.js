// A new chapter: from a link, a file, one of my matches, or the start of a game.

import { fileField } from "../connection/index.js";
import { games } from "../games.js";
import { server } from "../server.js";
import { given, matchOf } from "../match/frames.js";
import { description } from "../menu/lists.js";
import { fill, html } from "../shared/dom.js";
import { button, titleOf } from "../parts/controls.js";
import { fileButton, takeDrops, textField } from "../parts/files.js";
import { toastError } from "../parts/messages.js";
import { openSheet } from "../parts/sheet.js";
import { go, links } from "../routes.js";
import { Attempts, field, withSubmit } from "../parts/forms.js";

/** @import { Asked, NewChapter } from "../connection/messages.js" */
/** @import { FollowedStudy } from "./following.js" */

const MATCHES_OFFERED = 8;
const ID_IN_A_LINK =
  /(?:^|#\/(?:match|analysis|join|study)\/)((study-)?[0-9a-z]{12})\b(?:\/(\w+))?/i;

/** @type {(followed: FollowedStudy, added: Asked<NewChapter>) => Promise<void>} */
async function addChapter(followed, added) {
  const { chapter } = await followed.edit({ addChapter: added });
  if (!followed.signal.aborted) go(links.study(followed.id, chapter));
}

/** @param {FollowedStudy} followed */
export function addDroppedFiles(followed) {
  /** @param {File} file */
  const add = async (file) => addChapter(followed, { file: await fileField(file) });
  /** @param {File} file */
  const take = (file) => add(file).catch((error) => toastError(`${file.name}: ${error.message}`));
  const words = "Drop a record or an archive to add it as a chapter";
  takeDrops(() => followed.mayEdit && { words, take }, followed.signal);
}

/** @param {FollowedStudy} followed */
export function showAdding(followed) {
  const attempts = new Attempts();
  const name = field("Name", { placeholder: "Optional" });
  const link = field("Link", {
    placeholder: "To a match or a study",
    required: true,
    maxlength: false,
  });
  const starts = html("div", { class: "chapter-sources" });
  const matches = html("section", { class: "lists" });

  /** @param {Asked<NewChapter>} source */
  async function add(source) {
    await addChapter(followed, { ...source, name: name.input.value.trim() || source.name });
  }

  async function offerMore() {
    const [{ guides }, listed] = await Promise.all([
      games(),
      server.call("ListMatches", {
        holder: followed.me,
        status: "STATUS_OVER",
        pageSize: MATCHES_OFFERED,
      }),
    ]);
    const fromStart = guides.map(({ game }) =>
      button(`New ${titleOf(game).toLowerCase()}`, () =>
        attempts.run(async () => add({ file: await textField(`game: ${game}`) })),
      ),
    );
    starts.append(...fromStart);
    const rows = listed.matches
      .filter(({ pruned }) => !pruned)
      .map(matchOf)
      .map(row);
    if (rows.length) fill(matches, html("h3", {}, "Or one of my games"), html("ul", {}, rows));
  }

  /** @param {import("../match/frames.js").Match} match */
  function row(match) {
    const onclick = () => attempts.run(() => add({ matchId: match.id }));
    const score = html("span", { class: "match-score" }, `${match.score.S}–${match.score.N}`);
    return html(
      "li",
      {},
      html(
        "button",
        { type: "button", class: "match", onclick },
        description(match, followed.me),
        score,
      ),
    );
  }

  fill(
    starts,
    fileButton("From a file", (file) =>
      attempts.run(async () => add({ file: await fileField(file) })),
    ),
  );
  const addLinked = async () => add(await sourceOfLink(link.input.value.trim()));
  openSheet(
    "Add a chapter",
    attempts.form(addLinked, name.row, withSubmit(link.row, "Add")),
    attempts.problem,
    starts,
    matches,
  );
  offerMore().catch((error) => attempts.problem.replaceChildren(error.message));
}

/** @type {(text: string) => Promise<Asked<NewChapter>>} */
async function sourceOfLink(text) {
  const [, found, ofAStudy, chapter] = text.match(ID_IN_A_LINK) ?? [];
  if (!found)
    throw new Error("That is not a link to a match or a study on this server, nor a match's id.");
  const id = found.toLowerCase();
  if (!ofAStudy) return { matchId: id };
  if (!chapter)
    return {
      file: await fileField(
        await server.fileOf("ExportStudy", { studyId: id, format: "STUDY_FORMAT_TEXT" }),
      ),
    };
  const { study } = await server.call("GetStudy", { studyId: id, chapter });
  const copied = given(study).chapters.find(({ tree }) => tree);
  if (!copied) throw new Error("That study no longer has the chapter that the link is to.");
  return { name: copied.name, treeJson: await textField(JSON.stringify(copied.tree)) };
}
