// Drawing again without disturbing a finger, the focus or a screen reader.

import { fill } from "../shared/dom.js";

/** @import { Child } from "../shared/dom.js" */

/**
 * Fills an element, but keeps each child that would look the same. The listeners of a child that
 * is kept stay too, so they must ask for the current state and not remember an old one.
 * A control that is replaced keeps the focus if its successor has the same `data-key`.
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function patch(element, ...children) {
  const wanted = [...fill(document.createElement("div"), ...children).childNodes];
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const old = [...element.childNodes];
  wanted.forEach((node, place) => {
    if (place >= old.length) element.append(node);
    else if (!old[place].isEqualNode(node)) old[place].replaceWith(node);
  });
  for (const node of old.slice(wanted.length)) node.remove();
  if (!focused || focused.isConnected) return;
  const key = CSS.escape(focused.getAttribute("data-key") ?? "");
  const successor = element.querySelector(`[data-key="${key}"]`) ?? element.closest("[tabindex]");
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}
