// Each chapter as a tree of steps. A match's page has one chapter.
// A step is a frame from frames.py, with its number, its line and its neighbors.

import { data } from "./data.js";

/** @import { Court, Mark, Scene } from "../shared/scenes.js" */

/**
 * @typedef {object} Frame
 * @property {string | null} by
 * @property {string | null} side
 * @property {string | null} tap
 * @property {string | null} color
 * @property {string} said
 * @property {string} wanted
 * @property {string | null} next
 * @property {boolean} has_taps
 * @property {[number, number]} score
 * @property {[string | null, string] | null} rally
 * @property {string} outcome
 * @property {Scene} scene
 * @property {[string, string][]} offers
 * @property {[number, number] | null} chances
 * @property {{ kind: string, text: string, better?: Mark, why?: string } | null} remark
 * @property {string} note
 */

/**
 * @typedef {object} Place
 * @property {number} number
 * @property {number} rallyNumber
 * @property {Line} line
 * @property {Step} [before] which is on the parent line, for a side line's first step
 * @property {Step} [after]
 * @property {Line[]} sideLines that follow this step
 */

/** @typedef {Frame & Place} Step */
/** @typedef {"main" | "undone" | "variation" | "better" | "punishing"} LineKind */
/** @typedef {{ kind: LineKind, name: string, parent: string, first: number, isGuess: boolean }} LineFacts */
/** @typedef {LineFacts & { chapter: Chapter, steps: Step[] }} Line */

/**
 * @typedef {object} ChapterFacts
 * @property {number | null} number in its study
 * @property {Record<string, string>} names
 * @property {Court} court
 * @property {string} header of a record
 * @property {[string, string] | null} situation its title and its advice
 */

/** @typedef {ChapterFacts & { lines: (LineFacts & { frames: number[][] })[] }} PackedChapter */
/** @typedef {ChapterFacts & { lines: Map<string, Line>, main: Step[] }} Chapter */

/**
 * Makes a copy, since the steps before keep the old values. See packing.py.
 * @type {(old: any, path: string[], value: unknown) => any}
 */
function withChange(old, [key, ...rest], value) {
  return { ...old, [key]: rest.length ? withChange(old[key], rest, value) : value };
}

/** @type {(places: number[], line: Line, before?: Step) => Step} */
function unpackStep(places, line, before) {
  let frame = before;
  for (const [path, value] of places.map((place) => data.changes[place])) {
    frame = withChange(frame, path.split("."), value);
  }
  return {
    .../** @type {Frame} */ (frame),
    number: line.first + line.steps.length,
    // The step that ends a rally belongs to it.
    rallyNumber: before ? before.rallyNumber + Number(Boolean(before.rally)) : 1,
    line,
    before,
    after: undefined,
    sideLines: [],
  };
}

/** @type {(packed: PackedChapter) => Chapter} */
function unpackChapter(packed) {
  /** @type {Chapter} */
  const chapter = { ...packed, lines: new Map(), main: [] };
  for (const { frames, ...facts } of packed.lines) {
    /** @type {Line} */
    const line = { ...facts, chapter, steps: facts.kind === "main" ? chapter.main : [] };
    const parent = chapter.lines.get(line.parent);
    const fork = parent?.steps[line.first - 1 - parent.first];
    fork?.sideLines.push(line);
    for (const places of frames) {
      const last = line.steps.at(-1);
      const step = unpackStep(places, line, last ?? fork);
      if (last) last.after = step;
      line.steps.push(step);
    }
    chapter.lines.set(line.name, line);
  }
  return chapter;
}

/** @type {Chapter[]} */
const unpacked = [];

/**
 * Unpacks a chapter when it is first wanted.
 * @type {(number: number) => Chapter | undefined}
 */
export function chapterAt(number) {
  if (data.chapters[number - 1]) unpacked[number] ??= unpackChapter(data.chapters[number - 1]);
  return unpacked[number];
}

/** @param {Step[]} steps */
export const lastOf = (steps) => steps[steps.length - 1];

/** @param {Step} step */
export const isGraded = (step) => Boolean(step.remark?.better);

/** @param {Line} line */
export const isExplanation = (line) => line.kind === "better" || line.kind === "punishing";

/**
 * Gives the step of the main line that stands for this one: its fork, or the tap that it explains.
 * @param {Step} step
 */
export function onMainLine(step) {
  let { line } = step;
  if (line.kind === "main") return step;
  if (line.kind === "better") return line.chapter.main[line.first];
  while (line.parent) line = /** @type {Line} */ (line.chapter.lines.get(line.parent));
  return line.chapter.main[line.first - 1];
}

/**
 * Gives the review's line of that kind for a graded tap, from the tap or from either of its lines.
 * @type {(step: Step, kind: "better" | "punishing") => Line | undefined}
 */
export function explanationOf(step, kind) {
  if (step.line.kind !== "main" && !isExplanation(step.line)) return undefined;
  return step.line.chapter.lines.get(`${kind}-${onMainLine(step).number}`);
}

/**
 * Gives the steps that lead to this one and the step itself, back to the last that `isWanted`.
 * @type {(step: Step, isWanted: (step: Step) => boolean) => Step[]}
 */
export function pathTo(step, isWanted) {
  const path = [];
  /** @type {Step | undefined} */
  let each = step;
  for (; each && isWanted(each); each = each.before) path.push(each);
  return path.reverse();
}
