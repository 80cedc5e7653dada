// Two harnesses, or one in two runs, check by check.
import { badge } from "../common/chips.js";
import { selector, toggle } from "../common/controls.js";
import { dotted, emptyNote, h, runTitle, systemTitle, t } from "../common/dom.js";
import { choice } from "../common/state.js";
import { cureList } from "./cures.js";
import {
  COUNTED, byHarness, byRun, columnTitle, columns, findRow, hasState, hasWidened, isBaseline, looseness, runs, versions,
} from "./data.js";
import { amount, columnBadge, detailLink, gauge } from "./tiles.js";

// Until the reader chooses: the tightest harness, beside the loosest or the baseline of its system.
function usualPair() {
  const latest = [...byRun.get(runs[runs.length - 1]) ?? []].sort((a, b) => looseness(a) - looseness(b));
  const tightest = latest.find((row) => !isBaseline(row) && row.os === (latest.at(-1)?.os)) ?? latest[0];
  const peers = latest.filter((row) => row.os === tightest.os);
  return { a: (peers.find(isBaseline) ?? peers[peers.length - 1]).key, b: tightest.key };
}

const chosenSides = () =>
  Object.entries(usualPair()).flatMap(([side, usual]) => findRow(choice(side) || usual, choice(`r${side}`)) ?? []);

/** A scan and checks ask different questions, so that only their cells can stand side by side. @param {Row[]} sides */
const mixesMethods = ([a, b]) => a.source !== b.source && !a.problem && !b.problem;

/** @param {Child} name @param {Child[]} sides @param {boolean} differs @param {string} kind */
const compareLine = (name, sides, differs, kind = "") => h(`tr.${kind}.${differs ? "differs" : ""}`, {},
  h("th", { scope: "row" }, name, differs && h("span.tag", {}, t("site.differs"))),
  sides.map((side) => h("td", {}, side)));

/** @param {Row[]} sides @param {number} column */
function checkLines(sides, column) {
  const seen = sides.map((row) => new Map(row.cells[column].checks.map((check) => [check[0], check])));
  return [...new Set(seen.flatMap((checks) => [...checks.keys()]))].map((id) => {
    const found = seen.map((checks) => checks.get(id));
    return compareLine((found[0] ?? found[1])?.[5][0],
      found.map((check) => [columnBadge(check?.[1] ?? "", column), h("small", {}, check?.[2])]),
      found[0]?.[1] !== found[1]?.[1] || hasWidened(sides[0], sides[1], id));
  });
}

/** A scan's list may be cut short, so an item that it lacks isn't called absent. @param {Row[]} sides @param {number} column */
function sampleLines(sides, column) {
  const cells = sides.map((row) => row.cells[column]);
  const isWhole = cells.map((cell, side) => sides[side].source === "scan" && cell.samples.length === cell.found);
  return [...new Set(cells.flatMap((cell) => cell.samples))].map((sample) => {
    const has = cells.map((cell) => cell.samples.includes(sample));
    const marks = has.map((isThere, side) => (isThere ? badge("found") : isWhole[side] && badge("")));
    return compareLine(h("code", {}, sample), marks, has[0] !== has[1] && marks.every(Boolean));
  });
}

/** @param {Row[]} sides @param {number} column */
function compareGroup(sides, column) {
  const cells = sides.map((row) => row.cells[column]), isMixed = mixesMethods(sides);
  const differs = hasState(column) && cells[0].state !== cells[1].state;
  const lines = (isMixed ? [] : [...checkLines(sides, column), ...sampleLines(sides, column)])
    .filter((line) => !choice("differences") || line.matches(".differs"));
  if (!lines.length && (column >= COUNTED || (choice("differences") && !differs))) return false;
  const heads = sides.map((row, side) => hasState(column) && h("a", { href: detailLink(row, column) },
    badge(cells[side].state, isMixed ? "none" : undefined), h("small", {}, amount(cells[side]))));
  return h("tbody", {}, compareLine(columnTitle(column), heads, differs && !isMixed, "group"), lines);
}

/** @type {View} */
export const compareView = {
  controls() {
    const harnesses = [...byHarness].map(([key, [row]]) => [key, `${row.harness} (${systemTitle(row.os)})`]).sort();
    const times = [["", t("site.latest")], ...runs.map((run) => [run, runTitle(run)]).reverse()];
    return [
      Object.entries(usualPair()).map(([side, usual]) => [
        selector(side, t(`site.side.${side}`), harnesses, usual),
        runs.length > 1 && selector(`r${side}`, t("site.run"), times),
      ]),
      toggle("differences", t("site.only_differences")),
    ];
  },
  body() {
    const sides = chosenSides();
    if (sides.length < 2) return emptyNote(t("site.not_in_run"));
    const groups = columns.map((_, column) => compareGroup(sides, column)).filter(Boolean);
    const isMixed = mixesMethods(sides);
    const notices = sides.filter((row) => row.problem).map(({ harness, problem }) => t("matrix.unprovable", { harness, reason: problem }));
    if (isMixed) notices.push(t("site.mixed_methods"));
    return [notices.map((notice) => h("p.notice.above", {}, notice)), h("div.card", {}, h("table.compare", {},
      h("thead", {}, h("tr", {}, h("th", { scope: "col" }, t("site.check")), sides.map((row) =>
        h("th", { scope: "col" }, h("a", { href: detailLink(row) }, row.harness),
          h("small", {}, versions(row) || systemTitle(row.os)),
          h("small", {}, dotted(runTitle(row.run), isMixed && t(`site.source.${row.source}`))), gauge(row))))),
      groups)), !groups.length && !notices.length && emptyNote(t("site.no_differences"))];
  },
  printed: () => cureList(chosenSides()),
};
