// The first screen: a new match, and those that there are.

import { games } from "../games.js";
import { startMatch } from "../match/starting.js";
import { page } from "../pages/frame.js";
import { fill, html } from "../shared/dom.js";
import { optionsRow, titleOf } from "../parts/controls.js";
import { fileButton } from "../parts/files.js";
import { toastError } from "../parts/messages.js";
import { patch } from "../parts/patching.js";
import { fetchPicture } from "../parts/picture.js";
import { recall } from "../parts/remembered.js";
import { myName } from "../players/known.js";
import { links } from "../routes.js";
import { matchLists } from "./lists.js";
import { Plan } from "./plan.js";
import { mainRows, moreRows } from "./rows.js";

const ABOUT_FILES = "Choose a record or an archive, or drop one here.";

/** @param {AbortSignal} signal */
export async function openMenu(signal) {
  const plan = new Plan(await games());
  const [pictures] = await Promise.all([
    Promise.all(plan.guides.map(({ game }) => fetchPicture({ game }))),
    plan.check(),
  ]);
  const main = html("div", { class: "rows" });
  const more = html("div", { class: "rows" });
  const outlook = html("p", { role: "status" });
  const play = html("button", { type: "submit", class: "main play" });
  let checking = Promise.resolve();

  function draw() {
    const waits = plan.seatsOf("friend").length + plan.seatsOf("anyone").length > 0;
    const minutes = plan.preview?.minutes ?? 0;
    patch(main, mainRows(plan, changed));
    patch(outlook, plan.problem || `About ${minutes} minute${minutes === 1 ? "" : "s"}`);
    outlook.className = plan.problem ? "problem" : "faint";
    play.textContent = waits ? "Invite and play" : plan.seatsOf("me").length ? "Play" : "Watch";
  }

  // The typed settings are drawn once for a game, so that nothing disturbs the typing.
  const drawMore = () => fill(more, moreRows(plan, changed));

  function changed() {
    checking = plan.check().then(draw);
    return checking;
  }

  /** @param {SubmitEvent} event */
  async function start(event) {
    event.preventDefault();
    play.disabled = true;
    await checking;
    await startMatch(plan.request(await myName())).catch((error) => {
      toastError(error);
      play.disabled = false;
    });
  }

  const gamePicker = optionsRow({
    name: "game",
    label: "Game",
    kind: "games",
    value: plan.guide.game,
    options: plan.guides.map(({ game }, place) => ({
      value: game,
      text: [pictures[place], html("b", {}, titleOf(game))],
    })),
    onChange: (game) => {
      plan.change({ game });
      changed().then(drawMore);
    },
  });
  const form = html(
    "form",
    { class: "panel new-match", onsubmit: start },
    html("h1", { class: "offstage" }, "A new match"),
    gamePicker,
    main,
    html("details", { open: Boolean(plan.problem) }, html("summary", {}, "More settings"), more),
    html("div", { class: "go" }, outlook, play),
  );
  const welcome =
    !recall("has-learnt", false) &&
    html(
      "a",
      { class: "welcome", href: links.learn() },
      "New here? ",
      html("b", {}, "Learn in one guided rally ›"),
    );
  const files = html(
    "section",
    { class: "panel file-panel", "aria-label": "Analyse a file" },
    html("div", {}, html("h2", {}, "Analyse a file"), html("p", { class: "faint" }, ABOUT_FILES)),
    fileButton(),
  );
  const lists = html("div", { class: "lists" }, matchLists(signal), files);
  draw();
  drawMore();
  return { element: page(welcome, html("div", { class: "home" }, form, lists)) };
}
