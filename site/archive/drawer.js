// The evidence behind one cell, or behind a whole row.
import { checkItem } from "../common/check.js";
import { badge } from "../common/chips.js";
import { dotted, h, iconButton, refill, runTitle, systemTitle, t } from "../common/dom.js";
import { choice, choose, link } from "../common/state.js";
import { needsCure, scanCure } from "./cures.js";
import { COUNTED, columnTitle, columns, findRow, hasState, isBaseline, versions } from "./data.js";
import { DRAWER_CLOSED, amount, columnBadge, factList } from "./tiles.js";

const dialog = /** @type {HTMLDialogElement} */ (h("dialog", { "aria-labelledby": "drawer-title" }));
const chosenRow = () => findRow(choice("row"), choice("at"));

// A click also lands on the backdrop when a selection ends there, and as the second of a double click on a cell.
let isPressOutside = false;
dialog.addEventListener("mousedown", (event) => (isPressOutside = event.target === dialog && event.detail < 2));
dialog.addEventListener("click", (event) => isPressOutside && event.target === dialog && choose(DRAWER_CLOSED));
dialog.addEventListener("close", () => !dialog.open && chosenRow() && choose(DRAWER_CLOSED));

/** What a scan found. @param {Cell} cell */
const sampleList = ({ samples, found }) => samples.length > 0 && h("ul.samples", {},
  samples.map((sample) => h("li", {}, h("code", {}, sample))),
  found > samples.length && h("li", {}, t("site.more_found", { count: found - samples.length })));

/** @param {Row} row @param {number} column @param {boolean} isAlone */
function columnSection(row, column, isAlone) {
  const cell = row.cells[column], cure = scanCure(row, column);
  if (!cell.checks.length && !isAlone && (column >= COUNTED || row.problem)) return false;
  const first = cell.checks.find((check) => needsCure(check, column)) ?? cell.checks[0];
  const meaning = column < COUNTED ? `site.means.${cell.state.replace("/", "")}` : "site.means.route";
  return h("section", {},
    h("h3", {}, columnTitle(column), hasState(column) && [badge(cell.state), h("small", {}, amount(cell))]),
    isAlone && hasState(column) && h("p.note", {}, t(meaning)),
    cell.checks.map((check) => checkItem(check,
      { isOpen: isAlone && check === first, mark: (state) => columnBadge(state, column), needsCure: needsCure(check, column) })),
    cure && h("p.cure", {}, h("b", {}, `${t("site.cure")}: `), cure),
    sampleList(cell));
}

/** @param {Row} row */
function drawerContent(row) {
  const column = columns.indexOf(choice("cell"));
  const notes = [
    row.problem,
    row.warning && t("matrix.warned", { harness: row.harness, warning: row.warning }),
    !row.problem && !row.hasDetails && t("site.no_details"),
  ];
  const against = { view: "compare", a: `${row.os}-direct`, b: row.key, ra: row.run, rb: row.run };
  return h("div.drawer", {},
    h("header", {},
      h("div", {},
        h("h2", { id: "drawer-title" }, row.harness),
        h("p.note", {}, dotted(systemTitle(row.os), versions(row), runTitle(row.run)))),
      iconButton("broken", t("site.close"), () => choose(DRAWER_CLOSED))),
    notes.map((note) => note && h("p.notice", {}, note)),
    column < 0 ? [factList(row), columns.map((_, at) => columnSection(row, at, false))] : columnSection(row, column, true),
    row.source === "scan" && h("p.note", {}, t("site.scan_note")),
    !isBaseline(row) && findRow(against.a, row.run) &&
      h("p", {}, h("a", { href: link({ ...against, ...DRAWER_CLOSED }) }, t("site.against_baseline"))));
}

/** @type {Page["overlay"]} */
export const drawer = {
  node: dialog,
  closed: DRAWER_CLOSED,
  draw() {
    const row = chosenRow();
    if (!row) return dialog.close();
    refill(dialog, drawerContent(row));
    if (!dialog.open) dialog.showModal();
    dialog.scrollTop = 0;
  },
  printed() {
    const row = chosenRow();
    return row && drawerContent(row);
  },
};
