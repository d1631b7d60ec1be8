// An edit that was made while the server was out of reach, and that it then refused.

import { html } from "../shared/dom.js";
import { toast } from "../parts/messages.js";
import { afterTheSheet, openSheet } from "../parts/sheet.js";

/** @type {(request: import("../connection/edits.js").EditRequest, refusal: Error) => void} */
export function showRefusedEdit({ setNote }, refusal) {
  const note = setNote?.note;
  if (!note) return toast(`An edit of a study was not made. ${refusal.message}`);
  afterTheSheet(() =>
    openSheet(
      "Your note was not saved",
      html("p", {}, refusal.message),
      html("textarea", { rows: 5, readonly: true, "aria-label": "Your note, to copy" }, note),
    ),
  );
}
