// What is said outside any screen: a passing message, and words for a screen reader alone.

import { fill, html } from "../shared/dom.js";

const TOAST_MS = 5000;
const MOST_ANNOUNCEMENTS = 8;

const toasts = html("div", { class: "toasts", role: "alert" });
const announcements = html("div", { id: "announcements", class: "offstage", role: "log" });
document.body.append(toasts, announcements);

/** @param {string} text */
export function toast(text) {
  const shown = html("p", {}, text);
  fill(toasts, shown);
  setTimeout(() => shown.remove(), TOAST_MS);
}

/** @param {unknown} error */
export function toastError(error) {
  toast(error instanceof Error ? error.message : String(error));
}

/** @param {string} text */
export function announce(text) {
  announcements.append(html("p", {}, text));
  if (announcements.childElementCount > MOST_ANNOUNCEMENTS) announcements.firstChild?.remove();
}
