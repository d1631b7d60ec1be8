// Where a newcomer begins: a guided rally of each game, its rules, and the Situation cards.

import { games } from "../games.js";
import { startLesson } from "../match/lesson.js";
import { startSituation, wonSituations } from "../match/situation.js";
import { html } from "../shared/dom.js";
import { button, capitalized, titleOf } from "../parts/controls.js";
import { toastError } from "../parts/messages.js";
import { fetchPicture } from "../parts/picture.js";
import { page } from "./frame.js";
import { showRules } from "./rules.js";

/** @import { Guide } from "../connection/messages.js" */

export async function openLearning() {
  const { guides } = await games();
  const element = page(
    html("h1", {}, "Learn by playing"),
    html("div", { class: "lessons" }, guides.map(lessonPanel)),
    guides.map(situationsPanel),
  );
  return { element };
}

/** @param {Guide} guide */
function lessonPanel(guide) {
  const title = titleOf(guide.game);
  const start = () => startLesson(guide).catch(toastError);
  return html(
    "section",
    { class: "panel lesson", "aria-label": title },
    picture({ game: guide.game }),
    html("h2", {}, title),
    html("p", { class: "faint" }, guide.about),
    html(
      "div",
      { class: "actions" },
      guide.lesson && button("Guided rally", start, { class: "main" }),
      button("Rules", () => showRules(guide)),
    ),
  );
}

/** @param {Guide} guide */
function situationsPanel(guide) {
  if (!guide.situations?.length) return undefined;
  const cards = guide.situations.map(({ name, title, settings }) =>
    html(
      "button",
      {
        type: "button",
        class: "situation",
        onclick: () => startSituation(guide, name).catch(toastError),
      },
      picture({ game: guide.game, situation: name }),
      html("b", {}, title),
      wonSituations().includes(name)
        ? html("small", { class: "won" }, "✓ Won")
        : html("small", { class: "faint" }, capitalized(settings?.level ?? "basic")),
    ),
  );
  return html(
    "section",
    { class: "panel" },
    html("h2", {}, "Situations"),
    html(
      "p",
      { class: "faint" },
      "Puzzles from the middle of a doubles rally. Find the shot, or ask for advice.",
    ),
    html("div", { class: "situations" }, cards),
  );
}

/** @param {{ game: string, situation?: string }} request */
function picture(request) {
  const place = html("span", { class: "picture" });
  fetchPicture(request).then((drawn) => place.replaceWith(drawn), toastError);
  return place;
}
