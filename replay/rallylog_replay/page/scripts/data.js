// What the page was made with. packing.py has zipped it into the document.

/** @import { PackedChapter } from "./steps.js" */

/**
 * @typedef {object} Commands
 * @property {string | null} source what a command calls the match, quoted for a shell
 * @property {string} flags
 * @property {boolean} hasLog whether the source has the undone lines too
 * @property {boolean} canBranch
 * @property {boolean} seesAll
 */

/** @typedef {{ chapters: PackedChapter[], changes: [string, unknown][], commands: Commands }} Data */

/**
 * Gives an element that the templates have made.
 * @param {string} id
 */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id of an element whose text is gzip in base64 */
export function unzipped(id) {
  const bytes = Uint8Array.from(atob(byId(id).textContent), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip")));
}

/** @type {Data} */
export const data = await unzipped("zipped-data").json();
