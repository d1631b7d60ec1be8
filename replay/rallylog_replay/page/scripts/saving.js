// Taking something away from the page: copying text, and saving a file.

import { fill, html } from "../shared/dom.js";
import { byId, unzipped } from "./data.js";

const NOTICE_MS = 1500;
const SAVING_MS = 60_000;

/** @type {(text: string, button: HTMLElement) => Promise<void>} */
export async function copy(text, button) {
  let copied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    copied = copyBySelection(text); // A page served over plain HTTP has no clipboard object.
    button.focus();
  }
  button.dataset.label ??= button.textContent;
  for (const part of [button, byId("status")]) fill(part, copied ? "Copied" : "Not copied");
  setTimeout(() => {
    fill(button, button.dataset.label);
    fill(byId("status"));
  }, NOTICE_MS);
}

/** @param {string} text */
function copyBySelection(text) {
  const field = html("textarea", { class: "offstage", readonly: true }, text);
  document.body.append(field);
  field.select();
  const copied = document.execCommand("copy");
  field.remove();
  return copied;
}

/** @type {(name: string, content: BlobPart) => void} */
export function saveFile(name, content) {
  // With a type that it knows, a browser would add its own ending to the name.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}

/** The name of the page's own file. A page that hides secrets has none. */
export const downloadName = document.getElementById("download")?.dataset.name ?? "";

export async function saveDownload() {
  saveFile(downloadName, await unzipped("zipped-download").blob());
}
