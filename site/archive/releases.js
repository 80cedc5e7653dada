// Checks by release: a table for each harness, in which releases that measured alike share a column.
import { stateIn, stateTone, stateWord } from "../common/chips.js";
import { toggle } from "../common/controls.js";
import { dotted, groupBy, h, icon, systemTitle, t } from "../common/dom.js";
import { choice } from "../common/state.js";
import { cureList } from "./cures.js";
import { byHarness, columns, factNames, hasWidened } from "./data.js";
import { noMatch, rowFilter, rowFilters } from "./filters.js";
import { detailLink } from "./tiles.js";

/** @typedef {{rows: Row[], states: Map<string, string>, results: string}} Span */

/** @param {Row} row */
const releaseOf = (row) => row.release || row.facts[0] || row.facts[1];

/** Each release's last row, unless that is a failure and another is not. @param {Row[]} series */
const releasesIn = (series) => [...groupBy(series.filter((row) => row.source !== "scan" && releaseOf(row)), releaseOf).values()]
  .map((same) => same.filter((row) => !row.problem).at(-1) ?? same[0]);

export const releaseSeries = [...byHarness.values()].map(releasesIn).filter((series) => series.length > 1);

/** @param {Row[]} series */
function spansOf(series) {
  /** @type {Span[]} */
  const spans = [];
  for (const row of series) {
    const states = new Map(row.cells.flatMap((cell) => cell.checks).map(([id, state]) => [id, state]));
    const results = [...states].sort().join() + (row.problem ? "" : row.widened.length), last = spans.at(-1);
    if (last?.results === results) last.rows.push(row);
    else spans.push({ rows: [row], states, results });
  }
  return spans;
}

/** What else differs from the last measured release, and so may be the cause. @param {Span} span @param {Span[]} earlier */
function otherMoves({ rows: [row] }, earlier) {
  const before = earlier.filter((span) => span.states.size).at(-1)?.rows.at(-1);
  const moved = factNames.filter((_, fact) => fact > 1 && before?.facts[fact] !== row.facts[fact]);
  return !!before && !row.problem && moved.length > 0 &&
    h("span.tag.doubt", {}, t("site.also_moved", { facts: moved.map((name) => t(`fact.${name}`)).join(", ") }));
}

/** @param {Span} span @param {number} at @param {Span[]} spans */
const spanHeader = (span, at, spans) => h("th", { scope: "col" },
  h("a", { href: detailLink(span.rows[0]) }, releaseOf(span.rows[0])),
  span.rows.length > 1 && h("small", {},
    t("site.up_to", { release: releaseOf(span.rows[span.rows.length - 1]), count: span.rows.length })),
  span.rows[0].problem && h("small", {}, t("site.not_measured")), otherMoves(span, spans.slice(0, at)));

/** @param {Check} check @param {number} column @param {Span[]} spans */
function checkRow([id, , , , , [title]], column, spans) {
  const cells = spans.map(({ rows: [row], states }, at) => {
    const state = row.problem ? "unprovable" : stateIn(states.get(id) ?? "", columns[column]);
    const before = spans.slice(0, at).filter((span) => span.states.size).at(-1);
    const hasChanged = !row.problem && before &&
      (before.states.get(id) !== states.get(id) || hasWidened(before.rows[0], row, id));
    return h("td", {}, h(`a.tile.${stateTone(state)}`, { href: detailLink(row, column) },
      h("b", {}, icon(stateTone(state)), stateWord(state)),
      hasChanged && h("span.flag", { role: "img", "aria-label": t("site.state.changed") })));
  });
  return h("tr", {}, h("th", { scope: "row" }, title, h("small", {}, id)), cells);
}

/** @param {Row[]} series */
function releaseCard(series) {
  const spans = spansOf(series), answered = spans.filter((span) => span.states.size), [{ harness, os }] = series;
  const lines = columns.flatMap((_, column) => {
    const checks = new Map(answered.flatMap((span) => span.rows[0].cells[column].checks).map((check) => [check[0], check]));
    return [...checks.values()]
      .filter(([id, state]) => choice("unchanged") ||
        answered.some((span) => span.states.get(id) !== state || hasWidened(answered[0].rows[0], span.rows[0], id)))
      .map((check) => checkRow(check, column, spans));
  });
  const failures = series.filter((row) => row.problem).length;
  return h("section.card.checks", {},
    h("h2", {}, harness, " ", h("small", {}, dotted(systemTitle(os),
      t("site.releases", { count: series.length, first: releaseOf(series[0]), last: releaseOf(series[series.length - 1]) }),
      failures > 0 && t("site.unmeasured_releases", { count: failures })))),
    lines.length
      ? h("div.scrolls", {}, h("table.releases", {},
        h("thead", {}, h("tr", {}, h("th", { scope: "col" }, t("site.check")), spans.map(spanHeader))), h("tbody", {}, lines)))
      : h("p.note", {}, t(series.length - failures > 1 ? "site.releases_alike" : "site.too_few_releases")));
}

function shownSeries() {
  const passes = rowFilter();
  return releaseSeries.filter((series) => series.some(passes));
}

/** @type {View} */
export const releasesView = {
  controls: () => [rowFilters(), toggle("unchanged", t("site.with_unchanged"))],
  body() {
    const shown = shownSeries();
    return shown.length ? [h("p.note.above", {}, t("site.releases_note")), shown.map(releaseCard)] : noMatch();
  },
  printed: () => cureList(shownSeries().flatMap((series) => series.slice(-1))),
};
