// A player's insights, drawn.

import { given } from "../match/frames.js";
import { html, percent } from "../shared/dom.js";
import { icon, titleOf } from "../parts/controls.js";
import { links } from "../routes.js";
import { counted } from "../parts/words.js";
import { chart } from "./chart.js";
import { dayText, finePercent, signed } from "./words.js";

/** @import { Insights, KindOfDecision, LossTotal, Mistake } from "../connection/messages.js" */
/** @import { Child } from "../shared/dom.js" */

const ABOUT_KINDS =
  "A bar is that kind's share of all that was lost. Open one for the positions to retry.";

/** @type {(insights: Insights, open: string[]) => Child[]} `open` has the kinds that are unfolded. */
export function insightsView(insights, open) {
  const { kinds, luck, draws } = insights;
  const total = given(insights.total);
  if (!total.games) return [];
  const tiles = html(
    "dl",
    { class: "tiles" },
    tile("Mean loss", finePercent(total.loss), `of a rally, over ${decisionsIn(total)}`),
    tile("Luck", `${signed(100 * luck)}%`, `of a game, roughly, from ${counted(draws, "draw")}`),
  );
  return [
    tiles,
    part(
      "What costs most",
      html(
        "div",
        {},
        kinds.map((kind) => kindView(kind, open.includes(kind.kind))),
      ),
      html("p", { class: "faint" }, ABOUT_KINDS),
    ),
    insights.trend.length > 1 && trendView(insights),
    insights.endings.length > 0 && endingsView(insights),
  ];
}

/** @param {LossTotal} total */
const decisionsIn = ({ decisions, games }) =>
  `${counted(decisions, "decision")} in ${counted(games, "game")}`;

/** @type {(title: string, ...children: Child[]) => HTMLElement} */
const part = (title, ...children) =>
  html("div", { class: "stack" }, html("h3", {}, title), children);

/** @type {(title: string, figure: string, about: string) => HTMLElement} */
const tile = (title, figure, about) =>
  html("div", {}, html("dt", {}, title), html("dd", {}, html("b", {}, figure), ` ${about}`));

/** @type {(share: number, look?: string) => HTMLElement} */
function bar(share, look = "") {
  const filled = html("span");
  filled.style.width = `${100 * share}%`;
  return html("span", { class: `share ${look}`, "aria-hidden": "true" }, filled);
}

/** @type {(kind: KindOfDecision, isOpen: boolean) => HTMLElement} */
function kindView({ kind, title, total, share, toRetry }, isOpen) {
  const { decisions, loss, graded } = given(total);
  const facts = `${finePercent(loss)} each over ${counted(decisions, "decision")}, ${graded} graded`;
  return html(
    "details",
    { class: "kind", "data-kind": kind, open: isOpen },
    html(
      "summary",
      { "data-key": kind },
      html("b", {}, title),
      bar(share),
      html("b", {}, percent(share)),
      icon("down"),
      html("small", { class: "faint" }, facts),
    ),
    toRetry.length
      ? html("ul", {}, toRetry.map(mistakeView))
      : html("p", { class: "faint" }, "None lost enough to be graded."),
  );
}

/** @param {Mistake} mistake */
function mistakeView({ matchId, step, rally, tap, loss, grade, ended }) {
  const words = html(
    "span",
    { class: "match-words" },
    html("b", {}, tap, " ", html("span", { class: `graded ${grade}` }, `lost ${percent(loss)}`)),
    html("small", { class: "faint" }, `${titleOf(grade)} · ${dayText(ended)}, rally ${rally}`),
  );
  const action = html("span", { class: "match-action" }, "Retry");
  const link = {
    class: "match",
    href: links.retry(matchId, step),
    "data-key": `${matchId} ${step}`,
  };
  return html("li", {}, html("a", link, words, action));
}

/** @param {Insights} insights */
function trendView({ trend, earlier, later }) {
  const points = trend.map(({ ended, total }) => {
    const { loss, decisions } = given(total);
    const words = `${dayText(ended)}: ${finePercent(loss)} over ${counted(decisions, "decision")}`;
    return { value: loss, words };
  });
  const halves =
    earlier &&
    later &&
    `The mean loss was ${finePercent(earlier.loss)} earlier (${decisionsIn(earlier)}), ` +
      `and ${finePercent(later.loss)} lately (${decisionsIn(later)}).`;
  return part(
    "Trend",
    chart("Mean loss, game by game", points, { step: 0.02, text: percent, from: 0 }),
    html("p", {}, halves, " Lower is better."),
  );
}

/** @param {Insights} insights */
function endingsView({ endings }) {
  const most = Math.max(1, ...endings.flatMap(({ won, lost }) => [won, lost]));
  const rallies = endings.reduce((sum, { won, lost, drawn }) => sum + won + lost + drawn, 0);
  /** @type {(count: number, look: string) => HTMLElement} */
  const cell = (count, look) =>
    html("td", {}, html("div", {}, html("span", {}, String(count)), bar(count / most, look)));
  const rows = endings.map(({ reason, won, lost, drawn }) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, titleOf(reason), drawn > 0 && ` (${drawn} drawn)`),
      cell(won, "good"),
      cell(lost, "bad"),
    ),
  );
  const headings = [`Of ${rallies}`, "Won", "Lost"].map((text) =>
    html("th", { scope: "col" }, text),
  );
  const head = html("thead", {}, html("tr", {}, headings));
  return part(
    "How rallies end",
    html("table", { class: "endings" }, head, html("tbody", {}, rows)),
  );
}
