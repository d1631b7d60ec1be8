// Records and archives that are dropped on the app or chosen, and files that it gives back.

import { fileField } from "../connection/index.js";
import { server } from "../server.js";
import { html } from "../shared/dom.js";
import { go, links, partsOfAddress, reopen } from "../routes.js";
import { button } from "./controls.js";
import { toastError } from "./messages.js";
import { recall, remember } from "./remembered.js";

/** @typedef {{ id: string, name: string, data: string }} KeptFile A record, in base64. */

const FILES_REMEMBERED = 5;

/** @type {() => KeptFile[]} */
const keptFiles = () => recall("files", []);

/** @param {string} text */
export const textField = (text) => fileField(new Blob([text]));

/**
 * The same game gets the same id again, and so the variations that were tried on it.
 * @param {string} record
 */
function idOf(record) {
  let hash = 0;
  for (const letter of record) hash = (Math.imul(hash, 31) + letter.charCodeAt(0)) >>> 0;
  return hash.toString(36);
}

/** @param {string} id */
export function recallFile(id) {
  const file = keptFiles().find((each) => each.id === id);
  if (file) return file;
  throw new Error(
    "This link is to a file that this browser does not have. Open the file here, or ask whoever " +
      "sent the link to use Share on the board.",
  );
}

/** @param {File} file */
async function openFile(file) {
  const saved = await fileField(file);
  const { record, tree } = await server.call("GetTree", { place: { file: saved } });
  // The main line's record is far smaller than an archive, but it has no notes or variations.
  const nodes = tree?.nodes ?? [];
  const isPlain = nodes.every(
    (node, place) => !node.note && node.parent === (nodes[place - 1]?.id ?? ""),
  );
  const kept = {
    id: idOf(record),
    name: file.name,
    data: isPlain ? await textField(record) : saved,
  };
  const others = keptFiles().filter(({ id }) => id !== kept.id);
  remember("files", [...others, kept].slice(-FILES_REMEMBERED));
  if (partsOfAddress()[1] === kept.id) reopen();
  else go(links.file(kept.id));
}

/** @param {File} file */
export function tryToOpen(file) {
  openFile(file).catch((error) => toastError(`${file.name}: ${error.message}`));
}

/**
 * @typedef {object} Drop What becomes of a dropped file.
 * @property {string} words are shown while the file is held over the page
 * @property {(file: File) => unknown} take
 */

/** @type {Drop} */
const ANALYSING = { words: "Drop a record or an archive to analyse it", take: tryToOpen };

/** @type {(() => Drop | false) | undefined} */
let screensDrop;

const currentDrop = () => screensDrop?.() || ANALYSING;

/**
 * Lets a screen take dropped files for as long as it is shown, except while `drop` gives false.
 * @type {(drop: () => Drop | false, signal: AbortSignal) => void}
 */
export function takeDrops(drop, signal) {
  if (signal.aborted) return;
  screensDrop = drop;
  signal.addEventListener("abort", () => {
    screensDrop = undefined;
  });
}

/**
 * It names no kinds of file, since a phone would then gray out those that it does not know.
 * @param {(file: File) => unknown} take
 */
export function fileButton(label = "Open a file", take = tryToOpen) {
  const input = html("input", { type: "file", hidden: true });
  input.addEventListener("change", () => {
    if (input.files?.length) take(input.files[0]);
    input.value = "";
  });
  return [button(label, () => input.click()), input];
}

export function listenForDrops() {
  const { dataset } = document.body;
  /** @param {DragEvent} event */
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    dataset.dropping = currentDrop().words;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) delete dataset.dropping;
  });
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    delete dataset.dropping;
    if (event.dataTransfer?.files.length) currentDrop().take(event.dataTransfer.files[0]);
  });
}

/** @type {(name: string, content: string | Blob) => void} */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
