// A study's link, for whoever is to read it.

import { fill, html } from "../shared/dom.js";
import { button, optionsRow } from "../parts/controls.js";
import { linkCard } from "../parts/links.js";
import { openSheet } from "../parts/sheet.js";
import { links } from "../routes.js";
import { showEditors } from "./editors.js";
import { Attempts, keepDrawn } from "../parts/forms.js";

/** @import { FollowedStudy } from "./following.js" */

/**
 * @param {FollowedStudy} followed
 * @param {string} [here] the address of the place on the board
 */
export function showSharing(followed, here) {
  const attempts = new Attempts();
  const card = html("div");
  const tools = html("div", { class: "form" });
  /** @param {string} opened */
  const showLink = (opened) => {
    const address = opened === "here" && here ? here : links.study(followed.id);
    fill(card, linkCard("Whoever has this link can read along", address));
  };
  const choice =
    here &&
    optionsRow({
      name: "opens",
      label: "It opens",
      value: "study",
      options: [
        { value: "study", text: "The study" },
        { value: "here", text: "This place" },
      ],
      onChange: showLink,
    });
  const turnRound = () =>
    attempts.run(() => followed.share({ withdrawn: !followed.study.withdrawn }));

  function draw() {
    const { withdrawn } = followed.study;
    const linked = html(
      "p",
      {},
      "The study is private. Its link opens for nobody but you, not even for its editors.",
    );
    for (const part of [choice, card]) if (part) part.hidden = withdrawn;
    const buttons = [
      !withdrawn && button("Invite an editor", () => showEditors(followed)),
      button(withdrawn ? "Let the link open it" : "Make it private", turnRound, {
        "data-key": "privacy",
      }),
    ];
    return [withdrawn && linked, followed.isOwner && html("div", { class: "actions" }, buttons)];
  }

  showLink("study");
  keepDrawn(
    openSheet("Share the study", choice, card, tools, attempts.problem),
    followed,
    tools,
    draw,
  );
}
