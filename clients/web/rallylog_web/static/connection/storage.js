// What the browser keeps for this server. Where it keeps nothing, as with cookies blocked or a full
// disk, things last as long as the page.

/** @type {Map<string, string>} */
const unkept = new Map();

/** @param {string} name */
export function recall(name) {
  try {
    return unkept.get(name) ?? localStorage.getItem(name);
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {string} value
 */
export function remember(name, value) {
  try {
    localStorage.setItem(name, value);
    unkept.delete(name);
  } catch {
    unkept.set(name, value);
  }
}

/** @param {string} name */
export function forget(name) {
  if (!unkept.delete(name) && recall(name) !== null) localStorage.removeItem(name);
}

/** @param {string} prefix */
export function keptNames(prefix) {
  try {
    return Object.keys(localStorage).filter((name) => name.startsWith(prefix));
  } catch {
    return [];
  }
}
