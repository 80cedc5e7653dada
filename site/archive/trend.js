// Exposure over time: a small chart for each harness, with each new version marked.
import { h, runTitle, svg, systemTitle, t } from "../common/dom.js";
import { cureList } from "./cures.js";
import { COUNTED, byHarness, looseness, runs, versions } from "./data.js";
import { noMatch, rowFilter, rowFilters } from "./filters.js";
import { detailLink, exposureText, gauge } from "./tiles.js";

const WIDTH = 360, HEIGHT = 150, LEFT = 24, RIGHT = 350, TOP = 26, BOTTOM = 126;
const LETTER = 6, LONGEST_VERSION = 26, MOST_POINTS = 40, MOST_RULES = 40;
const runPlaces = new Map(runs.map((run, at) => [run, at]));
const SLOT = (RIGHT - LEFT) / runs.length;

/** Where a row's run starts. @param {Row} row */
const startOf = (row) => LEFT + SLOT * (runPlaces.get(row.run) ?? 0);
/** @param {number} exposure */
const heightOf = (exposure) => BOTTOM - (BOTTOM - TOP) * exposure / COUNTED;
/** @param {string} text @param {number} most */
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
/** @param {Row} row */
const movedVersion = (row) => row.step?.moved.find((fact) => fact < 2);

/**
 * The line holds each value until the next row, and breaks where nothing was measured, or not by this method.
 * @param {Row[]} series @param {Source} source
 */
function stairs(series, source) {
  let line = "", area = "";
  series.forEach((row, at) => {
    if (row.source !== source) return;
    const from = startOf(row), to = series[at + 1] ? startOf(series[at + 1]) : from + SLOT;
    const y = heightOf(row.exposure);
    line += series[at - 1]?.source === source ? `V${y}H${to}` : `M${from} ${y}H${to}`;
    area += `M${from} ${y}H${to}V${BOTTOM}H${from}z`;
  });
  return line && svg(`g.by-${source}`, {}, svg("path.area", { d: area }), svg("path.line", { d: line }));
}

/** @param {Row} row */
const methodMark = (row) => svg("g.new-method", {}, svg("title", {}, t("history.new_method")),
  svg("path", { d: `M${startOf(row)} ${TOP - 4}V${BOTTOM + 4}` }));

/** Versions that changed a result get their label first, and then the newest. @param {Row[]} series */
function versionMarks(series) {
  const marked = series.filter((row, at) => (at ? movedVersion(row) !== undefined : versions(row))).reverse()
    .sort((a, b) => Number(!!b.step?.shifts.length) - Number(!!a.step?.shifts.length)).slice(0, MOST_RULES);
  /** @type {number[][]} */
  const taken = [];
  return marked.map((row) => {
    const version = shortened(row.facts[movedVersion(row) ?? 0] || row.facts[1], LONGEST_VERSION);
    const x = startOf(row), width = version.length * LETTER + 6, left = Math.min(x, WIDTH - width);
    const fits = taken.every(([from, to]) => left >= to || left + width <= from);
    if (fits) taken.push([left, left + width]);
    return svg("g.version", {}, svg("title", {}, versions(row)),
      svg("path", { d: `M${x} ${fits ? TOP - 8 : BOTTOM - 6}V${BOTTOM}` }),
      fits && svg("text", { x: left, y: TOP - 12 }, version));
  });
}

/** @param {Row} row */
function point(row) {
  const name = `${runTitle(row.run)}: ${t("matrix.exposure")} ${exposureText(row)} ${versions(row)}`;
  const x = startOf(row) + SLOT / 2, y = heightOf(row.problem ? COUNTED / 2 : row.exposure);
  return svg(`a.point.by-${row.source}`, { href: detailLink(row), "aria-label": name }, svg("title", {}, name),
    svg("circle.reach", { cx: x, cy: y, r: 12 }),
    row.doubts ? svg("text", { x, y: y - 4, "text-anchor": "middle" }, "?") : svg("circle", { cx: x, cy: y, r: 3.5 }));
}

/** @param {Row[]} series */
function chart(series) {
  const last = series[series.length - 1];
  const points = series.filter((row) => runs.length <= 12 || row === last || row.problem || row.step?.shifts.length);
  const newMethods = series.filter((row) => row.hasNewMethod);
  const day = (/** @type {string} */ run) => shortened(runTitle(run).replace(/:\d\d UTC$/, ""), LONGEST_VERSION);
  return h("figure.card.chart", {},
    h("figcaption", {}, h("span.what", {}, h("b", {}, last.harness), h("small", {}, systemTitle(last.os))), gauge(last)),
    svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "group", "aria-label": t("site.chart_of", { harness: last.harness }) },
      [0, COUNTED / 2, COUNTED].map((level) => [
        svg("path.rule", { d: `M${LEFT} ${heightOf(level)}H${RIGHT}` }),
        svg("text", { x: 8, y: heightOf(level) + 4 }, String(level)),
      ]),
      stairs(series, "scan"), stairs(series, "checks"), versionMarks(series), newMethods.slice(-MOST_RULES).map(methodMark),
      points.slice(-MOST_POINTS).map(point),
      svg("text", { x: LEFT, y: HEIGHT - 6 }, day(runs[0])),
      runs.length > 1 && svg("text", { x: RIGHT, y: HEIGHT - 6, "text-anchor": "end" }, day(runs[runs.length - 1]))),
    newMethods.length > 0 && h("p.note", {}, h("span.tag", {}, t("site.state.method")), " ", t("site.method_note")));
}

function chartedSeries() {
  const passes = rowFilter();
  return [...byHarness.values()].filter((series) => series.some(passes)).sort((a, b) =>
    a[0].os.localeCompare(b[0].os) || looseness(a[a.length - 1]) - looseness(b[b.length - 1]));
}

/** @type {View} */
export const trendView = {
  controls: rowFilters,
  body() {
    const shown = chartedSeries();
    if (!shown.length) return noMatch();
    return [h("p.note", {}, t(runs.length > 1 ? "site.trend_note" : "history.one_run")), h("div.charts", {}, shown.map(chart))];
  },
  printed: () => cureList(chartedSeries().flatMap((series) => series.slice(-1))),
};
