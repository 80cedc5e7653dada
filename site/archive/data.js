import { dotted, groupBy, t } from "../common/dom.js";
import { root } from "../common/pool.js";

/** @type {Archive} */
const archive = root;

export const COUNTED = 8, NOT_COUNTED = 8, MUST_WORK = 9;
export const { factNames } = archive;
export const columns = [...archive.categories, ...archive.routes];
export const ROUTES = archive.routes.map((name) => columns.indexOf(name));

/** @param {number} column */
export const columnTitle = (column) => t(ROUTES.includes(column) ? `site.route.${columns[column]}` : `category.${columns[column]}`);

/** The other columns only hold checks. @param {number} column */
export const hasState = (column) => column < COUNTED || ROUTES.includes(column);

/** @param {PackedRow} row @returns {Row} */
function unpackRow(row) {
  const [run, os, harness, release, source, problem, warning, details, facts, mechanisms, other, packedCells] = row;
  const cells = packedCells.map(([state, open, total, found, checks, samples]) =>
    ({ state, open, total, found, checks, samples }));
  const count = (/** @type {CellState} */ state) =>
    cells.slice(0, COUNTED).filter((cell) => cell.state === state).length;
  return {
    key: `${os}-${harness}`, run, os, harness, release, source, problem, warning, facts, mechanisms,
    cells, hasOther: other > 0, hasDetails: details > 0, widened: [],
    exposure: count("leaked"), doubts: count("unprovable"),
  };
}

/** @param {Step} step */
export const isNewMethod = ({ before, after }) => before.source !== after.source;

export const rows = archive.rows.map(unpackRow);
export const steps = archive.steps.map(([before, after, moved, shifts]) =>
  ({ before: rows[before], after: rows[after], moved, shifts }));
for (const step of steps) Object.assign(step.after, isNewMethod(step) ? { hasNewMethod: true } : { step });

export const byRun = groupBy(rows, (row) => row.run);
export const byHarness = groupBy(rows, (row) => row.key);
export const runs = [...byRun.keys()];
export const systems = [...new Set(rows.map((row) => row.os))].sort();

for (const series of byHarness.values()) {
  series.forEach((row, at) => {
    const ids = row.step?.shifts.filter(([, , old, now]) => old === now).map(([id]) => id) ?? [];
    const earlier = series[at - 1]?.widened ?? [];
    row.widened = ids.length ? [...earlier, ...ids] : earlier;
  });
}

/** Whether more came in reach of an open check between two rows. @param {Row} a @param {Row} b @param {string} id */
export const hasWidened = (a, b, id) =>
  a.key === b.key && [...a.widened.slice(b.widened.length), ...b.widened.slice(a.widened.length)].includes(id);

/** A harness's row in a run, or its latest. @param {string} key @param {string} run */
export function findRow(key, run) {
  const series = byHarness.get(key);
  return run ? series?.find((row) => row.run === run) : series?.at(-1);
}

/** A check's title, from the first of these cells that has it. @param {string} id @param {Cell[]} cells */
export const checkTitle = (id, cells) =>
  cells.flatMap((cell) => cell.checks).find((check) => check[0] === id)?.[5][0] ?? id;

/** @param {Row} row */
export const isBaseline = (row) => row.harness === "direct";

/** @param {Row} row */
export const hasRoutes = (row) => ROUTES.some((route) => row.cells[route].checks.length);

/** @param {Row} row */
export const versions = (row) => dotted(...row.facts.slice(0, 2));

/** Orders rows from the tightest, taking doubt for open. @param {Row} row */
export function looseness(row) {
  const cells = row.cells.slice(0, COUNTED);
  const open = cells.reduce((sum, cell) => sum + (cell.total && cell.open / cell.total), 0);
  return row.exposure + row.doubts + (row.problem ? 1 : open / 10);
}
