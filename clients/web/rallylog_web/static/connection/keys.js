// The player's key, which the browser makes itself, and the server's access key. Tabs share both.

import { recall, remember } from "./storage.js";

const PLAYER_KEY = "rallylog.key";
const ACCESS_KEY = "rallylog.access-key";

/** Over plain HTTP a browser has no `crypto.randomUUID` or `crypto.subtle`, but it has this. */
export function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export class Keys {
  #onChange;

  /** @param {() => void} onChange is called for a change in any tab */
  constructor(onChange) {
    this.#onChange = onChange;
    addEventListener("storage", ({ key }) => {
      if (key === PLAYER_KEY || key === ACCESS_KEY) onChange();
    });
  }

  get player() {
    const key = recall(PLAYER_KEY) ?? randomId();
    remember(PLAYER_KEY, key);
    return key;
  }

  get access() {
    return recall(ACCESS_KEY) ?? "";
  }

  /** @param {string} key */
  usePlayerKey(key) {
    if (!/^[!-~]{16,200}$/.test(key)) {
      throw new Error("That link has no whole player key. Copy all of it, and try again.");
    }
    remember(PLAYER_KEY, key);
    this.#onChange();
  }

  /** @param {string} key */
  useAccessKey(key) {
    remember(ACCESS_KEY, key.trim());
    this.#onChange();
  }
}
