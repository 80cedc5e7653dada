import { changedSteps, changesView } from "./changes.js";
import { compareView } from "./compare.js";
import { byHarness, judgement, rows, runs, systems, toolVersion, versions } from "./data.js";
import { h, icon, iconButton, refill, runTitle, systemTitle, t } from "./dom.js";
import { drawer, showDrawer } from "./drawer.js";
import { matrixView } from "./matrix.js";
import { runSummary, runView } from "./run.js";
import { choice, link } from "./state.js";
import { trendView } from "./trend.js";

const views = new Map(Object.entries(judgement ? { run: runView }
  : { matrix: matrixView, compare: compareView, trend: trendView, changes: changesView }));
const tabs = h("nav"), controls = h("div.controls"), content = h("div.content");
/** @type {string | undefined} */
let drawn;

function switchTheme() {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
}

function heading() {
  const [first] = rows;
  const facts = judgement ? [systemTitle(first.os), versions(first), runTitle(first.run)] : [
    t("site.count.harnesses", { count: byHarness.size }), systems.map(systemTitle).join(", "),
    runs.length > 1 && t("site.count.runs", { count: runs.length }),
    t("site.latest_run", { run: runTitle(runs[runs.length - 1]) }),
  ];
  return h("header.top", {},
    h("div.bar", {}, h("span.brand", {}, icon("logo"), "sandgauge"), iconButton("theme", t("site.theme"), switchTheme)),
    h("h1", {}, judgement ? t("site.run_heading", { target: first.harness }) : t("site.heading")),
    h("ul.summary", {}, facts.map((fact) => fact && h("li", {}, fact))));
}

/** @param {string} current */
const tabLinks = (current) => [...views.keys()].map((view) =>
  h("a", { href: link({ view, row: "", at: "", cell: "" }), id: `tab-${view}`, "aria-current": view === current && "page" },
    t(`site.view.${view}`), view === "changes" && changedSteps.length > 0 && h("span.tag", {}, String(changedSteps.length))));

/** Opening or closing the drawer leaves the view, and so the focus, where it is. @param {boolean} withControls */
function draw(withControls) {
  const address = link({ row: "", at: "", cell: "" });
  if (address !== drawn) {
    const [name, view] = [...views].find(([each]) => each === choice("view")) ?? [...views][0];
    const focused = document.activeElement?.id;
    drawn = address;
    refill(tabs, tabLinks(name));
    if (withControls) refill(controls, view.controls());
    refill(content, view.body());
    if (focused) document.getElementById(focused)?.focus();
  }
  showDrawer();
}

document.body.append(heading(),
  h("main", {}, judgement ? runSummary(judgement) : tabs, controls, content),
  h("footer", {}, t("site.footer", { version: toolVersion })), drawer);
addEventListener("hashchange", () => draw(true));
addEventListener("choice", () => draw(false));
draw(true);
