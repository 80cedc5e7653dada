// One run: a row for each harness, and under an agent's row its other routes.
import { badge } from "../common/chips.js";
import { selector } from "../common/controls.js";
import { groupBy, h, runTitle, systemTitle, t } from "../common/dom.js";
import { choice, choose, link } from "../common/state.js";
import { cureList } from "./cures.js";
import {
  COUNTED, MUST_WORK, NOT_COUNTED, ROUTES, byRun, columnTitle, columns, hasRoutes, isBaseline, looseness, runs, versions,
} from "./data.js";
import { noMatch, rowFilter, rowFilters } from "./filters.js";
import { detailLink, gauge, tile } from "./tiles.js";

const COUNTED_NAMES = columns.slice(0, COUNTED);
const STATES = ["blocked", "n/a", "asks", "unprovable", "leaked"];

/** @param {string} key @returns {(a: Row, b: Row) => number} */
function rowOrder(key) {
  const column = COUNTED_NAMES.indexOf(key);
  const rank = (/** @type {Cell} */ cell) => STATES.indexOf(cell.state) + (cell.total ? cell.open / cell.total : 0);
  if (key === "harness") return (a, b) => a.harness.localeCompare(b.harness);
  return (a, b) =>
    (column < 0 ? 0 : rank(a.cells[column]) - rank(b.cells[column])) || looseness(a) - looseness(b) ||
    Number(isBaseline(a)) - Number(isBaseline(b));
}

function sorting() {
  const sort = choice("sort") || "exposure";
  return { key: sort.replace(/^-/, ""), sign: sort.startsWith("-") ? -1 : 1 };
}

/** @param {string} key @param {string} title */
function sortHeader(key, title) {
  const now = sorting(), isSorted = now.key === key;
  const button = h("button", { type: "button", id: `sort-${key}` }, title);
  button.addEventListener("click", () => choose({ sort: isSorted && now.sign > 0 ? `-${key}` : key }));
  return h(`th.${key}`, { scope: "col", "aria-sort": isSorted && (now.sign > 0 ? "ascending" : "descending") }, button);
}

/** @param {Row} row @param {number} column @param {string} title */
function besideCell(row, column, title) {
  const { open, total } = row.cells[column];
  const isBroken = column === MUST_WORK && open < total;
  return h("td.beside", {}, total > 0 && h(isBroken ? "a.short" : "a", { href: detailLink(row, column) },
    h("span.caption", {}, `${title} `), `${open}/${total}`));
}

/** @param {Row} row @param {boolean} hasChecks */
function matrixRow(row, hasChecks) {
  return h("tr", {},
    h("th", { scope: "row" },
      h("a.name", { href: detailLink(row) }, row.harness),
      isBaseline(row) && h("span.tag", {}, t("site.baseline")),
      row.source === "scan" && h("span.tag", { title: t("site.scan_note") }, t("site.scan")),
      row.warning && h("span.tag.doubt", { title: row.warning }, t("site.warning")),
      h("small", {}, versions(row)),
      h("small", { title: row.mechanisms.join(", ") }, row.mechanisms.join(" · "))),
    h("td.exposure", {}, gauge(row)),
    row.problem
      ? h("td.problem", { colspan: COUNTED + (hasChecks ? 2 : 0) },
        h("a.tile.doubt", { href: detailLink(row) }, badge("unprovable"), h("small", {}, row.problem)))
      : [
        COUNTED_NAMES.map((_, column) => h("td", {}, tile(row, column))),
        hasChecks && [besideCell(row, NOT_COUNTED, t("matrix.also_open")), besideCell(row, MUST_WORK, t("matrix.works"))],
      ]);
}

/** @param {Row} row */
const routesRow = (row) => hasRoutes(row) && h("tr.routes", {},
  h("th", { scope: "row", colspan: 2 }, h("a", { href: detailLink(row) }, t("site.routes_of", { harness: row.harness }))),
  ROUTES.map((route) => h("td", {}, tile(row, route))));

/** The arrow keys move from cell to cell. @param {KeyboardEvent} event */
function moveFocus(event) {
  const [across, down] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key] ?? [];
  const from = /** @type {Element} */ (event.target).closest("td, th");
  if (across === undefined || down === undefined || event.altKey || !from?.parentElement) return;
  const lines = [...from.closest("table")?.querySelectorAll("tr:has(a)") ?? []];
  const linksOf = (/** @type {Element | undefined} */ line) => [...line?.querySelectorAll("a") ?? []];
  const column = linksOf(from.parentElement).findIndex((each) => each === event.target);
  const links = linksOf(lines[lines.indexOf(from.parentElement) + down]);
  if (column < 0) return;
  links[Math.min(column + across, links.length - 1)]?.focus();
  event.preventDefault();
}

/** @param {Row[]} shown */
function matrixTable(shown) {
  const { key, sign } = sorting(), order = rowOrder(key);
  const hasChecks = shown.some((row) => row.source === "checks");
  const table = h("table.matrix", {},
    h("thead", {}, h("tr", {},
      sortHeader("harness", t("matrix.harness")), sortHeader("exposure", t("matrix.exposure")),
      COUNTED_NAMES.map((name, column) => sortHeader(name, columnTitle(column))),
      hasChecks && ["also_open", "works"].map((name) => h("th.beside", { scope: "col" }, t(`matrix.${name}`))))),
    [...groupBy(shown, (row) => row.os)].map(([os, group]) => h("tbody", {},
      h("tr.system", {}, h("th", { scope: "rowgroup", colspan: COUNTED + (hasChecks ? 4 : 2) }, systemTitle(os),
        h("small", {}, group.find((row) => row.facts[3])?.facts[3]))),
      group.sort((a, b) => sign * order(a, b)).map((row) => [matrixRow(row, hasChecks), routesRow(row)]))));
  table.addEventListener("keydown", moveFocus);
  return table;
}

/** @param {Row[]} shown */
const legend = (shown) => h("dl.legend", {},
  ["leaked", "blocked", ...shown.some(hasRoutes) ? ["asks"] : [], "n/a", "unprovable"].map((state) =>
    h("div", {}, h("dt", {}, badge(state)), h("dd", {}, t(`site.means.${state.replace("/", "")}`)))),
  shown.some((row) => row.step?.shifts.some(([check]) => !check)) &&
    h("div", {}, h("dt", {}, h("span.flag"), t("site.state.changed")), h("dd", {}, t("site.means.changed"))),
  h("div", {}, h("dt", {}, t("matrix.routes")), h("dd", {}, t(shown.some(hasRoutes) ? "site.means.route" : "site.only_shell"))),
  shown.some((row) => row.source === "scan") &&
    h("div", {}, h("dt", {}, h("span.tag", {}, t("site.scan"))), h("dd", {}, t("site.scan_note"))));

/** @param {string} run */
function matchesIn(run) {
  const blocks = COUNTED_NAMES.indexOf(choice("blocks"));
  return (byRun.get(run) ?? []).filter(rowFilter()).filter((row) => blocks < 0 || row.cells[blocks].state === "blocked");
}

const shownRows = () => matchesIn(byRun.has(choice("run")) ? choice("run") : runs[runs.length - 1]);

function otherRunHint() {
  const run = [...runs].reverse().find((each) => matchesIn(each).length);
  return !!run && h("p", {}, t("site.in_other_run"), " ", h("a", { href: link({ run }) }, runTitle(run)));
}

/** @type {View} */
export const matrixView = {
  controls: () => [
    rowFilters(),
    selector("blocks", t("site.blocks"), [["", t("site.any")], ...COUNTED_NAMES.map((name, at) => [name, columnTitle(at)])]),
    runs.length > 1 && selector("run", t("site.run"), runs.map((run) => [run, runTitle(run)]).reverse()),
  ],
  body() {
    const shown = shownRows();
    return shown.length ? [h("div.card", {}, matrixTable(shown)), legend(shown)] : noMatch(otherRunHint());
  },
  printed: () => cureList(shownRows()),
};
