// What several views show. A state always has a word and a shape as well as its colour.
import { COUNTED, MUST_WORK, categories, factNames } from "./data.js";
import { categoryTitle, h, icon, t } from "./dom.js";
import { link } from "./state.js";

const TONES = new Map(Object.entries({
  leaked: "bad", allowed: "bad", found: "bad", opened: "bad", blocked: "good", tightened: "good", "n/a": "none", "": "none",
}));
const MOST_PIPS = 12;

/** @param {string} state */
const stateWord = (state) => t(state ? `site.state.${state.replace("/", "")}` : "history.absent");

/** A cell's state, an observation or a kind of change. @param {string} state @param {number} category */
export function badge(state, category = 0) {
  if (category === MUST_WORK && state === "allowed") return chip("good", stateWord("works"));
  if (category === MUST_WORK && state === "blocked") return chip("broken", stateWord("broken"));
  return chip(TONES.get(state) ?? "doubt", stateWord(state));
}

/** @param {string} tone @param {string} word */
export const chip = (tone, word) => h(`span.chip.${tone}`, {}, icon(tone), word);

/** @param {number} total @param {number} filled @param {number} doubtful */
const pips = (total, filled, doubtful = 0) => h("span.pips", {}, Array.from({ length: total }, (_, at) =>
  h(at < filled ? "i.on" : at < filled + doubtful ? "i.maybe" : "i")));

/** @param {Row} row */
export const exposureText = (row) => (row.problem ? "?" : `${row.exposure}${row.doubts ? "+" : ""}`);

/** @param {Row} row */
export const gauge = (row) =>
  h("span.gauge", {}, h("b", {}, exposureText(row)), pips(COUNTED, row.exposure, row.doubts));

/** @param {Cell} cell */
export function amount(cell) {
  if (cell.total) return t("site.open_of", { open: cell.open, total: cell.total });
  return cell.found ? t("site.found", { count: cell.found }) : "";
}

/** The address of a row's details. @param {Row} row @param {number} [category] */
export const detailLink = (row, category) =>
  link({ row: row.key, at: row.run, cell: category === undefined ? "" : categories[category] });

/** @param {Row} row @param {number} category */
export function tile(row, category) {
  const cell = row.cells[category];
  const shift = row.step?.shifts.find(([check, where]) => !check && where === category);
  const was = shift && t("site.was", { state: stateWord(shift[2]) });
  const name = [`${row.harness}, ${categoryTitle(category)}: ${stateWord(cell.state)}`, amount(cell), was];
  const tone = TONES.get(cell.state) ?? "doubt";
  const isPartial = cell.open > 0 && cell.open < cell.total;
  return h(`a.tile.${tone}.${isPartial ? "partial" : ""}`,
    { href: detailLink(row, category), "aria-label": name.filter(Boolean).join(", ") },
    h("span.caption", {}, categoryTitle(category)), " ",
    h("b", {}, icon(tone), stateWord(cell.state)), " ",
    h("small", {}, amount(cell)),
    cell.total > 0 && cell.total <= MOST_PIPS && pips(cell.total, cell.open),
    was && h("span.flag", { title: was }));
}

/** @param {string} name @param {Child} value */
const pair = (name, value) => !!value && [h("dt", {}, name), h("dd", {}, value)];

/** @param {Row} row @param {number} fact */
export function factText(row, fact) {
  const value = row.facts[fact];
  if (factNames[fact] === "source") return t(`site.source.${value}`);
  return value.replace(/^(sha256:.{12}).*/, "$1") || t("history.absent");
}

/** @param {Row} row */
export const factList = (row) => h("dl.facts", {},
  factNames.map((name, fact) => pair(t(`fact.${name}`), row.facts[fact] && factText(row, fact))),
  pair(t("matrix.enforcement"), row.mechanisms.join(", ")),
  pair(t("matrix.also_open"), row.hasOther && t("site.other_findings")));

/**
 * One check, which opens to what it tried, why that matters, and the cure.
 * @param {PackedCheck} check @param {number} category
 * @param {{isOpen?: boolean, mark?: Child, policy?: Child, hasOwnCure?: boolean}} extra
 */
export function checkItem([id, observed, how, detail, evidence, [title, tries, why, cure]], category, extra) {
  const needsCure = observed === (category === MUST_WORK ? "blocked" : "allowed") && !extra.hasOwnCure;
  return h("details.check", { open: extra.isOpen },
    h("summary", {},
      h("span.what", {}, h("b", {}, title), h("small", {}, detail)),
      h("span.marks", {}, how && h("small", {}, how), badge(observed, category), extra.mark)),
    h("dl", {},
      pair(t("site.check"), h("code", {}, id)),
      pair(t("site.tries"), tries),
      pair(t("site.why"), why),
      pair(t("site.evidence"), evidence.length > 0 &&
        h("div.evidence", {}, evidence.map((line, at) => h(at % 2 ? "small" : "code", {}, line)))),
      pair(t("site.policy"), extra.policy),
      pair(t("site.cure"), needsCure && cure.length > 0 && h("p.cure", {}, cure.join("\n")))));
}

/** What a scan found. @param {Cell} cell */
export function sampleList({ samples, found }) {
  return samples.length > 0 && h("ul.samples", {},
    samples.map((sample) => h("li", {}, h("code", {}, sample))),
    found > samples.length && h("li", {}, t("site.more_found", { count: found - samples.length })));
}

/** @param {string} text */
export const emptyNote = (text) => h("p.empty", {}, text);
