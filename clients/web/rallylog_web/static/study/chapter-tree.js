// A chapter's tree as the server has it, with the caption of each node.

import { server } from "../server.js";
import { given } from "../match/frames.js";

/** @import { Caption, GetTreeResponse, Node, TreeChange } from "../connection/messages.js" */

const MOST_LINES_ASKED_FOR = 4;
const MOST_STEPS_ASKED_FOR = 200;

export class ChapterTree {
  /** @type {Map<string, Node>} Each parent's children are in their order. */
  #nodes;
  /** @type {Map<string, Caption>} */
  #captions = new Map();
  #header;
  #result;
  #place;

  /**
   * @param {{ studyId: string, chapter: string }} place
   * @param {GetTreeResponse} source
   */
  constructor(place, { tree, captions }) {
    const { header, nodes, result } = given(tree);
    this.#place = place;
    this.#header = header;
    this.#result = result;
    this.#nodes = new Map(nodes.map((node) => [node.id, node]));
    this.#learn(nodes, captions);
  }

  /**
   * Gives what a StepTree loads.
   * @param {Map<string, string>} notes that stand in for the server's, by node
   */
  listed(notes) {
    const [start, ...steps] = this.#nodes.values();
    /** @type {Map<string, Node[]>} */
    const children = new Map();
    for (const node of steps)
      children.set(node.parent, [...(children.get(node.parent) ?? []), node]);
    const inOrder = [start];
    for (const { id } of inOrder) inOrder.push(...(children.get(id) ?? []));
    const nodes = inOrder.map((node) => ({ ...node, note: notes.get(node.id) ?? node.note }));
    const captions = nodes.map(({ id }) => given(this.#captions.get(id)));
    return { tree: { header: this.#header, nodes, result: this.#result }, captions };
  }

  /**
   * @param {TreeChange} change
   * @param {number} seq of the study after it
   * @param {(id: string) => Caption | undefined} known gives the caption of a step that was tried here
   */
  async apply({ removed, nodes, forks, result }, seq, known) {
    for (const { id } of nodes) {
      const caption = known(id);
      if (caption) this.#captions.set(id, caption);
    }
    const newNodes = nodes.filter(({ id }) => !this.#captions.has(id));
    await this.#fetchCaptions(newNodes, seq);
    this.#result = result;
    for (const id of removed) this.#nodes.delete(id);
    for (const node of nodes) this.#nodes.set(node.id, node);
    for (const id of forks.flatMap(({ children }) => children)) {
      const node = given(this.#nodes.get(id));
      this.#nodes.delete(id);
      this.#nodes.set(id, node);
    }
  }

  /** @type {(nodes: Node[], seq: number) => Promise<void>} */
  async #fetchCaptions(nodes, seq) {
    const lines = linesAmong(nodes);
    if (lines.length > MOST_LINES_ASKED_FOR || nodes.length > MOST_STEPS_ASKED_FOR) {
      const whole = await server.call("GetTree", { place: { chapter: this.#place, seq } });
      return this.#learn(given(whole.tree).nodes, whole.captions);
    }
    for (const line of lines) {
      const chapter = { ...this.#place, node: line[0].parent };
      const place = { chapter, seq, tried: line.map(({ step }) => step) };
      const tried = await server.call("TrySteps", { place, detail: "DETAIL_PRESENTATION" });
      this.#learn(tried.nodes, tried.captions);
    }
  }

  /** @type {(nodes: Node[], captions: Caption[]) => void} */
  #learn(nodes, captions) {
    for (const [place, { id }] of nodes.entries()) this.#captions.set(id, captions[place]);
  }
}

/**
 * Cuts nodes into runs, in which each is the child of the one before.
 * @param {Node[]} nodes
 */
function linesAmong(nodes) {
  /** @type {Node[][]} */
  const lines = [];
  for (const node of nodes) {
    const line = lines.at(-1);
    if (line?.at(-1)?.id === node.parent) line.push(node);
    else lines.push([node]);
  }
  return lines;
}
