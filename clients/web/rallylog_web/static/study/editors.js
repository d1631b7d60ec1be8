// Who may edit a study: inviting someone, using an invite, and removing an editor.

import { server } from "../server.js";
import { given } from "../match/frames.js";
import { page } from "../pages/frame.js";
import { loading } from "../pages/messages.js";
import { html } from "../shared/dom.js";
import { button } from "../parts/controls.js";
import { linkCard } from "../parts/links.js";
import { recall, remember } from "../parts/remembered.js";
import { openSheet } from "../parts/sheet.js";
import { goInstead, links } from "../routes.js";
import { Attempts, askToConfirm, keepDrawn, submitButton, withSubmit } from "../parts/forms.js";
import { myNameField, nameField } from "./names.js";

/** @import { Editor, StudyInvite } from "../connection/messages.js" */
/** @import { Child } from "../shared/dom.js" */
/** @import { FollowedStudy } from "./following.js" */

const CODES_REMEMBERED = 50;

/** @type {() => Record<string, string>} By study and entry. The server keeps only their hashes. */
const allCodes = () => recall("study-invites", {});

/** @type {(name: string, role: string, ...buttons: Child[]) => HTMLElement} */
const row = (name, role, ...buttons) =>
  html(
    "li",
    {},
    html(
      "span",
      { class: "match-words" },
      html("b", {}, html("bdi", {}, name)),
      html("small", { class: "faint" }, role),
    ),
    buttons,
  );

/** @param {FollowedStudy} followed */
export function showEditors(followed) {
  const attempts = new Attempts();
  const list = html("ul", { class: "study-rows" });
  const guest = nameField("For", "Their name");

  async function invite() {
    const { entry, code } = await followed.share({ invite: guest.input.value.trim() });
    const codes = Object.entries({ ...allCodes(), [`${followed.id} ${given(entry).seq}`]: code });
    remember("study-invites", Object.fromEntries(codes.slice(-CODES_REMEMBERED)));
    showInvite(followed, guest.input.value.trim(), code);
  }

  /** @type {(editor: Editor, place: number) => HTMLElement} */
  function editorRow(editor, place) {
    const isMe = editor.player === followed.me;
    const mayRemove = place > 0 && (isMe || followed.isOwner);
    const label = {
      "aria-label": isMe ? "Leave" : `Remove ${editor.name}`,
      "data-key": editor.player,
    };
    const remove = button(isMe ? "Leave" : "Remove", () => askToRemove(followed, editor), label);
    return row(
      editor.name,
      `${place ? "Editor" : "Owner"}${isMe ? " (you)" : ""}`,
      mayRemove && remove,
    );
  }

  /** @param {StudyInvite} unused */
  function inviteRow({ seq, name }) {
    const code = allCodes()[`${followed.id} ${seq}`];
    const withdraw = () => attempts.run(() => followed.share({ withdrawInvite: seq }));
    return row(
      name || "Someone",
      "Invited",
      code && button("Link", () => showInvite(followed, name, code), { "data-key": `link ${seq}` }),
      button("Withdraw", withdraw, { "data-key": `withdraw ${seq}` }),
    );
  }

  const form =
    followed.isOwner &&
    attempts.form(invite, html("h3", {}, "Invite an editor"), withSubmit(guest.row, "Invite"));
  const sheet = openSheet("Editors", list, form, attempts.problem);
  keepDrawn(sheet, followed, list, () => [
    followed.study.editors.map(editorRow),
    followed.study.invites.map(inviteRow),
  ]);
}

/** @type {(followed: FollowedStudy, name: string, code: string) => void} */
function showInvite({ id }, name, code) {
  openSheet(
    "Invite an editor",
    html("p", {}, "Send the link, or let them scan the code. Whoever accepts it first can edit."),
    linkCard(name ? `For ${name}` : "For one editor", links.studyInvite(id, code)),
  );
}

/** @type {(followed: FollowedStudy, editor: Editor) => void} */
function askToRemove(followed, { player, name }) {
  const remove = () => followed.share({ removeEditor: player });
  if (player === followed.me) {
    askToConfirm(
      "Leave the study?",
      ["Your edits stay. You need a new invite to edit it again."],
      "Leave",
      remove,
    );
  } else {
    const about = [html("bdi", {}, name), " can still read the study, and their edits stay."];
    askToConfirm("Remove this editor?", about, "Remove", remove);
  }
}

/**
 * It asks first, so that a program that only previews the link does not use the invite up.
 * @type {(studyId: string, code: string, signal: AbortSignal) => Promise<{ element: HTMLElement }>}
 */
export async function openInvite(studyId, code, signal) {
  const { study } = await server.call("GetStudy", { studyId, chapter: "" });
  const { title, role, editors } = given(study);
  const open = () => signal.aborted || goInstead(links.study(studyId));
  if (role !== "STUDY_ROLE_READER") {
    open();
    return loading();
  }
  const attempts = new Attempts();
  const me = myNameField();
  const join = () =>
    server.call("JoinStudy", { studyId, code, editorName: me.input.value.trim() }).then(open);
  const form = attempts.form(
    join,
    html("h1", {}, html("bdi", {}, title)),
    html("p", {}, html("bdi", {}, editors[0].name), " invites you to edit this study."),
    me.row,
    attempts.problem,
    html(
      "div",
      { class: "actions" },
      button("Only read it", open),
      submitButton("Join as an editor"),
    ),
  );
  return { element: page(html("section", { class: "panel message" }, form)) };
}
