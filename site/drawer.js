// The evidence behind one cell, or behind a whole row.
import { COUNTED, categories, findRow, isBaseline, labels, versions } from "./data.js";
import { categoryTitle, h, iconButton, refill, runTitle, systemTitle, t } from "./dom.js";
import { amount, badge, checkItem, factList, sampleList } from "./parts.js";
import { choice, choose, link } from "./state.js";

export const drawer = /** @type {HTMLDialogElement} */ (h("dialog", { "aria-labelledby": "drawer-title" }));
drawer.addEventListener("close", () => drawer.open || choose({ row: "", at: "", cell: "" }));
drawer.addEventListener("click", (event) => event.target === drawer && drawer.close());

/** @param {Row} row @param {number} category @param {boolean} isAlone */
function categorySection(row, category, isAlone) {
  const cell = row.cells[category], isCounted = category < COUNTED;
  if (!cell.checks.length && (!isCounted || (row.problem && !isAlone))) return false;
  const first = cell.checks.find(([, observed]) => observed === "allowed") ?? cell.checks[0];
  const cure = row.source === "scan" && cell.state === "leaked" && labels.get(`site.cure.${categories[category]}`);
  return h("section", {},
    h("h3", {}, categoryTitle(category), isCounted && [badge(cell.state), h("small", {}, amount(cell))]),
    isAlone && isCounted && h("p.note", {}, t(`site.means.${cell.state.replace("/", "")}`)),
    cell.checks.map((check) => checkItem(check, category, { isOpen: isAlone && check === first })),
    cure && h("p.cure", {}, h("b", {}, `${t("site.cure")}: `), cure),
    sampleList(cell));
}

/** @param {Row} row @param {number} category  or -1 for all */
function drawerContent(row, category) {
  const shown = category < 0 ? categories.map((_, at) => at) : [category];
  const notes = [
    row.problem,
    row.warning && t("matrix.warned", { harness: row.harness, warning: row.warning }),
    !row.problem && !row.hasDetails && t("site.no_details"),
  ];
  const against = { view: "compare", a: `${row.os}-direct`, b: row.key, ra: row.run, rb: row.run };
  return h("div", {},
    h("header", {},
      h("div", {},
        h("h2", { id: "drawer-title" }, row.harness),
        h("p.note", {}, [systemTitle(row.os), versions(row), runTitle(row.run)].filter(Boolean).join(" · "))),
      iconButton("broken", t("site.close"), () => drawer.close())),
    notes.map((note) => note && h("p.notice", {}, note)),
    category < 0 && factList(row),
    shown.map((at) => categorySection(row, at, category >= 0)),
    row.source === "scan" && h("p.note", {}, t("site.scan_note")),
    !isBaseline(row) && findRow(against.a, row.run) &&
      h("p", {}, h("a", { href: link({ ...against, row: "", at: "", cell: "" }) }, t("site.against_baseline"))));
}

export function showDrawer() {
  const row = findRow(choice("row"), choice("at"));
  if (!row) return drawer.close();
  refill(drawer, drawerContent(row, categories.indexOf(choice("cell"))));
  if (!drawer.open) drawer.showModal();
  drawer.scrollTop = 0;
}
