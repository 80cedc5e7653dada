// How a row and its cells look in every view.
import { badge, stateIn, stateTone, stateWord } from "../common/chips.js";
import { h, icon, pair, t } from "../common/dom.js";
import { link } from "../common/state.js";
import { COUNTED, columnTitle, columns, factNames } from "./data.js";

const MOST_PIPS = 12;
export const DRAWER_CLOSED = { row: "", at: "", cell: "" };

/** @param {string} state @param {number} column */
export const columnBadge = (state, column) => badge(stateIn(state, columns[column]));

/** @param {number} total @param {number} filled @param {number} doubtful */
const pips = (total, filled, doubtful = 0) => h("span.pips", {}, Array.from({ length: total }, (_, at) =>
  h(at < filled ? "i.bad" : at < filled + doubtful ? "i.maybe" : "i")));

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

/** The address of a row's details. @param {Row} row @param {number} [column] */
export const detailLink = (row, column) =>
  link({ row: row.key, at: row.run, cell: column === undefined ? "" : columns[column] });

/** @param {Row} row @param {number} column */
export function tile(row, column) {
  const cell = row.cells[column], tone = stateTone(cell.state);
  const shift = row.step?.shifts.find(([check, where]) => !check && where === column);
  const was = shift && t("site.was", { state: stateWord(shift[2]) });
  const name = [`${row.harness}, ${columnTitle(column)}: ${stateWord(cell.state)}`, amount(cell), was];
  const isPartial = cell.open > 0 && cell.open < cell.total;
  return h(`a.tile.${tone}.${isPartial ? "partial" : ""}`,
    { href: detailLink(row, column), "aria-label": name.filter(Boolean).join(", ") },
    h("span.caption", {}, columnTitle(column)), " ",
    h("b", {}, icon(tone), stateWord(cell.state)), " ",
    (column < COUNTED || isPartial) && h("small", {}, amount(cell)),
    column < COUNTED && cell.total > 0 && cell.total <= MOST_PIPS && pips(cell.total, cell.open),
    was && h("span.flag", { title: was }));
}

/** @param {Row} row @param {number} fact */
export function factText(row, fact) {
  const value = row.facts[fact];
  if (factNames[fact] === "source") return t(`site.source.${value}`);
  return value.replace(/^(sha256:.{12}).*/, "$1") || t("history.absent");
}

/** @param {Row} row */
export const factList = (row) => h("dl.facts", {},
  factNames.map((name, fact) => pair(t(`fact.${name}`), row.facts[fact] && factText(row, fact))),
  pair(t("fact.mechanisms"), row.mechanisms.join(", ")),
  pair(t("matrix.also_open"), row.hasOther && t("site.other_findings")));
