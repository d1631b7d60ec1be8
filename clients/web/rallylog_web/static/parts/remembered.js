// What this browser remembers between visits, apart from its key.

import * as storage from "../connection/storage.js";

/**
 * @template T
 * @param {string} name
 * @param {T} usual
 * @returns {T}
 */
export function recall(name, usual) {
  const stored = storage.recall(`rallylog.${name}`);
  return stored === null ? usual : JSON.parse(stored);
}

/** @type {(name: string, value: unknown) => void} */
export function remember(name, value) {
  storage.remember(`rallylog.${name}`, JSON.stringify(value));
}

const USUAL_PREFERENCES = { pace: "normal", forcedTaps: "automatic", touches: "twice" };

export const preferences = () => ({ ...USUAL_PREFERENCES, ...recall("preferences", {}) });
