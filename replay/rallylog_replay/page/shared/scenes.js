// The types of rallylog_present/scenes.py, as JSON has them. Nothing here runs.

/** @typedef {[number, number]} Point */
/** @typedef {{ x: number, y: number, width: number, height: number }} Box */
/** @typedef {Box & { kind: string }} Area */
/** @typedef {{ name: string, point: Point, ground: string }} Cell */
/** @typedef {{ end: Point, start?: Point, color?: string, word?: string, lob?: boolean }} Mark */
/** @typedef {{ name: string, kind: string, faces: string, if_empty?: string }} Pile */

/**
 * @typedef {object} Court
 * @property {string} layout
 * @property {Cell[][]} rows
 * @property {Area} frame
 * @property {Area[]} areas
 * @property {{ kind: string, start: Point, end: Point }[]} markings
 * @property {[string, Point][]} names
 * @property {number} pawn_radius
 * @property {Record<string, string>} paddles
 * @property {Record<string, string>} legend
 * @property {Record<string, string>} shot_colors
 */

/**
 * @typedef {object} Seat
 * @property {string | null} square
 * @property {Point | null} pawn
 * @property {Record<string, Pile>} piles
 * @property {string} role
 * @property {string[]} notes
 * @property {string[]} reach
 */

/**
 * @typedef {object} Scene
 * @property {Record<string, Seat>} seats
 * @property {Point | null} ball
 * @property {string | null} ball_square
 * @property {Point[]} tokens
 * @property {string[]} token_squares
 * @property {string} call
 * @property {string} next_call
 * @property {Pile[]} played
 * @property {string} total
 * @property {string} distance
 * @property {string} conditions
 * @property {Mark | null} shot
 * @property {Mark | null} run
 * @property {Mark[]} aims
 * @property {Mark[]} dinks
 */

export {};
