// What surrounds every view, and the loop that draws the one that the address names.
import { h, icon, refill, t } from "./dom.js";
import { toolVersion } from "./pool.js";
import { choice, link } from "./state.js";
import { themeButton } from "./theme.js";

const tabBar = h("nav"), staleLink = h("div", { role: "status" }), controlBar = h("div.controls");
const content = h("div.content"), paper = h("div.printed");
const drawn = { address: "", view: "" };

/** @param {Page} page */
const currentView = (page) => [...page.views].find(([name]) => name === choice("view")) ?? [...page.views][0];

/** A link may have been made on another page, or on an older one. @param {Page} page */
function staleChoices(page) {
  const knows = { view: (/** @type {string} */ name) => page.views.has(name), ...page.knows };
  const stale = Object.entries(knows).filter(([name, isKnown]) => choice(name) && !isKnown(choice(name)));
  return stale.length > 0 && h("p.notice", {},
    t("site.stale_link", { names: stale.map(([name]) => `“${choice(name)}”`).join(", ") }), " ",
    h("a", { href: link(Object.fromEntries(stale.map(([name]) => [name, ""]))) }, t("site.dismiss")));
}

/** An overlay leaves the view, and so the focus, where it is. @param {Page} page @param {boolean} withControls */
function draw(page, withControls) {
  const address = link(page.overlay?.closed ?? {}), [name, view] = currentView(page);
  if (address !== drawn.address) {
    const focused = document.activeElement?.id;
    Object.assign(drawn, { address, view: name });
    refill(tabBar, page.tabs?.(name));
    if (withControls) refill(controlBar, view.controls());
    refill(content, view.body());
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }
  refill(staleLink, staleChoices(page));
  page.overlay?.draw();
}

/** On Back, Forward and reload, the browser puts the page where it was. A link must do so itself. @param {Page} page */
function follow(page) {
  const isByLink = !history.state, before = drawn.view;
  draw(page, true);
  if (!isByLink) return;
  history.replaceState({}, "");
  const wanted = content.querySelector(".wanted");
  if (drawn.view !== before) scrollTo(0, 0);
  (staleLink.firstElementChild ?? wanted)?.scrollIntoView({ block: "nearest" });
  wanted?.querySelector("summary")?.focus({ preventScroll: true });
}

/** @param {Page} page @param {boolean} isPrinting */
function preparePaper(page, isPrinting) {
  const source = page.overlay?.node.open ? page.overlay : currentView(page)[1];
  refill(paper, isPrinting && source.printed?.());
  for (const fold of paper.querySelectorAll("details")) fold.open = true;
}

/** @param {Page} page */
export function startPage(page) {
  refill(document.body, [
    h("header.bar", {}, h("span.brand", {}, icon("logo"), "sandgauge"), themeButton()),
    h("main", {}, page.top, page.tabs && tabBar, staleLink, controlBar, content), paper,
    h("footer", {}, t("site.footer", { version: toolVersion })), page.overlay?.node,
  ]);
  addEventListener("popstate", () => follow(page));
  addEventListener("choice", () => draw(page, false));
  addEventListener("beforeprint", () => preparePaper(page, true));
  addEventListener("afterprint", () => preparePaper(page, false));
  matchMedia("print").addEventListener("change", ({ matches }) => preparePaper(page, matches));
  follow(page);
}
