// Every check of one target, by category. Each colour is the policy's verdict.
import { checkItem } from "../common/check.js";
import { badge, stateIn } from "../common/chips.js";
import { searchField, searchTest, selector, toggle } from "../common/controls.js";
import { dotted, emptyNote, h, icon, pair, t } from "../common/dom.js";
import { choice, freshLink, link } from "../common/state.js";
import { fileList, noteList, stamp } from "../common/verdict.js";
import { measured } from "./data.js";

const WORST_TONE_FIRST = /** @type {const} */ (["bad", "doubt", "good", "none"]);

const shownTarget = () => measured.find(({ name }) => name === choice("target")) ?? measured.at(0);

/** @param {Section} section */
function sectionTile({ category, rulings }) {
  const tone = WORST_TONE_FIRST.find((each) => rulings.some((ruling) => ruling.tone === each)) ?? "none";
  const count = (/** @type {Tone} */ wanted) => rulings.filter((ruling) => ruling.tone === wanted).length;
  const isShown = choice("category") === category;
  return h(`a.tile.${tone}`,
    { href: link({ category: isShown ? "" : category, check: "" }), id: `tile-${category}`, "aria-current": isShown && "true" },
    h("span.caption", {}, t(`category.${category}`)), " ",
    h("b", {}, icon(tone === "bad" ? "broken" : tone), t(`site.tally.${tone}`, { count: count(tone) })), " ",
    h("small", {}, tone !== "none" && count("none") > 0 && t("site.tally.unjudged", { count: count("none") })),
    h("span.pips", {}, WORST_TONE_FIRST.flatMap((each) => rulings.filter((ruling) => ruling.tone === each))
      .slice(0, 24).map((ruling) => h(`i.${ruling.tone}`))));
}

/** @param {Ruling} ruling @param {string} category */
const rulingItem = ({ check, verdict, tone, notes }, category) => checkItem(check, {
  isWanted: check[0] === choice("check"),
  mark: (state) => badge(stateIn(state, category), state === check[1] ? tone : "none"),
  stamp: stamp(tone, verdict),
  policy: notes.map((note) => h("p", {}, note)),
  needsCure: true,
});

/** @param {Target} target @param {(ruling: Ruling, category: string) => boolean} isWanted */
const sectionCards = (target, isWanted) => target.sections.flatMap(({ category, rulings }) => {
  const items = rulings.filter((ruling) => isWanted(ruling, category)).map((ruling) => rulingItem(ruling, category));
  return items.length ? h("section.card.checks", {}, h("h3", {}, t(`category.${category}`)), items) : [];
});

/** @param {Target} target */
const aboutCard = (target) => h("section.card.checks.about", {}, h("h3", {}, t("site.about_run")),
  h("dl.facts", {}, target.facts.map(({ name, value }) => pair(t(`fact.${name}`), value)),
    pair(t("site.settings_files"), fileList(target.files))),
  noteList(target.remarks));

/** @param {Target} target */
function chosenChecks(target) {
  const matches = searchTest();
  const cards = sectionCards(target, ({ check: [id, , , detail, evidence, [title]], tone }, category) =>
    (!choice("failures") || tone === "bad") && [category, ""].includes(choice("category")) &&
    matches([id, title, detail, ...evidence]));
  return cards.length ? cards : emptyNote(h("p", {}, t("site.no_match")),
    h("a", { href: freshLink({ target: choice("target") }) }, t("site.clear_filters")));
}

/** @type {View} */
export const checksView = {
  controls: () => measured.length > 0 && [
    h("h2", {}, t("site.every_check")),
    measured.length > 1 && selector("target", t("site.target"), measured.map(({ name }) => [name, name])),
    searchField(t("site.search"), t("site.search_checks")), toggle("failures", t("site.only_failures")),
  ],
  body() {
    const target = shownTarget();
    return target && h("div.on-screen", {},
      h("div.tiles", {}, target.sections.map(sectionTile)), chosenChecks(target), aboutCard(target));
  },
  printed: () => measured.map((target) => [
    h("h2", {}, dotted(target.name, t("site.not_passing"))),
    sectionCards(target, ({ tone }) => tone === "bad" || tone === "doubt"), aboutCard(target),
  ]),
};
