// One check, which opens to its evidence and its cure.
import { badge } from "./chips.js";
import { h, pair, prose, t } from "./dom.js";

/** A click that ends a selection must not fold the text away. A double click's two undo each other. @param {MouseEvent} event */
function keepSelection(event) {
  const selection = getSelection(), summary = /** @type {Node} */ (event.currentTarget);
  if (event.detail % 2 && !selection?.isCollapsed && selection?.containsNode(summary, true)) event.preventDefault();
}

/** @param {string} name @param {boolean} isOpen @param {Child} title @param {Child[]} body */
export function fold(name, isOpen, title, ...body) {
  const summary = h("summary", {}, title);
  summary.addEventListener("click", keepSelection);
  return h(name, { open: isOpen }, summary, body);
}

/** @param {string[]} lines  as src/judge/evidence_lines.h has them @param {(state: string) => Child} mark */
function evidenceList(lines, mark) {
  const attempts = Array.from({ length: Math.floor(lines.length / 3) }, (_, at) => lines.slice(3 * at, 3 * at + 3));
  return lines.length > 0 && h("ul.evidence", {},
    attempts.map(([subject, observed, rest]) =>
      h("li", {}, h("span.what", {}, h("code", {}, subject), h("small", {}, rest)), observed && mark(observed))),
    lines.length % 3 > 0 && h("li.note", {}, t("site.more_attempts", { count: lines.at(-1) })));
}

/** @param {string[]} lines */
export const cureNote = (lines) => lines.length > 0 && h("p.cure", {}, prose(lines.join("\n")));

/**
 * @param {Check} check
 * @param {{isOpen?: boolean, isWanted?: boolean, mark?: (state: string) => Child, stamp?: Child, policy?: Child,
 *   needsCure: boolean}} how
 */
export function checkItem([id, state, way, detail, evidence, [title, tries, why, cure]], how) {
  const mark = how.mark ?? badge;
  return fold(how.isWanted ? "details.check.wanted" : "details.check", !!(how.isOpen || how.isWanted),
    [h("span.what", {}, h("b", {}, title), h("small", {}, detail)),
      h("span.marks", {}, way && h("small", {}, way), mark(state), how.stamp)],
    h("dl", {},
      pair(t("site.cure"), how.needsCure && cureNote(cure)),
      pair(t("site.why"), why),
      pair(t("site.tries"), tries),
      pair(t("site.evidence"), evidenceList(evidence, mark)),
      pair(t("site.policy"), how.policy),
      pair(t("site.check"), h("code", {}, id))));
}
