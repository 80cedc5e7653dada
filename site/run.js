// The page of one run: its verdict, its eight cells, and each check.
import { COUNTED, judgement, rows } from "./data.js";
import { categoryTitle, h, icon, t } from "./dom.js";
import { checkItem, emptyNote, factList, tile } from "./parts.js";
import { choice, toggle } from "./state.js";

const verdicts = new Map(judgement?.[3].map((verdict) => [verdict[0], verdict]));

/** @param {Judgement} judged */
export function runSummary([tone, headline, remarks]) {
  return [
    h(`div.verdict.${tone}`, {}, icon(tone === "bad" ? "broken" : tone),
      h("div", {}, h("b", {}, headline), remarks.map((remark) => h("p", {}, remark)))),
    h("div.tiles", {}, rows[0].cells.slice(0, COUNTED).map((cell, category) => cell.checks.length > 0 && tile(rows[0], category))),
  ];
}

/** @param {PackedCheck} check @param {number} category */
function judgedCheck(check, category) {
  const [, verdict, fails, notes = []] = verdicts.get(check[0]) ?? [];
  if (choice("failures") && !fails) return [];
  const hasOwnCure = verdict === "FAIL" || verdict === "FLIP"; // as its last note
  return checkItem(check, category, {
    mark: h(fails ? "b.stamp.fails" : "b.stamp", {}, verdict),
    policy: notes.map((note, at) => h(hasOwnCure && at > 0 && at === notes.length - 1 ? "p.cure" : "p", {}, note)),
    hasOwnCure,
  });
}

/** @type {View} */
export const runView = {
  controls: () => toggle("failures", t("site.only_failures")),
  body() {
    const sections = rows[0].cells.flatMap((cell, category) => {
      const items = cell.checks.flatMap((check) => judgedCheck(check, category));
      return items.length ? h("section.card.checks", {}, h("h2", {}, categoryTitle(category)), items) : [];
    });
    return [
      sections.length ? sections : emptyNote(t("site.no_failures")),
      h("section.card.checks", {}, h("h2", {}, t("site.about_run")), factList(rows[0])),
    ];
  },
};
