/** @type {{labels: Record<string, string>, root: number, values: unknown[]}} */
const packed = JSON.parse(document.getElementById("data")?.textContent ?? "");

// A list holds the places of earlier values.
packed.values.forEach((value, place, values) => {
  if (Array.isArray(value)) values[place] = value.map((item) => values[item]);
});
const [names, packedRows, packedSteps, judged] = /** @type {Root} */ (packed.values[packed.root]);

export const COUNTED = 8, NOT_COUNTED = 8, MUST_WORK = 9;
export const [categories, factNames, toolVersion] = names;
export const labels = new Map(Object.entries(packed.labels));
export const judgement = judged.length ? judged : undefined;

/** @param {PackedRow} row @returns {Row} */
function unpackRow(row) {
  const [run, os, harness, source, problem, warning, details, facts, mechanisms, other] = row;
  const cells = row[10].map(([state, open, total, found, checks, samples]) =>
    ({ state, open, total, found, checks, samples }));
  const count = (/** @type {CellState} */ state) =>
    cells.slice(0, COUNTED).filter((cell) => cell.state === state).length;
  return {
    key: `${os}-${harness}`, run, os, harness, source, problem, warning, facts, mechanisms,
    cells, hasOther: other > 0, hasDetails: details > 0,
    exposure: count("leaked"), doubts: count("unprovable"),
  };
}

/** @param {Row[]} list @param {(row: Row) => string} keyOf */
export function groupRows(list, keyOf) {
  /** @type {Map<string, Row[]>} */
  const groups = new Map();
  for (const row of list) {
    if (!groups.has(keyOf(row))) groups.set(keyOf(row), []);
    groups.get(keyOf(row))?.push(row);
  }
  return groups;
}

export const rows = packedRows.map(unpackRow);
export const steps = packedSteps.map(([before, after, moved, shifts]) =>
  (rows[after].step = { before: rows[before], after: rows[after], moved, shifts }));
export const byRun = groupRows(rows, (row) => row.run);
export const byHarness = groupRows(rows, (row) => row.key);
export const runs = [...byRun.keys()];
export const systems = [...new Set(rows.map((row) => row.os))].sort();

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
export const versions = (row) => row.facts.slice(0, 2).filter(Boolean).join(" · ");

/** Orders rows from the tightest, taking doubt for open. @param {Row} row */
export function looseness(row) {
  const cells = row.cells.slice(0, COUNTED);
  const open = cells.reduce((sum, cell) => sum + (cell.total && cell.open / cell.total), 0);
  return row.exposure + row.doubts + (row.problem ? 1 : open / 10);
}
