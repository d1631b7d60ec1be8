// A player's insights: asking for them, and the progress of the reviews that they need.

import { server } from "../server.js";
import { html } from "../shared/dom.js";
import { button, optionsRow, titleOf } from "../parts/controls.js";
import { announce } from "../parts/messages.js";
import { patch } from "../parts/patching.js";
import { counted } from "../parts/words.js";
import { insightsView } from "./insights-view.js";

/** @import { Guide, Insights } from "../connection/messages.js" */

/** @type {(player: string, guides: Guide[], signal: AbortSignal) => HTMLElement} */
export function insightsPanel(player, guides, signal) {
  const picker = html("div");
  const bar = html("progress", { "aria-label": "Reviews" });
  const status = html("div", { class: "stack" });
  const figures = html("div", { class: "stack findings" });
  let stop = () => {};
  /** @type {Insights | undefined} */
  let shown;

  /** @param {string} game or with "" the one that was played last */
  function ask(game) {
    let reviewing = 0;
    stop();
    if (game !== shown?.game) patch(figures);
    bar.removeAttribute("value");
    status.replaceChildren(bar);
    stop = server.stream(
      "GetInsights",
      { player, game },
      (response) => {
        if (response.insights) draw(response.insights);
        bar.value = response.progress;
        if (response.reviewing === reviewing) return;
        reviewing = response.reviewing;
        const words = `Reviewing ${counted(reviewing, "game")}…`;
        status.replaceChildren(html("p", { class: "faint" }, words), bar);
      },
      (refusal) => {
        status.replaceChildren(...ending(game, refusal?.message));
        if (reviewing && !refusal) announce("The insights are ready.");
      },
    );
  }

  /** @type {(game: string, problem?: string) => HTMLElement[]} */
  function ending(game, problem) {
    const again = () => ask(shown?.game ?? game);
    if (problem) return [html("p", { class: "problem" }, problem), button("Try again", again)];
    if (shown?.unreviewed)
      return [button(`Review ${counted(shown.unreviewed, "older game")}`, again)];
    if (shown?.total?.games) return [];
    return [html("p", { class: "faint" }, "They come from finished games, and there is none yet.")];
  }

  /** @param {Insights} insights */
  function draw(insights) {
    if (!shown && insights.game) {
      const options = guides.map(({ game }) => ({ value: game, text: titleOf(game) }));
      const row = { name: "insights", label: "Game", options, value: insights.game, onChange: ask };
      picker.append(optionsRow({ ...row, kind: "unlabelled" }));
    }
    shown = insights;
    const open = [...figures.querySelectorAll("details[open]")];
    patch(
      figures,
      insightsView(
        insights,
        open.map((each) => each.getAttribute("data-kind") ?? ""),
      ),
    );
  }

  signal.addEventListener("abort", () => stop());
  if (!signal.aborted) ask("");
  const attributes = { class: "panel stack insights", "aria-label": "Insights" };
  return html("section", attributes, html("h2", {}, "Insights"), picker, status, figures);
}
