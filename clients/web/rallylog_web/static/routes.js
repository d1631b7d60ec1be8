// The app's addresses. All of one is in the fragment, so a key or an invite never reaches a log.

/** @param {string[]} parts */
const link = (...parts) => `#/${parts.map(encodeURIComponent).join("/")}`;

export const links = {
  menu: () => link(),
  learn: () => link("learn"),
  /** @param {string} matchId */
  match: (matchId) => link("match", matchId),
  /** @type {(matchId: string, code: string) => string} */
  join: (matchId, code) => link("join", matchId, code),
  /** @type {(key: string, matchId: string) => string} */
  device: (key, matchId) => link("device", key, matchId),
};

export const partsOfAddress = () => location.hash.split("/").slice(1).map(decodeURIComponent);

/** @param {string} address */
export function go(address) {
  location.hash = address;
}

/**
 * Goes on from an address that Back must not return to, such as one that holds a secret.
 * @param {string} address
 */
export function goInstead(address) {
  location.replace(address);
}

export function reopen() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}
