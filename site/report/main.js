// The page of an audit or a run: every answer, the worst first, and then the checks.
import { h, heading, prose, runTitle, systemTitle, t } from "../common/dom.js";
import { startPage } from "../common/frame.js";
import { answerCard } from "./answer.js";
import { checksView } from "./checks.js";
import { measured, report, targets } from "./data.js";

const allSections = measured.flatMap((target) => target.sections);
const shellOnly = measured.filter(({ sections }) => !sections.some(({ category }) => ["tools", "unconfined"].includes(category)));

startPage({
  top: [
    heading(report.title, [
      systemTitle(report.os), runTitle(report.created), report.policy && t("site.by_policy", { policy: report.policy }),
    ]),
    targets.map(answerCard),
    report.closing.map((line) => h(targets.length ? "p.note" : "p.notice", {}, prose(line))),
    shellOnly.length > 0 && h("p.note", {}, t("site.only_shell_for", { names: shellOnly.map(({ name }) => name).join(", ") })),
  ],
  views: new Map([["run", checksView]]),
  knows: {
    target: (name) => measured.some((target) => target.name === name),
    category: (name) => allSections.some(({ category }) => category === name),
    check: (id) => allSections.some(({ rulings }) => rulings.some(({ check }) => check[0] === id)),
  },
});
