// The app's addresses. All of one is in the fragment, so a key or an invite never reaches a log.

/** @param {string[]} parts */
const link = (...parts) => `#/${parts.map(encoded).join("/")}`;

/**
 * A chat program would take a star for emphasis, and leave it out of the link.
 * @param {string} part
 */
const encoded = (part) => encodeURIComponent(part).replaceAll("*", "%2A");

/** @typedef {import("./board/tree.js").Path} Path */

/** @param {string[]} tried */
const partsOfTried = (tried) => tried.map((step) => step.replaceAll(" ", "_"));

/** @param {string[]} parts */
export const triedOfParts = (parts) =>
  parts.filter(Boolean).map((each) => each.replaceAll("_", " "));

/**
 * A place on a board is a step's number, and then each step that was tried from it.
 * @type {(path?: Path) => string[]}
 */
export const partsOfPath = (path) => (path ? [String(path.step), ...partsOfTried(path.tried)] : []);

/** @type {(parts: string[]) => Path} */
export const pathOfParts = ([step, ...tried]) => ({
  step: /^\d+$/.test(step) ? Number(step) : 0,
  tried: triedOfParts(tried),
});

export const links = {
  menu: () => link(),
  learn: () => link("learn"),
  /** @param {string} matchId */
  match: (matchId) => link("match", matchId),
  /** @type {(matchId: string, path?: Path) => string} */
  analysis: (matchId, path) => link("analysis", matchId, ...partsOfPath(path)),
  /** @type {(id: string, path?: Path) => string} */
  file: (id, path) => link("file", id, ...partsOfPath(path)),
  events: () => link("events"),
  newEvent: () => link("new-event"),
  /** @type {(...idAndInvite: string[]) => string} */
  event: (...idAndInvite) => link("event", ...idAndInvite),
  /** @param {string} eventId */
  projector: (eventId) => link("projector", eventId),
  /** @param {string} matchId */
  goOn: (matchId) => link("go-on", matchId),
  studies: () => link("studies"),
  /** @type {(studyId: string, chapter?: string, node?: string, tried?: string[]) => string} */
  study: (studyId, chapter = "", node = "", tried = []) =>
    link("study", ...[studyId, chapter, node].filter(Boolean), ...partsOfTried(tried)),
  /** @type {(studyId: string, code: string) => string} */
  studyInvite: (studyId, code) => link("study-invite", studyId, code),
  /** @type {(matchId: string, step: number) => string} */
  retry: (matchId, step) => link("retry", matchId, String(step)),
  /** @param {string} player an id, or a name that a player has taken */
  player: (player) => link("player", player),
  /** @type {(...gameAndMode: string[]) => string} */
  ladder: (...gameAndMode) => link("ladder", ...gameAndMode.filter(Boolean)),
  /** @type {(matchId: string, code: string) => string} */
  join: (matchId, code) => link("join", matchId, code),
  /** @type {(matchId: string, player: string) => string} */
  moveSeat: (matchId, player) => link("move-seat", matchId, player),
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
