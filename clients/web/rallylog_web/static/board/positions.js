// What there is to see at each node. The server is asked once, and the latest answers are kept.

import { server } from "../server.js";
import { courtOf, frameOf, given, markOf } from "../match/frames.js";

/** @import { Asked, NextDraw, Showing } from "../connection/messages.js" */
/** @import { Frame } from "../match/frames.js" */
/** @import { Mark } from "../shared/scenes.js" */
/** @import { Keeper } from "./keeper.js" */
/** @import { TreeNode } from "./tree.js" */

/** @typedef {{ frame: Frame, draw?: NextDraw, marks: Record<string, Mark> }} Answer */
/** @typedef {Answer & { shots: Mark[], before?: Answer }} Position */

const MOST_KEPT = 600;
const STEPS_BACK_FOR_A_SHOT = 10;

export class Positions {
  /** @type {Map<TreeNode, Promise<Answer>>} */
  #answers = new Map();
  #keeper;

  /** @param {Keeper} keeper */
  constructor(keeper) {
    this.#keeper = keeper;
  }

  /** @type {(node: TreeNode, further?: string[]) => ReturnType<Keeper["placeOf"]>} */
  placeOf(node, further = []) {
    const { step, tried } = this.#keeper.tree.pathTo(node);
    return this.#keeper.placeOf({ step, tried: [...tried, ...further] });
  }

  /** @type {(node: TreeNode, showing: Asked<Showing>) => Promise<import("../connection/messages.js").TryStepsResponse>} */
  ask(node, showing) {
    const place = this.placeOf(node);
    return server.call("TrySteps", { place, showing, detail: "DETAIL_PRESENTATION" });
  }

  async court() {
    const { view } = await this.ask(this.#keeper.tree.start, { court: true });
    return courtOf(given(view?.presentation?.court));
  }

  /**
   * Only the step that strikes the ball has the shot, so the rally's last steps are fetched too.
   * @type {(node: TreeNode) => Promise<Position>}
   */
  async at(node) {
    const steps = [node];
    for (let each = node.parent; each && !each.caption.ended; each = each.parent) {
      if (steps.unshift(each) > STEPS_BACK_FOR_A_SHOT) break;
    }
    const [answer, before, ...answers] = await Promise.all([
      this.#answer(node),
      node.parent && this.#answer(node.parent),
      ...steps.map((each) => this.#answer(each)),
    ]);
    return { ...answer, before, shots: answers.flatMap(({ frame }) => frame.scene.shot ?? []) };
  }

  /**
   * Fetches what is likely to be wanted next. If that fails, it is asked again when it is wanted.
   * @param {TreeNode} node
   */
  prepare(node) {
    this.#answer(node).catch(() => {});
  }

  /**
   * Tries steps from a node, and gives their nodes, which are then in the tree but not kept.
   * @type {(node: TreeNode, steps: string[], draws?: "DRAWS_RANDOM") => Promise<TreeNode[]>}
   */
  async tryFrom(node, steps, draws) {
    const place = { ...this.placeOf(node, steps), draws };
    const tried = await server.call("TrySteps", { place, detail: "DETAIL_PRESENTATION" });
    const nodes = this.#keeper.tree.graft(tried.nodes, tried.captions);
    return nodes.filter(({ number }) => number > node.number);
  }

  /** @type {(node: TreeNode) => Promise<Answer>} */
  #answer(node) {
    const answer = this.#answers.get(node) ?? this.#fetch(node);
    this.#answers.delete(node);
    this.#answers.set(node, answer);
    const [oldest] = this.#answers.keys();
    if (this.#answers.size > MOST_KEPT) this.#answers.delete(oldest);
    return answer;
  }

  /** @param {TreeNode} node */
  async #fetch(node) {
    try {
      const { view, draw, marks } = await this.ask(node, {});
      const drawn = Object.entries(marks).map(([tap, mark]) => [tap, markOf(mark)]);
      return { frame: frameOf(given(view)), draw, marks: Object.fromEntries(drawn) };
    } catch (error) {
      this.#answers.delete(node);
      throw error;
    }
  }
}
