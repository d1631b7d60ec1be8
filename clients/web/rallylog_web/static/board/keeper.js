// What a board is handed: a keeper of its tree. Nothing here runs.
//
// The board adds the steps that are tried to `tree` itself, as nodes that are not kept. If the
// keeper may edit, the board then asks it to keep them. The keeper changes `tree`, with `load` if it
// likes, and calls `onChange`. It does the same for a change that comes from outside. So a reader
// can try steps too, and they last until the page is left.

/** @import { Asked, Place } from "../connection/messages.js" */
/** @import { Board } from "./screen.js" */
/** @import { Path, StepTree, TreeNode } from "./tree.js" */

/**
 * The board sends one edit at a time, and has a node kept before it asks for anything else of it.
 * - "keep": keep this node, and the steps that lead to it.
 * - "note": set its note. An empty one removes it. `replaces` is the note that the writer saw.
 * - "remove": remove it, and all that follows it.
 * - "promote": make it the first of its parent's children.
 * @typedef {{ kind: "keep" | "remove" | "promote", node: TreeNode }
 *   | { kind: "note", node: TreeNode, note: string, replaces: string }} Edit
 */

/** @typedef {{ label: string, run: (board: Board) => unknown }} BoardAction */

/**
 * @typedef {object} Keeper
 * @property {StepTree} tree
 * @property {string} game
 * @property {string} title
 * @property {Record<string, string>} names of the sides "S" and "N"
 * @property {string} [mySide] if the viewer played one side
 * @property {boolean} hasSecrets as in GetTreeResponse, and so is `hasCards`
 * @property {boolean} hasCards
 * @property {string} home the address that the board's back arrow leads to
 * @property {(path: Path) => Asked<Place>} placeOf
 * @property {(path: Path) => string} linkTo gives an address, which routes.js makes
 * @property {() => Path | undefined} pathOfAddress gives nothing if the address is of another board
 * @property {boolean} mayEdit may change, with `onChange`
 * @property {(edit: Edit) => Promise<void>} edit throws what the person should be told
 * @property {() => void} onChange is set by the board
 * @property {(board: Board) => void} [share] replaces the sheet with the place's link
 * @property {BoardAction[]} [actions] go in the board's menu, such as "Keep as a study"
 * @property {{ title: string, element: HTMLElement }} [panel] gets a tab, or a place at the side
 */

export {};
