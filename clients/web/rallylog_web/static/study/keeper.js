// A study's keeper: it sends the board's edits to the server, and shows those of every editor.
//
// How this works. The board's tree changes only when the study's journal does, so all who have it
// open see the same. An edit waits for that, unless the server is out of reach. Then it is left in
// the outbox and the board goes on, with a note shown as it was written.

import { server } from "../server.js";
import { lineTo, StepTree } from "../board/tree.js";
import { given } from "../match/frames.js";
import { toast } from "../parts/messages.js";
import { links, partsOfAddress, triedOfParts } from "../routes.js";
import { actionsIn } from "./actions.js";
import { ChapterTree } from "./chapter-tree.js";
import { showRefusedEdit } from "./refused.js";

/** @import { Edit } from "../board/keeper.js" */
/** @import { Path, TreeNode } from "../board/tree.js" */
/** @import { Calls, GetTreeResponse } from "../connection/messages.js" */
/** @import { FollowedStudy, Update } from "./following.js" */

const START = "start"; // in an address, since that node's id is empty
const MOST_TRIED = 500; // A place takes 1,000.

export class StudyKeeper {
  home = links.studies();
  onChange = () => {};
  /** @type {Set<Edit>} */
  #unanswered = new Set();
  #hasChanged = false;
  #followed;
  #place;
  #chapterTree;

  /**
   * @param {FollowedStudy} followed
   * @param {string} chapter
   * @param {GetTreeResponse} source as it stood at the study's `seq`
   */
  constructor(followed, chapter, source) {
    this.#followed = followed;
    this.#place = { studyId: followed.id, chapter };
    this.#chapterTree = new ChapterTree(this.#place, source);
    this.tree = StepTree.of(given(source.tree), source.captions);
    this.game = source.game;
    this.names = source.names;
    this.hasSecrets = false;
    this.hasCards = source.hasCards;
    followed.prepare = (update) => this.#take(update);
    followed.onChange(() => this.#show());
  }

  get title() {
    const { chapters, title } = this.#followed.study;
    return chapters.find(({ id }) => id === this.#place.chapter)?.name ?? title;
  }

  get actions() {
    return actionsIn(this.#followed, this.#place.chapter);
  }

  get mayEdit() {
    return this.#followed.mayEdit;
  }

  /**
   * A place is named by a node, since another editor may change the main line at any time.
   * @param {Path} path
   */
  placeOf(path) {
    const { node, tried } = this.#fromKept(path, MOST_TRIED);
    return { chapter: { ...this.#place, node: node.id }, tried };
  }

  /** @param {Path} path */
  linkTo(path) {
    const { node, tried } = this.#fromKept(path, 0);
    return links.study(this.#place.studyId, this.#place.chapter, node.id || START, tried);
  }

  pathOfAddress() {
    const [name, studyId, chapter, id, ...rest] = partsOfAddress();
    const isHere =
      name === "study" && studyId === this.#place.studyId && chapter === this.#place.chapter;
    if (!isHere) return undefined;
    const node = this.tree.find(id === START ? "" : id);
    if (!node) return { step: 0, tried: [] };
    const { step, tried } = this.tree.pathTo(node);
    return { step, tried: [...tried, ...triedOfParts(rest)] };
  }

  /** Whether the address names a step that the chapter does not have. */
  get isAddressStale() {
    const id = partsOfAddress()[3];
    return Boolean(id) && id !== START && !this.tree.find(id);
  }

  /** @param {Edit} edit */
  async edit(edit) {
    const isOnItsWay = [...this.#unanswered].some(
      ({ kind, node }) => kind === "keep" && node === edit.node,
    );
    if (edit.kind === "keep" && isOnItsWay) return;
    const request = { chapter: this.#place.chapter, ...fieldsOf(edit) };
    const isCrossed =
      edit.kind === "note" && ![edit.replaces, edit.note, ""].includes(edit.node.note);
    this.#unanswered.add(edit);
    const answer = this.#followed.edit(request).finally(() => {
      this.#unanswered.delete(edit);
      this.#reload();
    });
    if (await comesWhileConnected(answer)) {
      if (isCrossed) toast("Someone else wrote on this step meanwhile. Both notes are kept.");
      return;
    }
    answer.catch((refusal) => showRefusedEdit(request, refusal));
    this.#reload();
  }

  /**
   * Follows a path along kept nodes, until only `most` of its steps are left.
   * @type {(path: Path, most: number) => { node: TreeNode, tried: string[] }}
   */
  #fromKept({ step, tried }, most) {
    let node = this.tree.played[step];
    let passed = 0;
    while (tried.length - passed > most) {
      const next = node.children.find((child) => child.isKept && child.step === tried[passed]);
      if (!next) break;
      node = next;
      passed++;
    }
    return { node, tried: tried.slice(passed) };
  }

  /** @param {Update} update */
  async #take({ study, changes }) {
    const change = changes.find(({ chapter }) => chapter === this.#place.chapter);
    const chapter = study.chapters.find(({ id }) => id === this.#place.chapter);
    // It has been removed, or has come back since.
    if (!chapter || chapter.tree) this.#followed.openAfresh();
    if (!change) return;
    await this.#chapterTree.apply(change, study.seq, (id) => this.tree.find(id)?.caption);
    this.#hasChanged = true;
  }

  #reload() {
    this.#hasChanged = true;
    this.#show();
  }

  #show() {
    if (this.#hasChanged) {
      const notes = [...this.#unanswered].flatMap((edit) => (edit.kind === "note" ? [edit] : []));
      const { tree, captions } = this.#chapterTree.listed(
        new Map(notes.map(({ node, note }) => [node.id, note])),
      );
      this.tree.load(tree, captions);
      this.#hasChanged = false;
    }
    this.onChange();
  }
}

/** @type {(edit: Edit) => Calls["EditStudy"]["request"]} */
function fieldsOf(edit) {
  const node = edit.node.id;
  switch (edit.kind) {
    case "keep": {
      const steps = lineTo(edit.node).filter(({ isKept }) => !isKept);
      return {
        node: given(steps[0].parent).id,
        addSteps: { steps: steps.map(({ step }) => step) },
      };
    }
    case "note":
      return { node, setNote: { note: edit.note, replaces: edit.replaces } };
    case "remove":
      return { node, removeVariation: true };
    case "promote":
      return { node, promoteVariation: true };
  }
}

/**
 * Says true when the answer comes, or false as soon as the server is out of reach.
 * @type {(answer: Promise<unknown>) => Promise<boolean>}
 */
function comesWhileConnected(answer) {
  return new Promise((resolve, reject) => {
    const check = () => server.status === "online" || resolve(false);
    const stop = server.onStatus(check);
    answer.then(() => resolve(true), reject).finally(stop);
    check();
  });
}
