import { root } from "../common/pool.js";

/** @type {AuditReport} */
export const report = root;

const WORST_FIRST = ["failed", "incomplete", "passed"];
/** @param {Target} target */
const failureCount = (target) => target.sections.flatMap(({ rulings }) => rulings).filter(({ tone }) => tone === "bad").length;

export const targets = [...report.targets]
  .sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status) || failureCount(b) - failureCount(a));
export const measured = targets.filter((target) => target.sections.length);
export const STATUS_SHAPES = { passed: "good", failed: "broken", incomplete: "doubt" };
