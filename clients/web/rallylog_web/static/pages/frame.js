// What every page but the table has at its top.

import { html } from "../shared/dom.js";
import { iconButton } from "../parts/controls.js";
import { links } from "../routes.js";
import { showSettings } from "./settings.js";

/** @import { Child } from "../shared/dom.js" */

/** @param {(Child | Child[])[]} children */
export function page(...children) {
  /** @type {(text: string, href: string) => HTMLElement} */
  const tab = (text, href) => {
    const isHere = href === (location.hash || links.menu());
    return html("a", { href, "aria-current": isHere && "page" }, text);
  };
  const logo = html("img", { src: "icon.svg", alt: "" });
  return html(
    "div",
    { class: "page" },
    html(
      "header",
      { class: "masthead" },
      html("a", { class: "brand", href: links.menu() }, logo, "rallylog"),
      html(
        "nav",
        {},
        tab("Play", links.menu()),
        tab("Tournaments", links.events()),
        tab("Learn", links.learn()),
        tab("Studies", links.studies()),
        tab("Ladder", links.ladder()),
      ),
      iconButton("settings", "Settings", showSettings),
    ),
    ...children,
  );
}
