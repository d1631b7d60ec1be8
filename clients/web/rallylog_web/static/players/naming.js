// The sheet for taking a name.

import { server } from "../server.js";
import { html } from "../shared/dom.js";
import { openSheet } from "../parts/sheet.js";
import { reopen } from "../routes.js";
import { Attempts, field, submitButton } from "../parts/forms.js";
import { noteName } from "./known.js";

const LONGEST_NAME = 30;
const ABOUT =
  "Nobody else on this server can have it. It belongs to this browser's key, " +
  "and Settings can carry that to another device.";

/** @param {string} current */
export function showNaming(current) {
  const { row, input } = field("Name", { value: current, required: true, maxlength: LONGEST_NAME });
  const attempts = new Attempts();
  async function submit() {
    const { name } = await server.call("TakeName", { name: input.value });
    noteName(await server.player(), name);
    reopen();
  }
  const about = html("p", { class: "faint" }, ABOUT);
  openSheet(
    current ? "Change your name" : "Take a name",
    attempts.form(submit, row, about, attempts.problem, submitButton("Save")),
  );
  input.focus();
  input.select();
}
