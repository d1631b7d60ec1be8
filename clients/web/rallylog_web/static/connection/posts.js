// A request with a large file in it. It is too long for the socket, so it travels as a POST.

import { Refusal } from "./socket.js";

/** @import { Keys } from "./keys.js" */

const MOST_FRAME_CHARACTERS = 300_000; // One may take three bytes, and a frame has 1 MiB.
const MOST_FILE_BYTES = 2 * 1024 * 1024;

/** @param {object} request */
export function fitsInAFrame(request) {
  return JSON.stringify(request).length <= MOST_FRAME_CHARACTERS;
}

/**
 * Gives a file as a request's `file` takes it. The server works out its kind and its encoding.
 * @param {Blob} file
 * @returns {Promise<string>}
 */
export function fileField(file) {
  return new Promise((resolve, reject) => {
    if (file.size > MOST_FILE_BYTES) {
      throw refusal("REASON_LIMIT", "This file is too large. The limit is 2 MiB.");
    }
    if (!file.size) throw refusal("REASON_BAD_FILE", "This file is empty.");
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",").at(-1) ?? "");
    reader.onerror = () => reject(refusal("REASON_BAD_FILE", "This file cannot be read."));
    reader.readAsDataURL(file);
  });
}

/**
 * @param {Keys} keys
 * @param {string} path
 * @param {object} request
 */
export async function post(keys, path, request) {
  const headers = new Headers({
    "Content-Type": "application/json",
    Authorization: `Bearer ${keys.player}`,
  });
  if (keys.access) headers.set("rallylog-access-key", keys.access);
  const url = new URL(`..${path}`, import.meta.url);
  let response;
  let answer;
  try {
    response = await fetch(url, { method: "POST", headers, body: JSON.stringify(request) });
    answer = await response.json();
  } catch {
    throw refusal("REASON_UNAVAILABLE", "The file did not reach the server. Try again.");
  }
  if (!response.ok) throw new Refusal({ details: [], ...answer });
  return answer;
}

/**
 * @param {string} reason
 * @param {string} message
 */
function refusal(reason, message) {
  return new Refusal({ message, details: [{ debug: { reason } }] });
}
