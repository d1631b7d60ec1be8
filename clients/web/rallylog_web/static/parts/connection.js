// Says what is going on while the server cannot be reached, and asks for its access key.

import { server } from "../server.js";
import { fill, html } from "../shared/dom.js";

const GRACE_MS = 700; // A connection that comes straight back is not worth a word.

/** @type {Record<string, string>} */
const WORDS = {
  connecting: "Connecting to the server…",
  reconnecting: "No connection. Trying again. Nothing is lost.",
  waiting: "The server is busy. Trying again. Nothing is lost.",
};

export function showConnection() {
  const banner = html("div", { class: "connection", role: "status" });
  const lock = html("div");
  document.body.append(banner, lock);
  let timer = 0;
  let hasAsked = false;

  /** @param {string} status */
  function show(status) {
    clearTimeout(timer);
    const say = () => fill(banner, WORDS[status] && html("p", {}, WORDS[status]));
    if (WORDS[status] && !banner.firstChild) timer = setTimeout(say, GRACE_MS);
    else say();
    if (status === "online") fill(lock);
    if (status === "locked") fill(lock, accessForm(hasAsked)).querySelector("input")?.focus();
    hasAsked ||= status === "locked";
    document.querySelector("main")?.toggleAttribute("hidden", lock.hasChildNodes());
  }

  server.onStatus(show);
  show(server.status);
}

/** @param {boolean} wasWrong */
function accessForm(wasWrong) {
  const field = html("input", { type: "password", required: true, "aria-label": "Access key" });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    server.useAccessKey(field.value);
  };
  return html(
    "form",
    { class: "panel message", onsubmit },
    html("h1", {}, "This server has an access key"),
    html("p", { role: "alert" }, wasWrong ? "That was not the key." : "Ask whoever runs it."),
    field,
    html("button", { type: "submit", class: "main" }, "Enter"),
  );
}
