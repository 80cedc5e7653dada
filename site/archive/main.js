// The page of an archive.
import { h, heading, runTitle, systemTitle, t } from "../common/dom.js";
import { startPage } from "../common/frame.js";
import { choice, link } from "../common/state.js";
import { changeCount, changesView } from "./changes.js";
import { compareView } from "./compare.js";
import { byHarness, byRun, columns, rows, runs, systems } from "./data.js";
import { drawer } from "./drawer.js";
import { matrixView } from "./matrix.js";
import { releaseSeries, releasesView } from "./releases.js";
import { DRAWER_CLOSED } from "./tiles.js";
import { trendView } from "./trend.js";

const byRelease = releaseSeries.length ? { releases: releasesView } : {};
const byTime = { matrix: matrixView, compare: compareView, trend: trendView, changes: changesView };
const isOfReleases = rows.every((row) => row.release);
const views = new Map(Object.entries(isOfReleases ? { ...byRelease, ...byTime } : { ...byTime, ...byRelease }));

/** @param {string} key */
const isHarness = (key) => byHarness.has(key);
/** @param {string} run */
const isRun = (run) => byRun.has(run);

startPage({
  top: heading(t("site.heading"), [
    byHarness.size > 1 && t("site.count.harnesses", { count: byHarness.size }), systems.map(systemTitle).join(", "),
    runs.length > 1 && t("site.count.runs", { count: runs.length }),
    t("site.latest_run", { run: runTitle(runs[runs.length - 1]) }),
  ]),
  views,
  tabs: (current) => [...views.keys()].map((view) =>
    h("a", { href: link({ view, most: "", ...DRAWER_CLOSED }), id: `tab-${view}`, "aria-current": view === current && "page" },
      t(`site.view.${view}`), view === "changes" && changeCount > 0 && h("span.tag", {}, String(changeCount)))),
  knows: {
    row: isHarness, a: isHarness, b: isHarness, run: isRun, ra: isRun, rb: isRun,
    at: (run) => byHarness.get(choice("row"))?.some((row) => row.run === run) ?? isRun(run),
    cell: (name) => columns.includes(name),
    os: (os) => systems.includes(os),
  },
  overlay: drawer,
});
