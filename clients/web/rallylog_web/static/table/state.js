// What a table is handed, and what follows from it without any drawing.

/** @import { Choice, Prompt } from "../connection/messages.js" */
/** @import { Cell, Court, Mark, Point, Scene } from "../shared/scenes.js" */

/**
 * @typedef {object} TableState
 * @property {Scene} scene
 * @property {Mark[]} shots of this rally so far
 * @property {boolean} glides whether this is the step after the one last shown
 * @property {string} bottom the side nearest to the viewer
 * @property {string} next the seat to tap, if any
 * @property {Record<string, string>} names of the seats
 * @property {Record<string, number>} score of each side
 * @property {string} said what has just happened
 * @property {string} wanted
 * @property {Prompt} [prompt] if the viewer may choose
 * @property {string | Node} [advice] a hint's or a lesson's words, in place of `said`
 * @property {Record<string, string>} [chances] to write on the choices' buttons, by their names
 * @property {string} [pointedAt] the name of the choice that the advice is about
 */

/** @type {Record<string, string>} */
const OPPOSITE_ARROWS = { "↙": "↗", "↓": "↑", "↘": "↖", "↖": "↘", "↑": "↓", "↗": "↙" };

/** @param {Choice} choice */
export const isAim = (choice) => Boolean(choice.color && choice.label);

/** @param {Choice} choice */
export const isDie = (choice) => choice.name.startsWith("die ");

/**
 * A prompt lists its aims as South sees them. From North's end their order and arrows turn round.
 * @type {(prompt: Prompt) => Prompt}
 */
export function turnedPrompt(prompt) {
  const aims = prompt.choices.filter(isAim);
  const turned = [...aims].reverse().map((aim, place) => {
    const sign = OPPOSITE_ARROWS[aim.sign] ?? aim.sign;
    return { ...aim, key: aims[place].key, sign, label: aim.label.replace(aim.sign, sign) };
  });
  return { ...prompt, choices: [...turned, ...prompt.choices.filter((each) => !isAim(each))] };
}

/** The squares of a court, by name and by place. */
export class Squares {
  /** @param {Court} court */
  constructor({ rows }) {
    this.byName = new Map(rows.flat().map((cell) => [cell.name, cell]));
    this.width = rows[0][1].point[0] - rows[0][0].point[0];
    this.height = rows[1][0].point[1] - rows[0][0].point[1];
  }

  /** @type {(point: Point) => Cell | undefined} */
  at([x, y]) {
    return [...this.byName.values()].find(
      ({ point }) =>
        Math.abs(point[0] - x) <= this.width / 2 && Math.abs(point[1] - y) <= this.height / 2,
    );
  }

  /** @type {(choice: Choice) => Point | undefined} */
  pointOf(choice) {
    return this.byName.get(choice.name)?.point;
  }

  /** @type {(choice: Choice) => Point[]} */
  pathOf(choice) {
    return choice.path.flatMap((name) => {
      const cell = this.byName.get(name);
      return cell ? [cell.point] : [];
    });
  }
}
