// A link to hand to someone: as a QR code, as text, and through the device's own sharing.

import { qrCode } from "../connection/index.js";
import { server } from "../server.js";
import { html } from "../shared/dom.js";
import { button } from "./controls.js";
import { toastError } from "./messages.js";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];
const ONLY_HERE =
  "This link opens only on this computer. To let phones in, start with: rallylog web --network";

/** @type {(title: string, address: string) => HTMLElement} */
export function linkCard(title, address) {
  const url = new URL(address, location.href);
  const label = `Link: ${title}`;
  const field = html("input", {
    type: "text",
    value: url.href,
    readonly: true,
    "aria-label": label,
  });
  const code = html("div", { class: "qr" });
  const warning = LOOPBACK.includes(url.hostname) && html("p", { class: "row-about" }, ONLY_HERE);
  const copy = button("Copy link", () => {
    field.select();
    // Plain HTTP has no navigator.clipboard.
    if (document.execCommand("copy")) copy.textContent = "Copied";
  });
  const send = () => navigator.share({ url: url.href }).catch(() => {}); // It was dismissed.
  const share = "share" in navigator && button("Send…", send);

  qrCode(server, url.href).then(
    (picture) => code.append(picture),
    // A link deep into a variation is too long for a code, and is as good without one.
    (error) => (error.reason === "REASON_LIMIT" ? code.remove() : toastError(error)),
  );
  const actions = html("div", { class: "actions" }, copy, share);
  return html(
    "section",
    { class: "link-card" },
    html("h3", {}, title),
    code,
    field,
    actions,
    warning,
  );
}
