// The API's views and summaries, in the shapes that the shared court and the screens want.

/** @import * as Api from "../connection/messages.js" */
/** @import { Court, Mark, Point, Scene, Seat } from "../shared/scenes.js" */

/** @typedef {ReturnType<typeof frameOf>} Frame One step of a match, as this viewer may see it. */
/** @typedef {ReturnType<typeof matchOf>} Match What anyone may know of a match. */

/**
 * The API's types allow any message to be unset. This is for those that a call always has.
 * @template T
 * @param {T | undefined} message
 */
export function given(message) {
  if (message === undefined) throw new Error("The server's answer is incomplete.");
  return message;
}

/** @type {(point: number[]) => Point} */
const pointOf = ([x, y]) => [x, y];

/** @type {(point: number[]) => Point | null} */
const pointIfAny = (point) => (point.length ? pointOf(point) : null);

/** @type {(mark: Api.SceneMark) => Mark} */
export const markOf = ({ start, end, color, word, lob }) => ({
  start: pointIfAny(start) ?? undefined,
  end: pointOf(end),
  color: color || undefined,
  word,
  lob,
});

/** @type {(score?: Api.Score) => Record<string, number>} */
const scoreOf = (score) => ({ S: score?.south ?? 0, N: score?.north ?? 0 });

/** @param {Api.View} view with its presentation */
export function frameOf(view) {
  const { step, by, next, seats, legal, rally, result, offer, clock } = view;
  const { scene, told, prompt, mayAnalyse, ...words } = given(view.presentation);
  return {
    ...{ view, step, by, next, seats, legal, rally, result, offer, clock, prompt, mayAnalyse },
    score: scoreOf(view.score),
    deadline: view.deadline ? Date.parse(view.deadline) : undefined,
    scene: sceneOf(given(scene)),
    told: told ?? { said: "", ending: "", why: "", isMinor: false },
    wanted: words.wanted.replaceAll("`", ""), // Those mark a tap that a terminal would type.
    resultText: words.result,
  };
}

/** @type {(seat: Api.SceneSeat) => Seat} */
function seatOf(seat) {
  const piles = Object.entries(seat.piles);
  piles.sort(([, a], [, b]) => Number(a.kind === "deck") - Number(b.kind === "deck"));
  return { ...seat, pawn: pointIfAny(seat.pawn), piles: Object.fromEntries(piles) };
}

/** @type {(scene: Api.Scene) => Scene} */
function sceneOf(scene) {
  const seats = Object.keys(scene.seats).sort();
  return {
    ...scene,
    seats: Object.fromEntries(seats.map((seat) => [seat, seatOf(scene.seats[seat])])),
    ball: pointIfAny(scene.ball),
    ball_square: scene.ballSquare,
    next_call: scene.nextCall,
    tokens: scene.tokens.map(({ point }) => pointOf(point)),
    token_squares: scene.tokenSquares,
    shot: scene.shot ? markOf(scene.shot) : null,
    run: scene.run ? markOf(scene.run) : null,
    aims: scene.aims.map(markOf),
    dinks: scene.dinks.map(markOf),
  };
}

/** @type {(court: Api.Court) => Court} */
export function courtOf(court) {
  return {
    ...court,
    rows: court.rows.map(({ cells }) =>
      cells.map((cell) => ({ ...cell, point: pointOf(cell.point) })),
    ),
    frame: given(court.frame),
    markings: court.markings.map(({ kind, start, end }) => ({
      kind,
      start: pointOf(start),
      end: pointOf(end),
    })),
    names: court.names.map(({ text, point }) => [text, pointOf(point)]),
    pawn_radius: court.pawnRadius,
    shot_colors: court.shotColors,
  };
}

/** @param {Api.Summary} summary */
export function matchOf(summary) {
  const { creator, holders, bots, freeSeats, openSeats, result } = summary;
  const { matchId, game, settings, labels, situation, clock, bank, undo, rated } = given(
    summary.created,
  );
  return {
    ...{ id: matchId, game, settings, labels, situation, clock, bank, undo, rated },
    ...{ creator, holders, bots, freeSeats, openSeats, result },
    allowsUndo: undo !== "UNDO_POLICY_OFF",
    seats: [...new Set([...Object.keys(holders), ...Object.keys(bots), ...freeSeats])].sort(),
    score: scoreOf(summary.score),
  };
}
