// A tree of steps, as the board walks it. It knows of no server and no screen.
//
// A node is the same object for as long as it is in the tree, whatever else changes. A node that
// is not *kept* is only being looked at, as the steps of a link or of a better line are.

/** @import * as Api from "../connection/messages.js" */

/**
 * @typedef {object} TreeNode
 * @property {string} id as in tree.proto
 * @property {TreeNode | undefined} parent
 * @property {TreeNode[]} children the first of which continues the line
 * @property {number} number how many steps lead here
 * @property {string} step with its seat, such as "S hit 4"
 * @property {string} note
 * @property {Api.Caption} caption
 * @property {boolean} isKept
 */

/** @typedef {{ step: number, tried: string[] }} Path A step of the played line, and those tried from it. */
/** @typedef {Pick<Api.Node, "id" | "parent" | "step">} NewStep */

/** @param {TreeNode} node */
export const seatOf = (node) => node.step.split(" ")[0];

/** @param {TreeNode} node */
export const tapOf = (node) => node.step.slice(node.step.indexOf(" ") + 1);

/**
 * Gives the nodes from the start to this one, so that each is at its own number.
 * @param {TreeNode} node
 */
export function lineTo(node) {
  const line = [node];
  for (let each = node.parent; each; each = each.parent) line.push(each);
  return line.reverse();
}

/** @param {TreeNode} node */
export function endOfLine(node) {
  let last = node;
  while (last.children.length) last = last.children[0];
  return last;
}

export class StepTree {
  /** @type {TreeNode[]} The source's own main line, by number. Places and the review go by it. */
  played = [];
  /** A record's header. With the steps of any line, it is a record. */
  header = "";
  /** How the played line ended off the board, as a record says it. */
  result = "";
  /** @type {Map<string, TreeNode>} */
  #nodes = new Map();

  /** @type {(tree: Api.Tree, captions: Api.Caption[]) => StepTree} */
  static of(tree, captions) {
    const made = new StepTree();
    made.load(tree, captions);
    return made;
  }

  get start() {
    return this.played[0];
  }

  get nodes() {
    return [...this.#nodes.values()];
  }

  /** @param {string} id */
  find(id) {
    return this.#nodes.get(id);
  }

  /** @param {TreeNode} node */
  has(node) {
    return this.find(node.id) === node;
  }

  /** @param {TreeNode} node */
  isPlayed(node) {
    return this.played[node.number] === node;
  }

  /**
   * Takes these as the kept nodes. Those that are only looked at stay, if their parents do.
   * @type {(tree: Api.Tree, captions: Api.Caption[]) => void}
   */
  load({ header, nodes, result }, captions) {
    const old = this.#nodes;
    const unkept = this.nodes.filter((node) => !node.isKept);
    this.header = header;
    this.result = result;
    this.#nodes = new Map();
    nodes.forEach((given, place) => {
      const node = old.get(given.id) ?? this.#newNode(given, captions[place]);
      this.#attach(Object.assign(node, { note: given.note, isKept: true }));
    });
    this.played = lineTo(endOfLine(this.nodes[0]));
    for (const node of unkept) {
      if (!node.isKept && node.parent && this.has(node.parent)) this.#attach(node);
    }
  }

  /**
   * Adds the steps that are new, without keeping them, and gives the node of each.
   * @type {(steps: NewStep[], captions: Api.Caption[]) => TreeNode[]}
   */
  graft(steps, captions) {
    return steps.flatMap((step, place) => {
      if (!this.find(step.parent)) return []; // Its variation has been removed meanwhile.
      return this.find(step.id) ?? this.#attach(this.#newNode(step, captions[place]));
    });
  }

  /**
   * Removes a node, and all that follows it.
   * @param {TreeNode} node
   */
  remove(node) {
    if (!node.parent) return;
    node.parent.children = node.parent.children.filter((child) => child !== node);
    const gone = [node];
    for (const each of gone) {
      this.#nodes.delete(each.id);
      gone.push(...each.children);
    }
  }

  /**
   * Makes a node the first of its parent's children.
   * @param {TreeNode} node
   */
  promote(node) {
    if (!node.parent) return;
    node.parent.children = [node, ...node.parent.children.filter((child) => child !== node)];
  }

  /** @type {(node: TreeNode) => Path} */
  pathTo(node) {
    const tried = lineTo(node).filter((each) => !this.isPlayed(each));
    return { step: node.number - tried.length, tried: tried.map(({ step }) => step) };
  }

  /**
   * Gives the step of the played line that a node is, or that its variation leaves.
   * @param {TreeNode} node
   */
  playedAt(node) {
    return this.played[this.pathTo(node).step];
  }

  /**
   * Gives the first step of the variation that a node is in. Steps beyond the played line are one too.
   * @param {TreeNode} node
   */
  variationOf(node) {
    const firsts = lineTo(node).filter((each) => {
      const { parent } = each;
      if (!parent) return false;
      return parent.children[0] !== each || (this.isPlayed(parent) && !this.isPlayed(each));
    });
    return firsts.at(-1);
  }

  /** @type {(step: NewStep, caption: Api.Caption) => TreeNode} */
  #newNode({ id, parent: parentId, step }, caption) {
    const parent = id ? this.find(parentId) : undefined;
    const number = parent ? parent.number + 1 : 0;
    return { id, parent, children: [], number, step, note: "", caption, isKept: false };
  }

  /** @param {TreeNode} node */
  #attach(node) {
    node.children = [];
    node.parent?.children.push(node);
    this.#nodes.set(node.id, node);
    return node;
  }
}
