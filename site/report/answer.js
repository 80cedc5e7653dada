// One target's answer: its verdict, its worst findings, and the first step.
import { fold } from "../common/check.js";
import { h, prose, t } from "../common/dom.js";
import { freshLink } from "../common/state.js";
import { banner, headline, noteList } from "../common/verdict.js";
import { STATUS_SHAPES } from "./data.js";

const MOST_FINDINGS = 3, MOST_WARNINGS = 3;
const DIFF_LINES = /** @type {const} */ ([
  [/^(---|\+\+\+) /, "span.file"], [/^@@/, "span.place"], [/^\+/, "ins"], [/^-/, "del"], [/^/, "span"],
]);

/** @param {Target} target @param {number} from @param {number} [to] */
const findingList = (target, from, to) => h("ol.findings", { start: from + 1 },
  target.findings.slice(from, to).map(({ text, check }) => h("li", {}, prose(text), " ",
    check && h("a", { href: freshLink({ target: target.name, check }) }, t("site.evidence")))));

/** @param {Target} target */
function findings(target) {
  const left = target.findings.length - MOST_FINDINGS;
  return target.findings.length > 0 && h("section", {}, h("h3", {}, t("site.worst")), findingList(target, 0, MOST_FINDINGS),
    left > 0 && fold("details.rest", false, t("site.more_findings", { count: left }), findingList(target, MOST_FINDINGS)));
}

/** @param {string[]} lines */
const diffBlock = (lines) => h("pre.diff", { tabindex: 0, role: "region", "aria-label": t("site.diff") },
  lines.map((line) => h(DIFF_LINES.find(([start]) => start.test(line))?.[1] ?? "span", {}, `${line}\n`)));

/** @param {Target} target */
const firstStep = ({ step, diff }) => step && h("section.first-step", {},
  h("h3", {}, t("site.first_step")), h("p", {}, prose(step)),
  diff.length > 0 && [diffBlock(diff), h("p.note", {}, t("site.diff_note"))]);

/** @param {Note[]} notes */
const warnings = (notes) => notes.length > 0 && h("div.warnings", {}, noteList(notes.slice(0, MOST_WARNINGS)),
  notes.length > MOST_WARNINGS && fold("details.rest", false, t("site.more_notes", { count: notes.length - MOST_WARNINGS }),
    noteList(notes.slice(MOST_WARNINGS))));

/** @param {Target} target */
export function answerCard(target) {
  const columns = [findings(target), firstStep(target)].filter(Boolean);
  return h("article.card.answer", {},
    banner(target.tone, STATUS_SHAPES[target.status], headline(target.headline), target.cause && h("p", {}, prose(target.cause))),
    columns.length > 0 && h("div.columns", {}, columns),
    warnings(target.warnings));
}
