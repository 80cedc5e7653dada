// Each change, newest first, with what moved at that time.
import { fold } from "../common/check.js";
import { badge } from "../common/chips.js";
import { firstPage, selector } from "../common/controls.js";
import { dotted, emptyNote, h, runTitle, systemTitle, t } from "../common/dom.js";
import { choice, link } from "../common/state.js";
import { cureList } from "./cures.js";
import { checkTitle, columnTitle, factNames, isNewMethod, rows, runs, steps } from "./data.js";
import { noMatch, rowFilter, rowFilters } from "./filters.js";
import { columnBadge, detailLink, factText } from "./tiles.js";

const MOST_GAPS = 3;
const changedSteps = steps.filter((step) => step.shifts.length).reverse();
export const changeCount = changedSteps.filter((step) => !isNewMethod(step)).length;

/** @param {Step} step */
function blame({ before, after, moved }) {
  const value = (/** @type {Row} */ row, /** @type {number} */ fact) => h("b", {}, factText(row, fact));
  if (!moved.length) return h("p.blame", {}, t("history.nothing_moved"));
  return h("p.blame", {}, t("site.moved"), moved.map((fact) =>
    [" ", h("span.move", {}, t(`fact.${factNames[fact]}`), " ", value(before, fact), " → ", value(after, fact))]));
}

/** @param {Step} step @param {Shift} shift */
function shiftLine({ before, after }, [check, column, old, now, kind]) {
  const mark = (/** @type {string} */ state) => (kind === "method" ? badge(state, "none") : columnBadge(state, column));
  return h(check ? "li" : "li.whole", {},
    kind !== "method" && h(`b.kind.${kind}`, {}, t(`site.state.${kind}`)),
    h("a", { href: detailLink(after, column) },
      check ? checkTitle(check, [after.cells[column], before.cells[column]]) : columnTitle(column)),
    h("span.marks", {}, mark(old), " → ", mark(now)));
}

/** @param {Step} step */
const wantedShifts = (step) => step.shifts.filter((shift) => !choice("kind") || shift[4] === choice("kind"));

/** @param {Step} step */
function stepCard(step) {
  const { before, after } = step, lines = h("ul", {}, wantedShifts(step).map((shift) => shiftLine(step, shift)));
  const sides = { view: "compare", a: after.key, b: after.key, ra: before.run, rb: after.run, differences: "1" };
  return h("article.card.step", {},
    h("header", {},
      h("h2", {}, after.harness, " ", h("small", {}, dotted(systemTitle(after.os), runTitle(after.run))),
        isNewMethod(step) && h("span.tag", {}, t("site.state.method"))),
      h("a", { href: link(sides) }, t("site.before_and_after"))),
    blame(step),
    isNewMethod(step)
      ? [h("p.note", {}, t("history.new_method")), fold("details.rest", false, t("site.scored_otherwise"), lines)]
      : lines);
}

function shownSteps() {
  const passes = rowFilter();
  return changedSteps.filter((step) => passes(step.after) && wantedShifts(step).length);
}

/** A row with no result makes no step, which must not read as no change. */
function gapNotes() {
  const gaps = rows.filter((row) => row.problem).filter(rowFilter()).reverse();
  const notes = gaps.slice(0, MOST_GAPS).map(({ harness, os, run, problem }) =>
    t("history.gap", { harness, os: systemTitle(os), run: runTitle(run), reason: problem }));
  if (gaps.length > MOST_GAPS) notes.push(t("site.more_found", { count: gaps.length - MOST_GAPS }));
  return notes.length > 0 && h("p.notice.above", {}, notes.join("\n"));
}

function stepCards() {
  if (!changedSteps.length) return emptyNote(t(runs.length > 1 ? "site.no_changes" : "history.one_run"));
  const [shown, more] = firstPage(shownSteps());
  return shown.length ? [shown.map(stepCard), more] : noMatch();
}

/** @type {View} */
export const changesView = {
  controls: () => [
    rowFilters(),
    selector("kind", t("history.change"),
      [["", t("site.all")], ...["opened", "tightened", "changed", "method"].map((kind) => [kind, t(`site.state.${kind}`)])]),
  ],
  body: () => [gapNotes(), stepCards()],
  printed: () => cureList([...new Map(shownSteps().reverse().map(({ after }) => [after.key, after])).values()]),
};
