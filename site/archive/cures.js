// Which cells and checks have a cure to show, and all of those as a list for paper.
import { cureNote } from "../common/check.js";
import { stateIn } from "../common/chips.js";
import { dotted, groupBy, h, systemTitle, t } from "../common/dom.js";
import { labels } from "../common/pool.js";
import { columnTitle, columns, isBaseline } from "./data.js";

/** @param {Check} check @param {number} column */
export const needsCure = ([id, state], column) =>
  !id.startsWith("rule.allow_") && ["allowed", "broken"].includes(stateIn(state, columns[column]));

/** A scan has no checks, so its cure is its category's. @param {Row} row @param {number} column */
export const scanCure = (row, column) =>
  (row.source === "scan" && row.cells[column].state === "leaked" && labels.get(`site.cure.${columns[column]}`)) || "";

/** @param {Row} row */
function rowCures(row) {
  const cures = row.cells.flatMap((cell, column) => [
    { title: columnTitle(column), cure: scanCure(row, column) },
    ...cell.checks.filter((check) => needsCure(check, column)).map(([, , , , , [title, , , cure]]) => ({ title, cure: cure.join("\n") })),
  ]).filter(({ cure }) => cure);
  return cures.length > 0 && h("section", {}, h("h3", {}, dotted(row.harness, systemTitle(row.os))),
    [...groupBy(cures, ({ cure }) => cure)].map(([cure, same]) =>
      h("div.cured", {}, h("b", {}, same.map(({ title }) => title).join("; ")), cureNote([cure]))));
}

/** @param {Row[]} shown */
export function cureList(shown) {
  const sections = shown.filter((row) => !isBaseline(row)).map(rowCures).filter(Boolean);
  return sections.length > 0 && [h("h2", {}, t("site.cures")), sections];
}
