// The names that players have taken, as far as this page has asked.

import { server } from "../server.js";

const FRESH_MS = 60_000;
const MOST_ASKED = 100;

/** @type {Map<string, { name: string, time: number }>} by player id */
const known = new Map();

/** @param {string} player */
export const nameOf = (player) => known.get(player)?.name || undefined;

/** @type {(player: string, name: string) => void} */
export function noteName(player, name) {
  known.set(player, { name, time: Date.now() });
}

/**
 * Asks for those that it lacks. A refusal leaves them unnamed, since a match opens without names.
 * @param {string[]} players
 */
export async function learnNames(players) {
  /** @param {string} player */
  const isWanted = (player) =>
    !player.startsWith("bot:") && Date.now() - (known.get(player)?.time ?? 0) > FRESH_MS;
  const wanted = [...new Set(players)].filter(isWanted);
  while (wanted.length) {
    const asked = wanted.splice(0, MOST_ASKED);
    const answer = await server.call("GetNames", { players: asked }).catch(() => undefined);
    if (!answer) return;
    for (const player of asked) noteName(player, answer.names[player] ?? "");
  }
}

/** @param {{ holders: Record<string, string> }[]} matches */
export const learnNamesIn = (...matches) =>
  learnNames(matches.flatMap(({ holders }) => Object.values(holders)));

export async function myName() {
  const me = await server.player();
  await learnNames([me]);
  return nameOf(me);
}
