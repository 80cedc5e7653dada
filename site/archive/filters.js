// Narrowing the rows, and what to say when none is left.
import { searchField, searchTest, selector } from "../common/controls.js";
import { emptyNote, h, systemTitle, t } from "../common/dom.js";
import { choice, freshLink } from "../common/state.js";
import { systems } from "./data.js";

export const rowFilters = () => [
  searchField(t("site.search"), t("site.search_hint")),
  systems.length > 1 && selector("os", t("site.system"), [["", t("site.all")], ...systems.map((os) => [os, systemTitle(os)])]),
];

/** Whether a row passes rowFilters. @returns {(row: Row) => boolean} */
export function rowFilter() {
  const os = choice("os"), matches = searchTest();
  return (row) => (!os || row.os === os) && matches([row.harness, row.os, ...row.facts.slice(0, 2), ...row.mechanisms]);
}

/** @param {Child} hint  where there is a match, if anywhere */
export const noMatch = (hint = false) => emptyNote(
  h("p", {}, t("site.no_match")), hint || (choice("q") && h("p", {}, t("site.search_help"))),
  h("a", { href: freshLink({ view: choice("view") }) }, t("site.clear_filters")));
