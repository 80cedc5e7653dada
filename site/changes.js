// Each change, newest first, with what moved at that time.
import { checkTitle, factNames, runs, steps } from "./data.js";
import { categoryTitle, h, runTitle, systemTitle, t } from "./dom.js";
import { badge, detailLink, emptyNote, factText } from "./parts.js";
import { choice, choose, link, rowFilter, rowFilters, selector } from "./state.js";

const STEPS_AT_ONCE = 50;
export const changedSteps = steps.filter((step) => step.shifts.length).reverse();

/** @param {Step} step */
function blame({ before, after, moved }) {
  const value = (/** @type {Row} */ row, /** @type {number} */ fact) => h("b", {}, factText(row, fact));
  if (!moved.length) return h("p.blame", {}, t("history.nothing_moved"));
  return h("p.blame", {}, t("site.moved"), moved.map((fact) =>
    [" ", h("span.move", {}, t(`fact.${factNames[fact]}`), " ", value(before, fact), " → ", value(after, fact))]));
}

/** @param {Step} step @param {Shift[]} shifts */
function stepCard(step, shifts) {
  const { before, after } = step;
  const sides = { view: "compare", a: after.key, b: after.key, ra: before.run, rb: after.run, differences: "1" };
  return h("article.card.step", {},
    h("header", {},
      h("h2", {}, after.harness, h("small", {}, `${systemTitle(after.os)} · ${runTitle(after.run)}`)),
      h("a", { href: link(sides) }, t("site.before_and_after"))),
    blame(step),
    h("ul", {}, shifts.map(([check, category, old, now, kind]) => h(check ? "li" : "li.whole", {},
      h(`b.kind.${kind}`, {}, t(`site.state.${kind}`)),
      h("a", { href: detailLink(after, category) },
        check ? checkTitle(check, [after.cells[category], before.cells[category]]) : categoryTitle(category)),
      h("span.marks", {}, badge(old, category), " → ", badge(now, category))))));
}

/** @type {View} */
export const changesView = {
  controls: () => [
    rowFilters(),
    selector("kind", t("history.change"),
      [["", t("site.all")], ...["opened", "tightened", "changed"].map((kind) => [kind, t(`site.state.${kind}`)])]),
  ],
  body() {
    const passes = rowFilter(), kind = choice("kind"), most = Number(choice("most")) || STEPS_AT_ONCE;
    const wanted = (/** @type {Step} */ step) => step.shifts.filter((shift) => !kind || shift[4] === kind);
    const shown = changedSteps.filter((step) => passes(step.after) && wanted(step).length);
    if (!shown.length)
      return emptyNote(t(changedSteps.length ? "site.no_match" : runs.length > 1 ? "site.no_changes" : "history.one_run"));
    const more = h("button.more", { type: "button", id: "more" }, t("site.more_changes", { count: shown.length - most }));
    more.addEventListener("click", () => choose({ most: String(most + STEPS_AT_ONCE) }));
    return [shown.slice(0, most).map((step) => stepCard(step, wanted(step))), shown.length > most && more];
  },
};
