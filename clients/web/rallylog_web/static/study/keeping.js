// "Keep as a study": the board's tree becomes a new study, or a chapter of one of mine.

import { server } from "../server.js";
import { lineTo } from "../board/tree.js";
import { given } from "../match/frames.js";
import { html } from "../shared/dom.js";
import { textField } from "../parts/files.js";
import { openSheet } from "../parts/sheet.js";
import { go, links } from "../routes.js";
import { Attempts, field, submitButton } from "../parts/forms.js";
import { myNameField } from "./names.js";
import { myStudies, studyWords } from "./list.js";

/** @import { Board } from "../board/screen.js" */
/** @import { Study } from "../connection/messages.js" */

/** @param {Board} board */
export async function keepAsAStudy(board) {
  const { keeper, node } = board;
  const studies = await myStudies();
  const attempts = new Attempts();
  const isInAStudy = Boolean(keeper.panel);
  const usual = isInAStudy ? keeper.title : `${keeper.names.S} against ${keeper.names.N}`;
  const title = field("Title", {
    value: usual,
    required: true,
  });
  const me = myNameField();
  const chapter = async () => ({ name: title.input.value.trim(), ...(await sourceOf(board)) });

  async function create() {
    const { study } = await server.call("CreateStudy", {
      chapter: await chapter(),
      editorName: me.input.value.trim(),
    });
    go(links.study(given(study).studyId, given(study).chapters[0].id, node.id));
  }

  /** @param {Study} study */
  async function addTo({ studyId }) {
    const { entry } = await server.edits.send({ studyId, addChapter: await chapter() });
    go(links.study(studyId, given(entry).chapter, node.id));
  }

  /** @param {Study} study */
  function row(study) {
    const onclick = () => attempts.run(() => addTo(study));
    return html(
      "li",
      {},
      html(
        "button",
        { type: "button", class: "match", onclick },
        studyWords(study),
        html("span", { class: "match-action" }, "Add"),
      ),
    );
  }

  openSheet(
    "Keep as a study",
    html(
      "p",
      {},
      "The game is kept on the server with your variations and notes, and gets a link to share.",
    ),
    attempts.form(create, title.row, me.row, submitButton("Start a new study")),
    attempts.problem,
    studies.length > 0 &&
      html(
        "section",
        { class: "lists" },
        html("h3", {}, "Or as a chapter of"),
        html("ul", {}, studies.map(row)),
      ),
  );
  title.input.focus();
  title.input.select();
}

/**
 * Gives all that is kept, and the steps to the board's place.
 * @param {Board} board
 */
async function sourceOf({ tree, node, keeper }) {
  const onTheWay = new Set(lineTo(node));
  const inOrder = [tree.start];
  for (const { children } of inOrder)
    inOrder.push(...children.filter((child) => child.isKept || onTheWay.has(child)));
  const nodes = inOrder.map(({ id, parent, step, note }) => ({
    id,
    parent: parent?.id,
    step,
    note,
  }));
  const { matchId } = keeper.placeOf({ step: 0, tried: [] });
  return {
    treeJson: await textField(JSON.stringify({ header: tree.header, nodes, result: tree.result })),
    copiedFrom: matchId,
  };
}
