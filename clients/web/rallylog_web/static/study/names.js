// The fields for what a study's editors are called.

import { field } from "../parts/forms.js";
import { recall, remember } from "../parts/remembered.js";

const LONGEST_NAME = 40;

/** @type {(label: string, placeholder: string) => ReturnType<typeof field>} */
export const nameField = (label, placeholder) =>
  field(label, { maxlength: LONGEST_NAME, placeholder });

/** What a study's history calls this person. It is remembered for the next study. */
export function myNameField() {
  const mine = nameField("Your name", "For the history");
  mine.input.value = recall("editor-name", "");
  mine.input.addEventListener("change", () => remember("editor-name", mine.input.value.trim()));
  return mine;
}
